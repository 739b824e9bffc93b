"""Solves a game whose positions are all listed, by working back from its endings. Endless play is a draw.

This code runs both compiled and interpreted.
"""

from ponder.agents.components import components_of
from ponder.agents.decider import EXACT
from ponder.agents.game_graph import Graph
from ponder.agents.minimax.alpha_beta import AlphaBeta, is_proved
from ponder.native.containers import fill, vector

Worth = tuple[float, int]
"""To the root's player: a win's or a loss's value, or 0, and then a number that favours quick wins."""


def solve_backwards(
    search: AlphaBeta, graph: Graph, options: list[tuple[float, int, int]], line: list[int]
) -> bool:
    """Fill in each of the root's moves and the line, and return True, unless time runs out."""
    worths, count = vector((0.0, 0)), len(graph.states)
    fill(worths, count, (0.0, 0))
    for node in range(count):
        if len(graph.moves(node)) == 0 and is_proved(ending := search.ending(graph.states[node], search.me)):
            worths[node] = ending, 0

    # Every position starts as a draw. Wins only get better, and losses worse, until none changes.
    is_changing, order = True, components_of(graph).nodes
    while is_changing:
        is_changing = False
        for node in order:  # each after those that it leads to, cycles aside
            if not search.budget.expand():
                return False
            if len(graph.moves(node)):
                value, speed = worths[graph.targets[best_move(search, graph, worths, node)]]
                worth = value, speed - (value > 0) + (value < 0)
                is_changing, worths[node] = is_changing or worth != worths[node], worth

    draw = search.totals[0] / 2 if search.totals else 0.0
    for move in graph.moves(0):
        value = worths[graph.targets[move]][0]
        options[move] = search.as_score(value) if value else draw, EXACT, options[move][2]
    line.clear()
    node, is_met = 0, vector(False)
    fill(is_met, count, False)
    while len(graph.moves(node)) and not is_met[node]:
        move, is_met[node] = best_move(search, graph, worths, node), True
        line.append(move - graph.firsts[node])
        node = graph.targets[move]
    return True


def best_move(search: AlphaBeta, graph: Graph, worths: list[Worth], node: int) -> int:
    best, is_mine = graph.firsts[node], search.mover(graph.states[node]) == search.me
    for move in graph.moves(node):
        worth, to_beat = worths[graph.targets[move]], worths[graph.targets[best]]
        if worth > to_beat if is_mine else worth < to_beat:
            best = move
    return best
