"""A short try of A*, which finishes small levels with the fewest pushes before a larger solver is loaded.

It ends within hundredths of a second, so it needs none of the threads and clocks of `Solver.solve`.
"""

import time
from dataclasses import replace

import numpy as np

from ponder.agents.astar import AStar
from ponder.agents.solver import STATUSES
from ponder.core import bits, workers
from ponder.core.limits import OUT_OF_MEMORY, Limits
from ponder.core.plan import Plan
from ponder.native.bitsets import members
from ponder.native.budget import EXPANDED, GENERATED, Budget
from ponder.native.containers import settled, vector
from ponder.native.kernels import AsState, Call
from ponder.native.workspace import Workspace
from ponder.worlds.sokoban.matching import matching
from ponder.worlds.sokoban.pushes import Pushes
from ponder.worlds.sokoban.rules import Position, Sokoban

EFFORT = 5_000_000  # nodes times what a node costs: a flood and a matching for each push


def solve(game: Sokoban, start: Position, limits: Limits) -> Plan[Position, int]:
    """A plan of pushes, each `4 * the box's square + direction`, with no states."""
    boxes = len(game.level.boxes)
    nodes = EFFORT // ((boxes + 1) * (game.floor.wall + boxes * game.floor.to_goal.shape[1]))
    if limits.seconds == 0 or nodes < sum(game.floor.to_any_goal[list(members(start.boxes))].tolist()):
        return Plan("limit")  # it could not even make each push once
    counts = np.array([0, 0, min(nodes, nodes if limits.nodes is None else limits.nodes)], np.int64)
    search = Pushes(game.level)
    call = Call(_search, AStar(matching).prepared(search), search, AsState(start), Budget(counts))
    if not call.is_loaded():
        workers.wait(workers.start(lambda: call.load("Sokoban's quick search")))
    started = time.perf_counter()
    with Workspace(limits.allows_memory) as workspace:
        try:
            status, pushes = call.run(workspace)
            plan: Plan[Position, int] = Plan(STATUSES[status], workspace.read(pushes, np.int64))  # type: ignore[arg-type]
        except MemoryError:
            plan = Plan("limit", message=OUT_OF_MEMORY)
    return replace(
        plan,
        optimal=plan.status == "solved",
        expanded=int(counts[EXPANDED]),
        generated=int(counts[GENERATED]),
        seconds=time.perf_counter() - started,
    )


def _search(solver: AStar, game: Pushes, start: Position, budget: Budget) -> tuple[int, list[int]]:
    status, path, _ = solver.search(game, settled(game, game.simplest(start)), budget)
    pushes = vector(0)
    for at in range(len(path) - 1, 0, -1):
        pushes.append(_push_between(game, path[at], path[at - 1]))
    return status, pushes


def _push_between(game: Pushes, before: Position, after: Position) -> int:
    source = target = direction = 0
    for word in range(len(before.boxes)):
        if left := before.boxes[word] & ~after.boxes[word]:
            source = 64 * word + bits.lowest(left)
        if entered := after.boxes[word] & ~before.boxes[word]:
            target = 64 * word + bits.lowest(entered)
    while game.floor.beside[source, direction] != target:
        direction += 1
    return 4 * source + direction
