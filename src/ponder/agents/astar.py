"""A*: always expand the state whose path so far, plus the estimate of the rest, is cheapest."""

import math
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, Self

from ponder.agents.search import (
    LIMIT,
    ROOT,
    SOLVED,
    UNSOLVABLE,
    Budget,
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
        if not (isinstance(self.weight, Real) and 0 <= self.weight < math.inf):
            raise InputError(f"The weight must be a finite number, zero or more, not {self.weight!r}.")

    def prepared(self, game: Any) -> Self:
        # A whole weight keeps whole priorities exact, however large.
        whole = self.weight == int(self.weight)
        return replace(super().prepared(game), weight=int(self.weight) if whole else self.weight)

    def search(self, game: Any, start: Any, budget: Budget) -> Outcome:
        heuristic, weight = self.heuristic, self.weight
        zero, estimate = zero_cost(game, start), estimate_of(heuristic, game, start)
        tree, costs, waiting = empty_tree(game, start), vector(zero), vector((start, zero))
        states, parents = tree.states, tree.parents
        queue = frontier(zero + weight * estimate, estimate, (states, costs))

        tree.add(start, ROOT)
        costs.append(zero)
        queue.push(zero, estimate, ROOT)
        while not queue.is_empty():
            priority, estimate, node = queue.pop()
            state, so_far = states[node], costs[node]
            if priority > so_far + weight * max(estimate, 0):
                continue  # a cheaper path to this state was queued since
            if game.is_goal(state):
                return Outcome(SOLVED, tree.path_from(node), weight <= 1)
            if not budget.expand():
                return failure(LIMIT, start)

            children = successors(game, state, states[parents[node]], budget)
            for child, step in expected(tree.index, waiting, children):
                cost, reached = so_far + step, tree.node_of(child, node)
                if reached == len(costs):
                    costs.append(cost)
                elif cost < costs[reached]:
                    # Even an expanded state is queued again, so the heuristic need not be consistent.
                    costs[reached], parents[reached] = cost, node
                else:
                    continue
                remaining = estimate_after(heuristic, game, state, estimate, child)
                if remaining != math.inf:
                    queue.push(cost + weight * max(remaining, 0), remaining, reached)
        return failure(UNSOLVABLE, start)
