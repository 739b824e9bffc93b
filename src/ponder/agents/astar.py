"""A*: always expand the state whose path so far, plus the estimate of the rest, is cheapest."""

from dataclasses import dataclass, replace
from math import inf
from numbers import Real
from typing import Any, Self

from ponder.agents.search import (
    BATCH,
    LIMIT,
    ROOT,
    SMALL_TREE,
    SOLVED,
    UNSOLVABLE,
    Outcome,
    empty_tree,
    estimate_after,
    estimate_of,
    failure,
    successors,
)
from ponder.agents.solver import Solver
from ponder.core.errors import InputError
from ponder.core.game import Heuristic
from ponder.core.limits import LARGEST_OPTION
from ponder.native.budget import Budget
from ponder.native.containers import expected, frontier, vector, zero_cost


@dataclass(frozen=True)
class AStar(Solver):
    """Finds a cheapest plan if the heuristic never overestimates, and keeps every state that it reaches.

    A `weight` above 1 trusts the heuristic more: the search is usually far shorter, and the plan costs at
    most `weight` times the least. With no heuristic this is Dijkstra's algorithm.
    """

    heuristic: Heuristic | None = None
    weight: float = 1.0

    def __post_init__(self) -> None:
        if not (isinstance(self.weight, Real) and 0 <= self.weight <= LARGEST_OPTION):
            raise InputError(
                f"The weight must be a number from 0 to {LARGEST_OPTION:,}, not {self.weight!r}."
            )

    def prepared(self, game: Any) -> Self:
        # A whole weight keeps whole priorities exact, however large.
        whole = self.weight == int(self.weight)
        return replace(super().prepared(game), weight=int(self.weight) if whole else self.weight)

    def search(self, game: Any, start: Any, budget: Budget) -> Outcome:
        heuristic, weight = self.heuristic, self.weight
        zero, estimate = zero_cost(game, start), estimate_of(heuristic, game, start)
        tree, costs, children = empty_tree(game, start), vector(zero), vector((start, zero, ROOT))
        index, states, parents = tree.index, tree.states, tree.parents
        queue = frontier(zero + weight * estimate, estimate, (states, costs, parents))

        tree.add(start, ROOT)
        costs.append(zero)
        queue.push(zero, estimate, ROOT)
        count = 1  # of the states in the tree
        while queue.heap:
            priority, estimate, nodes = queue.take(1 if count < SMALL_TREE else BATCH)
            ahead = weight * estimate if estimate > 0 else 0
            children.clear()
            for node in nodes:
                state, so_far = states[node], costs[node]
                if priority > so_far + ahead:
                    continue  # a cheaper path to this state was queued since
                if game.is_goal(state):
                    return Outcome(SOLVED, tree.path_from(node), weight <= 1)
                if not budget.expand():
                    return failure(LIMIT, start)
                for child, step in successors(game, state, states[parents[node]], budget):
                    children.append((child, so_far + step, node))

            for child, cost, parent in expected(index, children):
                node = index.setdefault(child, count)
                if node == count:
                    states.append(child)
                    parents.append(parent)
                    costs.append(cost)
                    count += 1
                elif cost < costs[node]:
                    # Even an expanded state is queued again, so the heuristic need not be consistent.
                    parents[node], costs[node] = parent, cost
                else:
                    continue
                remaining = estimate_after(heuristic, game, states[parent], estimate, child)
                if remaining != inf:
                    queue.push(cost + weight * remaining if remaining > 0 else cost, remaining, node)
        return failure(UNSOLVABLE, start)
