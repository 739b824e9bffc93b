"""Solves a whole game of chance at once, for one whose positions repeat or that is too long for recursion.

Every position starts with a lower and an upper bound, and each sweep tightens them from those of its moves.
Where the two meet, the value is proved. They stay apart only where the game can be kept from ending, and play
that never ends is worth 0. This code runs both compiled and interpreted.
"""

from dataclasses import dataclass
from math import inf
from typing import Any

from ponder.agents.components import Components, components_of
from ponder.agents.decider import ESTIMATE, EXACT
from ponder.agents.expectimax.lookahead import Lookahead
from ponder.agents.expectimax.ratings import MINE
from ponder.agents.game_graph import Graph, graph_of
from ponder.agents.outcomes import checked, require_certainty
from ponder.agents.search import ROOT
from ponder.core.errors import GameError
from ponder.core.game import CHANCE
from ponder.native.budget import Budget
from ponder.native.containers import bytes_each, vector

NOBODY = 0  # beside MINE and THEIRS: chance is to move, or the game is over
MOST_BYTES, BYTES_BESIDE_STATE = 2**31, 200
SETTLED, EQUAL = 1e-14, 1e-9  # as shares of the largest score
MOST_SWEEPS_UNPROVED = 1000  # unlike bounds, estimates may swing for ever
TOO_LARGE = "The game has too many positions to search to its end. Give Expectimax a depth, or a time limit."


@dataclass(frozen=True)
class Solution:
    graph: Graph
    components: Components
    budget: Budget
    scale: float
    sides: list[int]
    """This and the rest are by node."""
    lows: list[float]
    highs: list[float]
    values: list[float]
    steps: list[float]
    """How soon the game can end under best play, with luck."""

    def solve(self) -> None:
        """Only positions on a cycle together need sweeping together."""
        nodes = self.components.nodes
        for component in range(self.components.count()):
            span = self.components.span(component)
            if self.steps[nodes[span.start]] == 0 or self.budget.is_spent():
                continue
            self.settle(span, self.lows, inf)
            self.settle(span, self.highs, inf)
            for at in span:
                self.values[nodes[at]] = min(max(self.lows[nodes[at]], 0.0), self.highs[nodes[at]])
            self.settle(span, self.values, MOST_SWEEPS_UNPROVED)
            self.count_steps(span)

    def settle(self, span: range, values: list[float], most_sweeps: float) -> None:
        change, sweeps = inf, 0
        while change > SETTLED * self.scale and sweeps < most_sweeps and not self.budget.is_spent():
            change, sweeps = 0.0, sweeps + 1
            for at in span:
                node = self.components.nodes[at]
                value = self.backed_up(node, values)
                change, values[node] = max(change, abs(value - values[node])), value

    def backed_up(self, node: int, values: list[float]) -> float:
        graph, side = self.graph, self.sides[node]
        value = 0.0 if side == NOBODY else -side * inf
        for move in graph.moves(node):
            after = values[graph.targets[move]]
            if side == NOBODY:
                value += graph.chances[move] * after
            else:
                value = max(value, after) if side == MINE else min(value, after)
        return value

    def count_steps(self, span: range) -> None:
        """Otherwise a move that only waits looks as good as the win that it puts off."""
        is_changed = True
        while is_changed and not self.budget.is_spent():
            is_changed = False
            for at in span:
                node = self.components.nodes[at]
                steps = 1 + self.steps[self.graph.targets[self.expected_move(node)]]
                if steps < self.steps[node]:
                    self.steps[node], is_changed = steps, True

    def expected_move(self, node: int) -> int:
        """Of the best moves, the quickest to end the game, or the slowest for a player who is behind."""
        graph, side, best = self.graph, self.sides[node], self.backed_up(node, self.values)
        hurry, choice, soonest = -1 if side * best < 0 else 1, -1, inf
        for move in graph.moves(node):
            target = graph.targets[move]
            is_best = graph.chances[move] > 0 and side * (best - self.values[target]) <= EQUAL * self.scale
            if is_best and (choice < 0 or hurry * self.steps[target] < soonest):
                choice, soonest = move, hurry * self.steps[target]
        return choice

    def option(self, node: int) -> tuple[float, int, int]:
        is_proved = self.highs[node] - self.lows[node] <= EQUAL * self.scale
        return self.values[node], EXACT if is_proved else ESTIMATE, 1


def solve_whole_game(
    lookahead: Lookahead, root: Any, options: list[tuple[float, int, int]], line: list[int]
) -> bool:
    """Fills in the root's options and line, unless time runs out. The chosen option has the root's value."""
    budget, most_states = lookahead.budget, MOST_BYTES // (bytes_each(vector(root)) + BYTES_BESIDE_STATE)
    graph = graph_of(lookahead.game, root, most_states, budget)
    if budget.is_spent():
        return False
    if not graph.is_whole():
        raise GameError(TOO_LARGE)
    solution = _unsolved(lookahead, graph)
    solution.solve()
    if budget.is_spent():
        return False

    options.clear()
    for move in graph.moves(ROOT):
        options.append(solution.option(graph.targets[move]))
    line.clear()
    node = ROOT
    while solution.sides[node] != NOBODY and (not line or solution.steps[node] < inf):
        move = solution.expected_move(node)
        line.append(move - graph.firsts[node])
        node = graph.targets[move]
    options[line[0]] = solution.option(ROOT)
    return True


def _unsolved(lookahead: Lookahead, graph: Graph) -> Solution:
    game = lookahead.game
    sides, values, steps = vector(0), vector(0.0), vector(0.0)
    least = most = 0.0
    for node in range(len(graph.states)):
        state, side, score = graph.states[node], NOBODY, 0.0
        if is_over := game.is_over(state):
            score = lookahead.ending(state).value
            least, most = min(least, score), max(most, score)
        elif hasattr(game, "outcomes") and game.player(state) == CHANCE:
            total = sum(checked(graph.chances[move]) for move in graph.moves(node))
            require_certainty(total)
            for move in graph.moves(node):
                graph.chances[move] /= total  # or a cycle would compound the error
        else:
            side = lookahead.side_of(state)
        sides.append(side)
        values.append(score)
        steps.append(0.0 if is_over else inf)
    lows, highs = vector(0.0), vector(0.0)
    for node in range(len(values)):
        lows.append(least if steps[node] else values[node])
        highs.append(most if steps[node] else values[node])
    scale = max(most, -least)
    return Solution(graph, components_of(graph), lookahead.budget, scale, sides, lows, highs, values, steps)
