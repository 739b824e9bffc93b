"""The parts that all solvers share. This code runs both compiled and interpreted."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from ponder.core.errors import GameError
from ponder.core.values import same
from ponder.native.budget import Budget
from ponder.native.containers import node_vector, number, state_index, vector

SOLVED, UNSOLVABLE, LIMIT = range(3)
ROOT = 0
NOT_A_NUMBER = "The heuristic gave NaN."

# Once a tree outgrows the processor's cache, waiting for memory takes most of the time. Nodes that tie
# are then expanded several at once, so that the waits overlap.
SMALL_TREE, BATCH = 2**16, 64


class Outcome(NamedTuple):
    status: int
    path: list[Any]
    """The states from the goal back to the start."""
    optimal: bool


def failure(status: int, start: Any) -> Outcome:
    return Outcome(status, vector(start), False)


@dataclass(frozen=True)
class Tree:
    """The states reached so far. A node is a state's position, in order of arrival."""

    index: Any
    states: list[Any]
    parents: list[int]

    def node_of(self, state: Any, parent: int) -> int:
        """The node of a state. A new state gets the next one, under `parent`."""
        count = len(self.states)
        node: int = self.index.setdefault(state, count)
        if node == count:
            self.states.append(state)
            self.parents.append(parent)
        return node

    def add(self, state: Any, parent: int) -> bool:
        """Whether the state is new."""
        return len(self.states) == self.node_of(state, parent)

    def path_from(self, node: int) -> list[Any]:
        path = vector(self.states[ROOT])
        path.append(self.states[node])
        while node != ROOT:
            node = self.parents[node]
            path.append(self.states[node])
        return path


def empty_tree(game: Any, start: Any) -> Tree:
    states = vector(start)
    return Tree(state_index(game, start, states), states, node_vector())


def successors(game: Any, state: Any, previous: Any, budget: Budget) -> Iterator[tuple[Any, float]]:
    """Each next state, with the cost of the step. The way back to `previous` may be left out."""
    has_costs, count = hasattr(game, "cost"), 0
    for action in (
        game.actions_after(state, previous) if hasattr(game, "actions_after") else game.actions(state)
    ):
        step = game.cost(state, action) if has_costs else 1
        if not step >= 0:
            raise GameError("cost() gave a negative cost, or NaN. A cost must be zero or more.")
        count += 1
        yield game.result(state, action), step
    budget.generate(count)


def step_cost(game: Any, state: Any, action: Any) -> float:
    return number(game.cost(state, action)) if hasattr(game, "cost") else 1


def estimate_of(heuristic: Any, game: Any, state: Any) -> float:
    estimate = 0 if heuristic is None else number(heuristic(game, state))
    if estimate != estimate:
        raise GameError(NOT_A_NUMBER)
    return estimate


def estimate_after(heuristic: Any, game: Any, state: Any, estimate: float, child: Any) -> float:
    """A child's estimate, worked out from its parent's where the heuristic knows how."""
    if heuristic is None:
        return 0
    result: float = (
        heuristic.update(game, state, estimate, child)
        if hasattr(heuristic, "update")
        else heuristic(game, child)
    )
    if result != result:
        raise GameError(NOT_A_NUMBER)
    return +result  # compiled, this turns a bool or a small int into the one type of int


def cheapest_step(game: Any, state: Any, child: Any) -> tuple[int, float]:
    """The action that leads to `child`, by its position among the state's actions, and its cost."""
    choice, least = -1, 0
    for position, action in enumerate(game.actions(state)):
        if same(game.result(state, action), child):
            cost = step_cost(game, state, action)
            if choice < 0 or cost < least:
                choice, least = position, cost  # type: ignore[assignment]
    if choice < 0:
        raise GameError("actions() or result() gave different answers for one state. They must not vary.")
    return choice, least
