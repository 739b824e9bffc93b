"""Runs the programs that Ponder is measured against."""

import heapq
import itertools
import re
import subprocess

GOAL = " ".join(map(str, range(16)))


def _run(line, given, *facts):
    output = subprocess.run(line, input=given, capture_output=True, text=True, check=True).stdout
    return [float(re.search(rf'"{re.escape(fact)}"\s+"([\d.]+)', output)[1]) for fact in facts]


def idastar_in_cpp(program, tiles):
    """Nodes generated and seconds, from `tiles/15md_solver` of github.com/eaburns/search."""
    places = " ".join(str(tiles.index(tile)) for tile in range(16))
    given = f"4 4\nstarting positions for each tile:\n{places}\ngoal positions:\n{GOAL}\n"
    return _run([program, "idastar"], given, "total nodes generated", "total wall time")


def astar_in_cpp(program, tiles):
    """Nodes expanded and seconds, from the solver of github.com/shunjilin/15PuzzleExternalMemorySearch."""
    given = f"4 4\n{' '.join(map(str, tiles))}\n{GOAL}\n"
    return _run([program, "astar"], given, "total nodes expanded", "search wall time (s)")


def astar_by_hand(game, heuristic):
    """The loop that a Python programmer would write. Returns the plan's cost and the nodes expanded."""
    start, has_costs, order = game.start(), hasattr(game, "cost"), itertools.count()
    queue, costs, parents, expanded = [(0, 0, 0, start)], {start: 0}, {start: None}, 0
    while queue:
        _, _, so_far, state = heapq.heappop(queue)
        if so_far > costs[state]:
            continue
        if game.is_goal(state):
            return so_far, expanded
        expanded += 1
        for action in game.actions(state):
            child, cost = game.result(state, action), so_far + (game.cost(state, action) if has_costs else 1)
            if child not in costs or cost < costs[child]:
                costs[child], parents[child] = cost, (state, action)
                heapq.heappush(
                    queue, (cost + heuristic(game, child) if heuristic else cost, next(order), cost, child)
                )
    return None, expanded
