"""Solves a whole game of chance at once, for one whose positions repeat or that is too long for recursion.

Every position starts with a lower and an upper bound, and each sweep tightens them from those of its moves.
Where the two meet, the value is proved. They stay apart only where the game can be kept from ending, and play
that never ends is worth 0. This code runs both compiled and interpreted.
"""

from dataclasses import dataclass
from math import inf
from typing import Any

from ponder.agents.components import components_of
from ponder.agents.decider import ESTIMATE, EXACT
from ponder.agents.expectimax.lookahead import Lookahead
from ponder.agents.expectimax.ratings import MINE
from ponder.agents.game_graph import Graph, graph_of, lasting_graph
from ponder.agents.outcomes import checked, require_certainty
from ponder.core.errors import GameError
from ponder.core.game import CHANCE
from ponder.core.values import same
from ponder.native.budget import Budget
from ponder.native.containers import bytes_each, fill, lasting_vector, vector

NOBODY = 0  # beside MINE and THEIRS: chance is to move, or the game is over
MOST_BYTES, BYTES_BESIDE_STATE = 2**31, 280
SETTLED, EQUAL = 1e-14, 1e-9  # as shares of the largest score
MOST_SWEEPS_UNPROVED = 1000  # unlike bounds, estimates may swing for ever
TOO_LARGE = "The game has too many positions to search to its end. Give Expectimax a depth, or a time limit."


@dataclass(frozen=True)
class Solution:
    """It lasts from move to move, so that a game is solved once."""

    graph: Graph
    solved_for: list[int]
    """The player whose values these are. It is empty until they are settled."""
    scale: list[float]
    """One number: the largest score, in size."""
    sides: list[int]
    """This and the rest are by node."""
    lows: list[float]
    highs: list[float]
    values: list[float]
    steps: list[float]
    """How soon the game can end under best play, with luck."""

    def solve(self, budget: Budget) -> None:
        """Only positions on a cycle together need sweeping together."""
        components = components_of(self.graph)
        nodes = components.nodes
        for component in range(components.count()):
            span = components.span(component)
            if self.steps[nodes[span.start]] == 0 or budget.is_spent():
                continue
            self.settle(nodes, span, self.lows, inf, budget)
            self.settle(nodes, span, self.highs, inf, budget)
            for at in span:
                self.values[nodes[at]] = min(max(self.lows[nodes[at]], 0.0), self.highs[nodes[at]])
            self.settle(nodes, span, self.values, MOST_SWEEPS_UNPROVED, budget)
            self.count_steps(nodes, span, budget)

    def settle(self, nodes: list[int], span: range, values: list[float], most: float, budget: Budget) -> None:
        change, sweeps = inf, 0
        while change > SETTLED * self.scale[0] and sweeps < most and not budget.is_spent():
            change, sweeps = 0.0, sweeps + 1
            for at in span:
                node = nodes[at]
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

    def count_steps(self, nodes: list[int], span: range, budget: Budget) -> None:
        """Otherwise a move that only waits looks as good as the win that it puts off."""
        is_changed = True
        while is_changed and not budget.is_spent():
            is_changed = False
            for at in span:
                node = nodes[at]
                steps = 1 + self.steps[self.graph.targets[self.expected_move(node)]]
                if steps < self.steps[node]:
                    self.steps[node], is_changed = steps, True

    def expected_move(self, node: int) -> int:
        """Of the best moves, the quickest to end the game, or the slowest for a player who is behind."""
        graph, side, best = self.graph, self.sides[node], self.backed_up(node, self.values)
        hurry, choice, soonest = -1 if side * best < 0 else 1, -1, inf
        for move in graph.moves(node):
            target = graph.targets[move]
            is_best = graph.chances[move] > 0 and side * (best - self.values[target]) <= EQUAL * self.scale[0]
            if is_best and (choice < 0 or hurry * self.steps[target] < soonest):
                choice, soonest = move, hurry * self.steps[target]
        return choice

    def option(self, node: int) -> tuple[float, int, int]:
        is_proved = self.highs[node] - self.lows[node] <= EQUAL * self.scale[0]
        return self.values[node], EXACT if is_proved else ESTIMATE, 1

    def node_of(self, state: Any, player: int) -> int:
        """Where a position is, if it has been solved for that player, or else -1."""
        if len(self.solved_for) and self.solved_for[0] == player:
            for node in range(len(self.graph.states)):
                if same(self.graph.states[node], state):
                    return node
        return -1

    def describe(self, root: int, options: list[tuple[float, int, int]], line: list[int]) -> None:
        """Fill in a position's options and line. The chosen option has the position's value."""
        graph, node = self.graph, root
        options.clear()
        for move in graph.moves(root):
            options.append(self.option(graph.targets[move]))
        line.clear()
        while self.sides[node] != NOBODY and (not line or self.steps[node] < inf):
            move = self.expected_move(node)
            line.append(move - graph.firsts[node])
            node = graph.targets[move]
        options[line[0]] = self.option(root)


def lasting_solution(example: Any) -> Solution:
    return Solution(
        graph=lasting_graph(example),
        solved_for=lasting_vector(0),
        scale=lasting_vector(0.0),
        sides=lasting_vector(0),
        lows=lasting_vector(0.0),
        highs=lasting_vector(0.0),
        values=lasting_vector(0.0),
        steps=lasting_vector(0.0),
    )


def solve_whole_game(lookahead: Lookahead, root: Any, solution: Solution) -> None:
    """Solve every position that `root` leads to, unless time runs out."""
    budget, most_states = lookahead.budget, MOST_BYTES // (2 * bytes_each(vector(root)) + BYTES_BESIDE_STATE)
    solution.solved_for.clear()
    graph = graph_of(lookahead.game, root, most_states, budget)
    if budget.is_spent():
        return
    if not graph.is_whole():
        raise GameError(TOO_LARGE)
    solution.graph.become(graph)
    _begin(lookahead, solution)
    solution.solve(budget)
    if not budget.is_spent():
        solution.solved_for.append(lookahead.me)


def _begin(lookahead: Lookahead, solution: Solution) -> None:
    """Give the endings their scores, and every other position the widest bounds."""
    game, graph, values, steps = lookahead.game, solution.graph, solution.values, solution.steps
    fill(solution.sides, len(graph.states), NOBODY)
    for each in solution.lows, solution.highs, values, steps:
        fill(each, len(graph.states), 0.0)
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
        solution.sides[node], values[node], steps[node] = side, score, 0.0 if is_over else inf
    for node in range(len(values)):
        solution.lows[node] = least if steps[node] else values[node]
        solution.highs[node] = most if steps[node] else values[node]
    fill(solution.scale, 1, max(most, -least))
