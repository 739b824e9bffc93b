"""Runs a solver's search, compiled or not, within its limits, and turns what it finds into a plan."""

import gc
import itertools
import math
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np

from ponder.agents import agreement
from ponder.agents.sampling import as_state
from ponder.agents.search import (
    LIMIT,
    SOLVED,
    cheapest_step,
    estimate_of,
    step_cost,
)
from ponder.agents.solver import NO_NODE_LIMIT, Solver
from ponder.core import progress, workers
from ponder.core.errors import CompileError, GameError
from ponder.core.game import CALLED_BY_AGENTS, require
from ponder.core.limits import OUT_OF_MEMORY, Limits, resident_memory
from ponder.core.plan import Plan
from ponder.core.values import key, strict_numpy
from ponder.native.budget import ALLOWED, EXPANDED, GENERATED, Budget
from ponder.native.containers import settled, vector
from ponder.native.kernels import Call
from ponder.native.marks import is_compiled
from ponder.native.workspace import StoppedError, Workspace

GRACE = 0.2  # seconds that a search gets to notice that it should stop
Found = tuple[int, bool, list[int]]  # the status; whether it is optimal; each action's position in `actions`


def solve(solver: Solver, game: Any, state: Any, limits: Limits) -> Plan[Any, Any]:
    require(game, ["start"] * (state is None) + ["actions", "result", "is_goal"], type(solver).__name__)
    if hasattr(game, "cost") and not callable(game.cost):
        raise GameError(f"{type(game).__name__}.cost must be a method of (state, action). Rename that field.")
    start = game.start() if state is None else state
    require_hashable(start)
    return _plan(solver, game, start, limits).with_origin((game, start))


def _plan(solver: Solver, game: Any, start: Any, limits: Limits) -> Plan[Any, Any]:
    if hasattr(game, "can_reach_goal") and not game.can_reach_goal(start):
        return Plan("unsolvable", message="The game can tell that no goal can be reached.")
    kind = _CompiledSearch if is_compiled(game) else _InterpretedSearch
    search = kind(solver.prepared(game), game, start, limits)

    started = time.perf_counter()
    status, optimal, choices = _supervise(search, f"Solving {type(game).__name__}")
    work = {"expanded": int(search.counts[EXPANDED]), "generated": int(search.counts[GENERATED])}
    effort: Plan[Any, Any] = Plan("limit", seconds=time.perf_counter() - started, **work)  # type: ignore[arg-type]
    if status == SOLVED:
        with strict_numpy():
            actions, states, cost = _replay(game, start, choices)
        return replace(
            effort, status="solved", actions=actions, states=states, cost=cost, optimal=bool(optimal)
        )
    if status != LIMIT:
        return replace(effort, status="unsolvable", message="No state that can be reached is a goal.")
    reason = OUT_OF_MEMORY if search.is_out_of_memory else limits.reached(effort.seconds, effort.expanded)
    return replace(effort, message=reason or "The search ran out of states to try, which proves nothing.")


def _find_choices(solver: Solver, game: Any, first: Any, budget: Budget) -> Found:
    """The kernel: search, and name the plan by numbers, which Python can follow whatever the actions are."""
    status, path, optimal = solver.search(game, settled(game, first), budget)
    choices = vector(0)
    for at in range(len(path) - 1, 0, -1):
        choices.append(cheapest_step(game, path[at], path[at - 1])[0])
    return status, optimal, choices


class _Search:
    def __init__(self, solver: Solver, game: Any, start: Any, limits: Limits) -> None:
        self.solver, self.game, self.start, self.limits = solver, game, start, limits
        self.counts: Any = [0, 0, int(min(NO_NODE_LIMIT, math.inf if limits.nodes is None else limits.nodes))]
        self.is_out_of_memory = False

    def run(self) -> Found:
        raise NotImplementedError

    def watch_memory(self) -> None:
        """Called now and then while the search runs."""

    def stop(self) -> None:
        self.counts[ALLOWED] = -1

    def interrupt(self) -> None:
        self.stop()


