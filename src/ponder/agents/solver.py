"""What every solver offers: `solve`, from Python and from compiled code."""

import dataclasses
import inspect
from abc import ABC, abstractmethod
from functools import partial
from typing import Any, NamedTuple, Self

from ponder.agents.search import (
    UNSOLVABLE,
    Outcome,
    cheapest_step,
    failure,
)
from ponder.core.errors import CompileError, GameError
from ponder.core.game import Action, Puzzle, State
from ponder.core.limits import Limits
from ponder.core.plan import Plan
from ponder.native.budget import EXPANDED, GENERATED, Budget
from ponder.native.containers import recycle_vectors, settled, vector, vectors_in_use, zero_cost
from ponder.native.marks import compiled_as, is_compiled

NO_NODE_LIMIT = 2**62
STATUSES = ("solved", "unsolvable", "limit")


class InnerPlan(NamedTuple):
    """The `Plan` that compiled code gets. Its cost is 0 where there is no plan."""

    status: str
    actions: list[Any]
    states: list[Any]
    cost: float
    optimal: bool
    expanded: int
    generated: int


def _solve_in_compiled_code(
    solver: "Solver", game: Any, state: Any = None, *, nodes: int | None = None
) -> InnerPlan:
    start = settled(game, game.start() if state is None else state)
    mark, counts = vectors_in_use(), vector(0)
    for count in 0, 0, NO_NODE_LIMIT if nodes is None else nodes:
        counts.append(count)
    is_hopeless = hasattr(game, "can_reach_goal") and not game.can_reach_goal(start)
    status, path, optimal = (
        failure(UNSOLVABLE, start) if is_hopeless else solver.search(game, start, Budget(counts))
    )

    states = [path[at] for at in range(len(path) - 1, -1, -1)]
    actions, cost = [], zero_cost(game, start)
    for at in range(len(states) - 1):
        choice, step = cheapest_step(game, states[at], states[at + 1])
        cost += step
        for position, action in enumerate(game.actions(states[at])):
            if position == choice:
                actions.append(action)
    plan = InnerPlan(STATUSES[status], actions, states, cost, optimal, counts[EXPANDED], counts[GENERATED])
    recycle_vectors(mark)
    return plan


def prepared_heuristic(heuristic: Any, game: Any, parameters: str) -> Any:
    if heuristic is not None and not callable(heuristic):
        raise GameError(f"A heuristic is a function of {parameters}, not {heuristic!r}.")
    if is_compiled(game) and (isinstance(heuristic, partial) or inspect.ismethod(heuristic)):
        raise CompileError(
            "A partial or a bound method cannot be compiled as a heuristic. Use a plain function or a "
            f"lambda of {parameters}. Pass a method of the game by its class, as in Game.estimate."
        )
    return heuristic.prepare(game) if hasattr(heuristic, "prepare") else heuristic


class Solver(ABC):
    """A search for a sequence of actions that reaches a goal."""

    @abstractmethod
    def search(self, game: Any, start: Any, budget: Budget) -> Outcome:
        """The algorithm itself. It is compiled when the game is."""

    def prepared(self, game: Any) -> Self:
        """This solver, made ready for one game: a heuristic may refuse it here, or load its tables."""
        heuristic = getattr(self, "heuristic", None)
        prepared = prepared_heuristic(heuristic, game, "(game, state)")
        return self if prepared is heuristic else dataclasses.replace(self, heuristic=prepared)  # type: ignore[type-var]

    @compiled_as(_solve_in_compiled_code)
    def solve(
        self,
        game: Puzzle[State, Action],
        state: State | None = None,
        *,
        seconds: float | None = None,
        nodes: int | None = None,
        memory: int | None = None,
    ) -> Plan[State, Action]:
        """Search from `state`, or from the game's start.

        The search ends with the status "limit" after `seconds`, after expanding `nodes` states, on taking
        `memory` bytes, or before the machine's memory runs out.
        """
        from ponder.agents.solving import solve

        return solve(self, game, state, Limits(seconds, nodes, memory))
