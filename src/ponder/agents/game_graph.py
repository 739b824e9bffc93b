"""Lists every position of a small game with its moves, for games that repeat or go on for long.

This code runs both compiled and interpreted.
"""

from dataclasses import dataclass
from typing import Any

from ponder.agents.decider import NO_ACTIONS
from ponder.agents.search import ROOT, empty_tree
from ponder.core.errors import GameError
from ponder.core.game import CHANCE
from ponder.native.budget import Budget
from ponder.native.containers import lasting_vector, like, reserve, vector


@dataclass(frozen=True)
class Graph:
    """Node 0 is the root, and nodes come nearest first. A finished game has no moves."""

    states: list[Any]
    firsts: list[int]
    """A node's moves are `range(firsts[node], firsts[node + 1])`, in the game's order."""
    targets: list[int]
    chances: list[float]
    """By move: its probability, or 1 for a player's."""

    def is_whole(self) -> bool:
        return len(self.firsts) > len(self.states)

    def moves(self, node: int) -> range:
        return range(self.firsts[node], self.firsts[node + 1])

    def become(self, other: "Graph") -> None:
        _copy(other.states, self.states)
        _copy(other.firsts, self.firsts)
        _copy(other.targets, self.targets)
        _copy(other.chances, self.chances)


def _copy(source: list[Any], target: list[Any]) -> None:
    target.clear()
    reserve(target, len(source))
    for at in range(len(source)):
        target.append(source[at])


def lasting_graph(example: Any) -> Graph:
    return Graph(lasting_vector(example), lasting_vector(0), lasting_vector(0), lasting_vector(0.0))


def graph_of(game: Any, root: Any, most_states: int, budget: Budget) -> Graph:
    """It is not whole if there are more states than that, or time runs out."""
    tree = empty_tree(game, root)
    graph = Graph(tree.states, vector(0), vector(0), vector(0.0))
    tree.add(root, ROOT)
    graph.firsts.append(0)
    while not graph.is_whole() and len(tree.states) <= most_states and budget.expand():
        node = len(graph.firsts) - 1
        state = tree.states[node]
        if not game.is_over(state):
            if hasattr(game, "outcomes") and game.player(state) == CHANCE:
                for outcome, probability in game.outcomes(state):
                    graph.targets.append(tree.node_of(like(root, game.result(state, outcome)), node))
                    graph.chances.append(float(probability))
            else:
                for action in game.actions(state):
                    graph.targets.append(tree.node_of(like(root, game.result(state, action)), node))
                    graph.chances.append(1.0)
            if len(graph.targets) == graph.firsts[node]:
                raise GameError(NO_ACTIONS)
        graph.firsts.append(len(graph.targets))
    return graph
