"""Beam search: breadth-first search that keeps only the most promising states of each layer."""

import math
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from ponder.agents.search import (
    BATCH,
    LIMIT,
    ROOT,
    SOLVED,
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
from ponder.core.values import same
from ponder.native.budget import Budget
from ponder.native.containers import expected, frontier, like, vector, zero_cost


@dataclass(frozen=True)
class Beam(Solver):
    """Finds a good plan in a space too large to search in full, and proves nothing.

    Time and memory grow with `width` times the plan's length. A wider beam finds better plans.
    """

    heuristic: Heuristic | None
    width: int

    def __post_init__(self) -> None:
        if not (isinstance(self.width, Integral) and 1 <= self.width <= LARGEST_OPTION):
            raise InputError(
                f"The width must be a whole number from 1 to {LARGEST_OPTION:,}, not {self.width!r}."
            )

    def search(self, game: Any, start: Any, budget: Budget) -> Outcome:
        heuristic = self.heuristic
        zero, estimate = zero_cost(game, start), estimate_of(heuristic, game, start)
        tree, beam = empty_tree(game, start), vector((ROOT, zero, estimate))
        candidates, arrivals = vector((start, ROOT, zero)), vector((start, ROOT, zero))
        ranking = frontier(zero + estimate, estimate, (candidates,))

        candidates.append((start, ROOT, zero))
        ranking.push(zero + estimate, estimate, 0)
        while ranking.heap:
            # The new layer: the best candidates that were in no layer before.
            beam.clear()
            while len(beam) < self.width and ranking.heap:
                _, estimate, chosen = ranking.take(min(self.width - len(beam), BATCH))
                arrivals.clear()
                for candidate in chosen:
                    arrivals.append(candidates[candidate])
                for state, parent, cost in expected(tree.index, arrivals):
                    if tree.add(state, parent):
                        if game.is_goal(state):
                            return Outcome(SOLVED, tree.path_from(len(tree.states) - 1), False)
                        beam.append((len(tree.states) - 1, cost, estimate))

            candidates.clear()
            ranking.clear()
            while beam:
                if not budget.expand():
                    return failure(LIMIT, start)
                node, cost, estimate = beam.pop()
                state, previous = tree.states[node], tree.states[tree.parents[node]]
                for result, step in successors(game, state, previous, budget):
                    child = like(start, result)
                    if same(child, previous):
                        continue
                    remaining = estimate_after(heuristic, game, state, estimate, child)
                    if remaining != math.inf:
                        ranking.push(cost + step + remaining, remaining, len(candidates))
                        candidates.append((child, node, cost + step))
        return failure(LIMIT, start)
