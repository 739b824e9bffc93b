"""Solves a level by pushes, and turns the pushes back into steps."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ponder.agents.astar import AStar
from ponder.agents.beam import Beam
from ponder.agents.breadth_first import BreadthFirst
from ponder.agents.idastar import IDAStar
from ponder.agents.stages import Stage, solve_in_stages
from ponder.core.errors import InputError
from ponder.core.plan import Plan
from ponder.native.bitsets import has
from ponder.worlds.sokoban.floor import Floor, walk
from ponder.worlds.sokoban.matching import matching
from ponder.worlds.sokoban.pushes import Push, Pushes
from ponder.worlds.sokoban.rules import Position, Sokoban
from ponder.worlds.world import Request

OPTIMAL_EFFORT = 20_000_000  # nodes times boxes times squares, which is about what a node costs
BEAM_WIDTHS = (1, 50, 500, 5_000, 50_000)
MANY_BOXES = 20  # with fewer, the narrowest beam saves little time, and its plans are long
GREEDY_WEIGHT = 5


def solve(game: Sokoban, state: Position | None, request: Request) -> Plan[Position, int]:
    """A plan of single steps. Its cost counts pushes, or all moves if the setting `optimal` is "moves"."""
    if not game.is_sound:
        return Plan("unsolvable", message="A box or a goal lies where the player can never go.")
    start, optimal = state or game.start(), request.settings.get("optimal")
    search = Pushes(game.level, count_moves=optimal == "moves")
    plan = solve_in_stages(search, search.simplest(start), _stages(game, request), request.limits)
    if plan.status != "solved":
        return plan
    positions, steps = [start], []
    for push in plan.actions:
        for step in _steps_of(game.floor, positions[-1], push):
            steps.append(step)
            positions.append(game.result(positions[-1], step))
    return replace(plan, actions=steps, states=positions)


def _stages(game: Sokoban, request: Request) -> Iterator[Stage]:
    heuristic, optimal = request.heuristic or matching, request.settings.get("optimal")
    if request.solver:
        is_exact = isinstance(request.solver, AStar | IDAStar) and getattr(request.solver, "weight", 1) <= 1
        if (
            optimal
            and not is_exact
            and not (optimal == "pushes" and isinstance(request.solver, BreadthFirst))
        ):
            raise InputError(f"That solver cannot promise the fewest {optimal}. Use astar or idastar.")
        yield request.solver, None
    elif optimal:
        yield AStar(heuristic), None
    else:
        yield AStar(heuristic), OPTIMAL_EFFORT // ((len(game.level.boxes) + 1) * game.floor.wall)
        # A greedy search gets lost below a deadlock that it cannot see. A beam keeps other choices alive.
        yield from (
            (Beam(heuristic, width), None) for width in BEAM_WIDTHS[len(game.level.boxes) < MANY_BOXES :]
        )
        yield AStar(heuristic, GREEDY_WEIGHT), None


def _steps_of(floor: Floor, position: Position, push: Push) -> list[int]:
    """A shortest walk to the box, traced from its end, and then the push."""
    distances, _ = walk(floor, position.boxes, position.player)
    square, backwards = floor.beside[push.box, push.direction ^ 1], [push.direction]
    while square != position.player:
        direction = int(distances[floor.beside[square]].argmin())
        backwards.append(direction ^ 1)
        square = floor.beside[square, direction]
    return backwards[::-1]


def lurd(plan: Plan[Any, Any]) -> str:
    """A plan of steps in the usual notation, pushes in upper case."""
    letters = zip(plan.actions, plan.states, plan.states[1:], strict=False)
    return "".join("udlrUDLR"[step + 4 * has(before.boxes, after.player)] for step, before, after in letters)
