"""Tests a user's game for the mistakes that make agents go wrong: the library's side of `ponder check`.

States are explored nearest first, so the first case found of each fault is a smallest one.
"""

import copy
import math
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from numbers import Real
from typing import Any

from ponder.agents import agreement
from ponder.agents.decider import NO_ACTIONS, require_positive
from ponder.agents.outcomes import drawn_outcome
from ponder.agents.search import estimate_of, step_cost
from ponder.core import progress
from ponder.core.errors import CompileError, GameError
from ponder.core.game import CHANCE, Heuristic, moves_of, name_of, require, starts_from_seed
from ponder.core.user_code import describe_error
from ponder.core.values import key, strict_numpy
from ponder.native.containers import Frontier
from ponder.native.marks import is_compiled

TOLERANCE = 1e-9


@dataclass(frozen=True)
class Fault:
    kind: str
    """error, changes-state, unhashable, varies, bad-cost, differs-compiled, overestimates or bad-hook."""
    message: str
    state: Any
    actions: list[str]
    """The moves that lead from the start to `state`."""


@dataclass
class Report:
    faults: list[Fault] = field(default_factory=list)
    states: int = 0
    """How many states were examined."""
    is_complete: bool = False
    """Whether those were all the states that can be reached."""
    goals: int = 0
    """How many goals were met. With none, nothing is known of the heuristic."""


def check(
    game: Any, heuristic: Heuristic | None = None, *, states: int = 20_000, seconds: float = 10
) -> Report:
    """Examine up to `states` states for up to `seconds`. Reports the smallest case of each kind of fault."""
    require_positive("states", states)
    require_positive("seconds", seconds)
    own = ["is_over", "score"] if _is_played(game) else ["is_goal"]
    require(game, ["start", "actions", "result", *own], "The check")
    if hasattr(heuristic, "prepare"):
        heuristic = heuristic.prepare(game)  # type: ignore[union-attr]
    survey = _Survey(game, heuristic)
    with (
        strict_numpy(),
        progress.task(f"Checking {type(game).__name__}:", lambda: f"{survey.report.states:,} states"),
    ):
        survey.explore(states, seconds)
        survey.judge_heuristic()
    return survey.report


def _is_played(game: Any) -> bool:
    return hasattr(game, "is_over") and not hasattr(game, "is_goal")


