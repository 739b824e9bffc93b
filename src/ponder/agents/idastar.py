"""IDA*: depth-first searches that turn back where cost plus estimate passes a bound, which keeps rising."""

from dataclasses import dataclass
from typing import Any

from ponder.agents.breadth_first import breadth_first
from ponder.agents.search import (
    LIMIT,
    ROOT,
    SOLVED,
    UNSOLVABLE,
    Outcome,
    Tree,
    empty_tree,
    estimate_after,
    estimate_of,
    failure,
    successors,
)
from ponder.agents.solver import Solver
from ponder.core.game import Heuristic
from ponder.core.values import same
from ponder.native.budget import EXPANDED, Budget
from ponder.native.containers import like, recycle_vectors, unbounded, vector, vectors_in_use, zero_cost

FIRST_SURVEY = 1024  # expansions
FEWEST_REMEMBERED, MOST_REMEMBERED = 2**12, 2**20  # states, in one iteration


@dataclass(frozen=True)
class IDAStar(Solver):
    """Finds a cheapest plan if the heuristic never overestimates, in very little memory.

    Each iteration remembers states for as long as it keeps meeting them again, up to a million. Beyond
    those, it searches a state again for each path that leads there. So it suits large games with few
    short cycles and few distinct costs.
    """

    heuristic: Heuristic | None = None

    def search(self, game: Any, start: Any, budget: Budget) -> Outcome:
        zero, estimate = zero_cost(game, start), estimate_of(self.heuristic, game, start)
        bound, next_survey = zero + max(estimate, 0), FIRST_SURVEY
        while bound < unbounded(bound):
            mark = vectors_in_use()
            outcome, bound = self.search_within(game, start, estimate, bound, budget)
            if outcome.status != UNSOLVABLE:
                return outcome

            # With cycles and no goal, the bound would rise for ever. So now and then spend a small share
            # of the work on listing the reachable states, in case they run out.
            if not hasattr(game, "can_reach_goal") and (work := budget.counts[EXPANDED]) >= next_survey:
                found = breadth_first(game, start, budget, max(min(work // 8, 2**20), work // 256)).status
                if found == UNSOLVABLE:
                    break
                next_survey = 3 * work if found == LIMIT else unbounded(0)  # type: ignore[assignment]
            recycle_vectors(mark)
        return failure(UNSOLVABLE, start)

    def search_within(
        self, game: Any, start: Any, first_estimate: float, bound: float, budget: Budget
    ) -> tuple[Outcome, float]:
        """Search the paths within `bound`. Also returns the least bound that would let a new one in."""
        heuristic, zero, next_bound = self.heuristic, zero_cost(game, start), unbounded(bound)
        stack, path = vector((start, zero, first_estimate, 0)), vector(start)
        memory = _Memory(empty_tree(game, start), vector(zero), vector(0))
        memory.room.append(FEWEST_REMEMBERED)

        path.append(start)  # path[depth - 1] is the parent; the start is its own
        stack.append((start, zero, first_estimate, 1))
        while stack:
            state, so_far, estimate, depth = stack.pop()
            if depth == len(path):
                path.append(state)
            path[depth], previous = state, path[depth - 1]
            if game.is_goal(state):
                if so_far <= bound:
                    return Outcome(SOLVED, _back_from(path, depth), True), bound
                next_bound = min(next_bound, so_far)  # only a negative estimate gets this far
            if not budget.expand():
                return failure(LIMIT, start), bound

            for result, step in successors(game, state, previous, budget):
                child = like(start, result)
                if not hasattr(game, "actions_after") and same(child, previous):
                    continue
                cost = so_far + step
                if (hasattr(game, "cost") or not hasattr(game, "actions_after")) and memory.is_repeat(
                    child, cost, cost == so_far
                ):
                    continue
                remaining = estimate_after(heuristic, game, state, estimate, child)
                total = cost + remaining
                if total <= bound:
                    stack.append((child, cost, remaining, depth + 1))
                else:
                    next_bound = min(next_bound, total)
        return failure(UNSOLVABLE, start), next_bound


@dataclass(frozen=True)
class _Memory:
    """The cheapest known way to some of the states. It earns more room each time that it meets one again."""

    tree: Tree
    costs: list[float]
    room: list[int]  # one number

    def is_repeat(self, state: Any, cost: float, is_free: bool) -> bool:
        """A free step is remembered even without room, since no bound could end a cycle of them."""
        if len(self.costs) >= self.room[0] and not is_free:
            return False
        node = self.tree.node_of(state, ROOT)
        if node == len(self.costs):
            self.costs.append(cost)
            return False
        self.room[0] = min(self.room[0] + 4, MOST_REMEMBERED)
        is_dearer = cost >= self.costs[node]
        self.costs[node] = min(cost, self.costs[node])
        return is_dearer


def _back_from(path: list[Any], depth: int) -> list[Any]:
    states = vector(path[0])
    for position in range(depth, 0, -1):
        states.append(path[position])
    return states
