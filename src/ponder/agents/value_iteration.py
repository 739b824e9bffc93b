"""Solves a whole game of chance at once, for one whose positions repeat or that is too long for recursion.

Every position starts with a lower and an upper bound, and each sweep tightens them from those of its moves.
Where the two meet, the value is proved. They stay apart only where a player can keep the game from ending,
and play that never ends is worth 0. This code runs both compiled and interpreted.
"""

from dataclasses import dataclass
from math import inf
from typing import Any

from ponder.agents.decider import ESTIMATE, EXACT
from ponder.agents.game_graph import Graph, graph_of
from ponder.agents.lookahead import Lookahead
from ponder.agents.ratings import MINE, checked, require_certainty
from ponder.agents.search import ROOT
from ponder.core.errors import GameError
from ponder.core.game import CHANCE
from ponder.native.budget import Budget
from ponder.native.containers import bytes_each, fill, vector

NOBODY = 0  # beside MINE and THEIRS: chance is to move, or the game is over
MOST_BYTES, BYTES_BESIDE_STATE = 2**31, 200
SETTLED, EQUAL = 1e-14, 1e-9  # as shares of the largest score
TOO_LARGE = "The game has too many positions to search to its end. Give Expectimax a depth, or a time limit."


@dataclass(frozen=True)
class Solution:
    graph: Graph
    order: list[int]
    """The nodes that have moves, each after those that it leads to, as far as cycles allow."""
    sides: list[int]
    bounds: list[tuple[float, float]]
    steps: list[float]
    """How soon the game can end under best play, with luck."""
    scale: float

    def value(self, node: int) -> float:
        low, high = self.bounds[node]
        return min(max(low, 0.0), high)

    def is_proved(self, node: int) -> bool:
        low, high = self.bounds[node]
        return high - low <= EQUAL * self.scale

    def backed_up(self, node: int) -> tuple[float, float]:
        graph, side = self.graph, self.sides[node]
        low = high = 0.0 if side == NOBODY else -side * inf
        for move in graph.moves(node):
            least, most = self.bounds[graph.targets[move]]
            if side == NOBODY:
                low, high = low + graph.chances[move] * least, high + graph.chances[move] * most
            elif side == MINE:
                low, high = max(low, least), max(high, most)
            else:
                low, high = min(low, least), min(high, most)
        return low, high

    def tighten(self, budget: Budget) -> None:
        change = inf
        while change > SETTLED * self.scale:
            change = 0.0
            for at in range(len(self.order)):
                if budget.is_spent():
                    return
                node = self.order[at]
                (low, high), (old_low, old_high) = self.backed_up(node), self.bounds[node]
                change = max(change, low - old_low, old_high - high)
                self.bounds[node] = max(low, old_low), min(high, old_high)

    def expected_move(self, node: int) -> int:
        """Of the moves that keep the value, the quickest to end the game, or the slowest for a loser."""
        graph, side, value = self.graph, self.sides[node], self.value(node)
        hurry, choice = -1 if side != NOBODY and self.stalls(node) else 1, -1
        for move in graph.moves(node):
            target = graph.targets[move]
            is_fit = graph.chances[move] > 0 and side * (value - self.value(target)) <= EQUAL * self.scale
            if is_fit and (
                choice < 0 or hurry * self.steps[target] < hurry * self.steps[graph.targets[choice]]
            ):
                choice = move
        return choice

    def stalls(self, node: int) -> bool:
        """Whether the player would rather that the game never ended."""
        return self.sides[node] * self.value(node) < 0 or (self.sides[node] != MINE and self.value(node) == 0)

    def count_steps(self, budget: Budget) -> None:
        """Otherwise a move that only waits looks as good as the win that it puts off."""
        is_changed = True
        while is_changed:
            is_changed = False
            for at in range(len(self.order)):
                if budget.is_spent():
                    return
                node = self.order[at]
                steps = 1 + self.steps[self.graph.targets[self.expected_move(node)]]
                if steps < self.steps[node]:
                    self.steps[node], is_changed = steps, True


def solve_whole_game(
    lookahead: Lookahead, root: Any, options: list[tuple[float, int, int]], line: list[int]
) -> bool:
    """Fills in the root's options and line, unless time runs out."""
    budget, most_states = lookahead.budget, MOST_BYTES // (bytes_each(vector(root)) + BYTES_BESIDE_STATE)
    graph = graph_of(lookahead.game, root, most_states, budget)
    if budget.is_spent():
        return False
    if not graph.is_whole():
        raise GameError(TOO_LARGE)
    solution = _unsolved(lookahead, graph)
    solution.tighten(budget)
    solution.count_steps(budget)
    if budget.is_spent():
        return False

    options.clear()
    for move in graph.moves(ROOT):
        target = graph.targets[move]
        options.append((solution.value(target), EXACT if solution.is_proved(target) else ESTIMATE, 1))
    line.clear()
    node = ROOT
    while solution.sides[node] != NOBODY and (not line or solution.steps[node] < inf):
        move = solution.expected_move(node)
        line.append(move - graph.firsts[node])
        node = graph.targets[move]
    options[line[0]] = solution.value(ROOT), EXACT if solution.is_proved(ROOT) else ESTIMATE, 1
    return True


def _unsolved(lookahead: Lookahead, graph: Graph) -> Solution:
    game = lookahead.game
    sides, bounds, steps = vector(0), vector((0.0, 0.0)), vector(0.0)
    least = most = 0.0
    for node in range(len(graph.states)):
        state, side, score = graph.states[node], NOBODY, 0.0
        if is_over := game.is_over(state):
            score = lookahead.ending(state).value
            least, most = min(least, score), max(most, score)
        elif hasattr(game, "outcomes") and game.player(state) == CHANCE:
            require_certainty(sum(checked(graph.chances[move]) for move in graph.moves(node)))
        else:
            side = lookahead.side_of(state)
        sides.append(side)
        bounds.append((score, score))
        steps.append(0.0 if is_over else inf)
    order = _moves_first(graph)
    for at in range(len(order)):
        bounds[order[at]] = least, most
    return Solution(graph, order, sides, bounds, steps, max(most, -least))


def _moves_first(graph: Graph) -> list[int]:
    """The order in which a depth-first walk leaves the nodes. Without cycles, one sweep in it is enough."""
    order, path, is_met = vector(0), vector((0, 0)), vector(False)
    fill(is_met, len(graph.states), False)
    path.append((ROOT, graph.firsts[ROOT]))
    is_met[ROOT] = True
    while path:
        node, move = path.pop()
        if move < graph.firsts[node + 1]:
            path.append((node, move + 1))
            if not is_met[target := graph.targets[move]]:
                is_met[target] = True
                path.append((target, graph.firsts[target]))
        elif move > graph.firsts[node]:
            order.append(node)
    return order