class _Survey:
    def __init__(self, game: Any, heuristic: Heuristic | None) -> None:
        self.game, self.heuristic, self.report = game, heuristic, Report()
        self.states: list[Any] = [game.start(0) if starts_from_seed(game) else game.start()]
        self.routes: list[tuple[int, str]] = [(0, "")]  # each state's parent, and the action from there
        self.numbers: dict[Any, int] = {}
        self.estimates: dict[int, float] = {}
        self.goals: list[int] = []
        self.arrivals: dict[int, list[tuple[int, Any]]] = defaultdict(
            list
        )  # by state: from where, at what cost
        self.is_played = _is_played(game)
        self.compares = is_compiled(game) and (hasattr(game, "player") or not self.is_played)

    def fault(self, kind: str, node: int, message: str) -> None:
        if all(fault.kind != kind for fault in self.report.faults):
            state, actions = self.states[node], []
            while node:
                node, action = self.routes[node]
                actions.append(action)
            self.report.faults.append(Fault(kind, message, state, actions[::-1]))

    def explore(self, most_states: int, seconds: float) -> None:
        self.compare(0)  # compiling is not on the clock
        deadline, report = time.monotonic() + seconds, self.report
        while report.states < min(most_states, len(self.states)) and time.monotonic() < deadline:
            try:
                self.examine(report.states)
            except Exception as error:
                self.fault("error", report.states, describe_error(error))
            report.states += 1
        report.is_complete, report.goals = report.states == len(self.states), len(self.goals)

    def examine(self, node: int) -> None:
        if not node:
            self.number(self.states[0], 0, "")
        if self.is_played:
            self.examine_in_play(node)
        else:
            self.examine_puzzle(node)
        # A compiled call costs far more than an interpreted one, so only the nearest states get all of them.
        if node < 500 or node % 50 == 0:
            self.compare(node)

    def examine_in_play(self, node: int) -> None:
        game = self.game
        if self.call(node, "is_over()", game.is_over):
            self.goals.append(node)
            self.call(node, "score()", lambda state: game.score(state, 0))
            return
        if hasattr(game, "outcomes") and self.call(node, "player()", game.player) == CHANCE:
            self.call(node, "outcomes()", lambda state: drawn_outcome(game, state, 0.0))
        elif self.heuristic:
            self.call(node, "The heuristic", lambda state: self.heuristic(game, state, game.player(state)))
        if not (moves := self.call(node, "actions()", lambda state: moves_of(game, state))):
            raise GameError(NO_ACTIONS)
        for action in moves:
            name = name_of(game, action)
            self.number(self.call(node, f"result() of {name}", partial(_after, game, action)), node, name)

    def examine_puzzle(self, node: int) -> None:
        game = self.game
        if self.call(node, "is_goal()", game.is_goal):
            self.goals.append(node)
        if self.heuristic:
            self.estimates[node] = self.call(
                node, "The heuristic", lambda s: estimate_of(self.heuristic, game, s)
            )
        for action in self.call(node, "actions()", lambda state: list(game.actions(state))):
            name = name_of(game, action)
            child = self.call(node, f"result() of {name}", partial(_after, game, action))
            cost = self.call(node, f"cost() of {name}", lambda state: step_cost(game, state, action))  # noqa: B023
            if not (isinstance(cost, Real) and float(cost) >= 0):
                self.fault(
                    "bad-cost", node, f"cost() of {name} is {cost!r}, but must be a number, zero or more."
                )
            else:
                self.arrivals[self.number(child, node, name)].append((node, cost))
                self.check_hooks(node, child, name)

    def call(self, node: int, what: str, function: Any) -> Any:
        """Call a rule twice, on copies of a state, and note if it changes the copy or its answer."""
        state = self.states[node]
        given, answers = copy.deepcopy(state), []
        for each in given, copy.deepcopy(state):
            answers.append(function(each))
        if not _equal(copy.deepcopy(state), state):
            return answers[0]  # such a state is a fault already, and shows no change
        if not _equal(given, state):
            self.fault(
                "changes-state", node, f"{what} changes the state in place, to {given!r}. Change a copy."
            )
        elif not _equal(*answers):
            self.fault(
                "varies", node, f"{what} gave {answers[0]!r} and then {answers[1]!r}. Rules must not vary."
            )
        return answers[0]

    def number(self, state: Any, parent: int, action: str) -> int:
        """The node of a state, which is added if it is new."""
        if not _equal(state, copy.deepcopy(state)):
            advice = "Use a tuple, a named tuple or a frozen dataclass."
            self.fault(
                "unhashable",
                parent,
                f"A copy of the state is not equal to it, so no repeat is noticed. {advice}",
            )
        try:
            name = key(state)
            hash(name)
        except TypeError as error:
            advice = "Use a tuple for a list, and a frozenset for a set."
            self.fault("unhashable", parent, f"The state {state!r} cannot be stored ({error}). {advice}")
            name = repr(state)
        if name not in self.numbers:
            self.numbers[name] = len(self.numbers)
            if len(self.numbers) > 1:
                self.states.append(state)
                self.routes.append((parent, action))
        return self.numbers[name]

    def check_hooks(self, node: int, child: Any, name: str) -> None:
        game, state = self.game, self.states[node]
        if hasattr(self.heuristic, "update"):
            updated = self.heuristic.update(game, state, self.estimates[node], child)  # type: ignore[union-attr]
            if not math.isclose(
                updated, direct := estimate_of(self.heuristic, game, child), abs_tol=TOLERANCE
            ):
                self.fault(
                    "bad-hook", node, f"After {name}, update() gives {updated}, but the heuristic {direct}."
                )
        if hasattr(game, "actions_after"):
            every, offered = (
                {key(game.result(child, action)) for action in actions} | {key(state)}
                for actions in (game.actions(child), game.actions_after(child, state))
            )
            if every != offered:
                self.fault(
                    "bad-hook", node, f"After {name}, actions_after() differs in more than the way back."
                )

    def compare(self, node: int) -> None:
        try:
            if self.compares and (
                found := agreement.difference(self.game, self.heuristic, self.states[node], self.is_played)
            ):
                self.fault("differs-compiled", node, f"{found[0].upper()}{found[1:]}.")
        except CompileError as error:
            self.compares = False
            self.fault("error", node, str(error))
        except Exception as error:
            self.fault("error", node, describe_error(error))

    def judge_heuristic(self) -> None:
        """A path that was found is an upper bound on the true cost, so an estimate above it is too high."""
        costs = dict(self.costs_to_goal())
        for node in sorted(costs.keys() & self.estimates.keys(), key=lambda node: (costs[node], node)):
            estimate, cost = self.estimates[node], costs[node]
            if not estimate <= cost + TOLERANCE * max(cost, 1):
                found = "this is a goal" if node in self.goals else f"a goal can be reached for {cost}"
                message = f"The heuristic gives {estimate}, but {found}. Plans may not be the cheapest."
                self.fault("overestimates", node, message)
                return

    def costs_to_goal(self) -> Iterator[tuple[int, float]]:
        """Dijkstra's algorithm, backwards from every goal over the moves that were seen."""
        queue, settled = Frontier(), set()
        for goal in self.goals:
            queue.push(0, 0, goal)
        while queue.heap:
            cost, _, (node,) = queue.take(1)
            if node not in settled:
                settled.add(node)
                yield node, cost
                for source, step in self.arrivals[node]:
                    queue.push(cost + step, 0, source)


def _after(game: Any, action: Any, state: Any) -> Any:
    return game.result(state, action)


def _equal(first: Any, second: Any) -> bool:
    if isinstance(first, list) and isinstance(second, list):
        return len(first) == len(second) and all(map(_equal, first, second))
    return bool(key(first) == key(second)) or repr(first) == repr(second) == "nan"