class _InterpretedSearch(_Search):
    baseline: int | None = None

    def run(self) -> Found:
        with strict_numpy(), _without_collector():
            solver, game = _with_python_numbers(self.solver, self.game, self.start)
            before = key(self.start)
            found = _find_choices(solver, game, self.start, Budget(self.counts))
        if key(self.start) != before:
            raise GameError(
                "The game changed a state's array in place. Change a copy, as ponder.replace does."
            )
        return found

    def watch_memory(self) -> None:
        self.baseline = self.baseline or resident_memory()
        taken = resident_memory() - self.baseline
        if not self.limits.allows_memory(taken, taken // 4):  # a dict grows in leaps
            self.is_out_of_memory = True
            self.stop()

    def interrupt(self) -> None:
        # Freeing millions of states holds Python's global lock, so let the caller answer Ctrl-C first.
        timer = threading.Timer(GRACE, super().interrupt)
        timer.daemon = True
        timer.start()


def _with_python_numbers(solver: Solver, game: Any, start: Any) -> tuple[Solver, Any]:
    """Convert costs and estimates that come from NumPy, whose small types cannot hold a path's sum."""
    heuristic = getattr(solver, "heuristic", None)
    samples = [game.cost(start, action) for action in game.actions(start)] if hasattr(game, "cost") else []
    if not any(isinstance(each, np.generic) for each in [*samples, heuristic and heuristic(game, start)]):
        return solver, game
    methods = {name: getattr(game, name) for name in CALLED_BY_AGENTS if hasattr(game, name)}
    if hasattr(game, "cost"):
        methods["cost"] = partial(step_cost, game)
    if heuristic is not None:
        solver = replace(solver, heuristic=lambda _, state: estimate_of(heuristic, game, state))  # type: ignore[type-var]
    return solver, SimpleNamespace(**methods)


class _CompiledSearch(_Search):
    def __init__(self, solver: Solver, game: Any, start: Any, limits: Limits) -> None:
        super().__init__(solver, game, start, limits)
        self.counts = np.array(self.counts, np.int64)
        self.workspace = Workspace(limits.allows_memory)
        self.call = Call(_find_choices, solver, game, as_state(game, start), Budget(self.counts))
        if not self.call.is_loaded():
            title = f"{type(game).__name__} with {type(solver).__name__}"
            heuristic = getattr(solver, "heuristic", None)
            workers.wait(
                workers.start(
                    lambda: self.call.load(title, lambda: agreement.require(game, heuristic, start))
                )
            )

    def run(self) -> Found:
        with self.workspace:
            status, optimal, choices = self.call.run(self.workspace)
            return status, optimal, self.workspace.read(choices, np.int64)

    def stop(self) -> None:
        super().stop()
        self.workspace.stop()


def _supervise(search: _Search, title: str) -> Found:
    """Run the search on another thread, while this one keeps the clock."""
    seconds = search.limits.seconds
    deadline = time.perf_counter() + (math.inf if seconds is None else seconds)

    def run() -> Found:
        try:
            return search.run()
        except MemoryError:
            search.is_out_of_memory = True
        except StoppedError:
            pass
        return LIMIT, False, []

    with progress.task(f"{title}:", lambda: f"{search.counts[EXPANDED]:,} states expanded"):
        try:
            future = workers.start(run)
            while not workers.is_done(future, min(workers.TICK, deadline - time.perf_counter())):
                search.watch_memory()
                workers.raise_if_cancelled()
                if time.perf_counter() >= deadline:
                    search.stop()
                    return future.result() if workers.is_done(future, GRACE) else (LIMIT, False, [])
        except BaseException:
            search.interrupt()
            raise
    return future.result()


def _replay(game: Any, start: Any, choices: Iterable[int]) -> tuple[list[Any], list[Any], float]:
    """Play the plan by the rules as Python runs them, so that no wrong plan is ever returned."""
    actions, states, cost = [], [start], 0
    try:
        for choice in choices:
            actions.append(next(itertools.islice(game.actions(states[-1]), choice, None)))
            cost += step_cost(game, states[-1], actions[-1])  # type: ignore[assignment]
            states.append(game.result(states[-1], actions[-1]))
        if game.is_goal(states[-1]):
            return actions, states, cost
    except StopIteration:
        pass
    error = CompileError if is_compiled(game) else GameError
    raise error(
        f"The plan that was found for {type(game).__name__} fails when it is played again. Its rules must "
        "give the same answers every time, and must not change a state in place: `ponder check` tests that."
    )


def require_hashable(state: Any) -> None:
    try:
        hash(key(state))
    except TypeError as error:
        raise GameError(
            f"A state must be hashable, but {state!r} is not ({error}). Use a tuple for a list, "
            "and a frozenset for a set."
        ) from None


@contextmanager
def _without_collector() -> Iterator[None]:
    """Python's cycle collector would walk the whole tree again and again, and cannot be interrupted."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
