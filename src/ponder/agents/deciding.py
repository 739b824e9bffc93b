"""Runs a decider's search, compiled or not, within its time, and turns what it finds into a decision."""

import dataclasses
import itertools
import math
import time
from collections.abc import Iterable
from concurrent.futures import Future
from typing import Any

import numpy as np

from ponder.agents import agreement
from ponder.agents.decider import BOUNDS, UNKNOWN, Decider, Findings, Turn
from ponder.agents.sampling import as_state
from ponder.agents.solver import NO_NODE_LIMIT, prepared_heuristic
from ponder.agents.solving import require_hashable
from ponder.agents.treetop import NO_PARENT, UNCOUNTED
from ponder.core import progress, workers
from ponder.core.decision import Branch, Decision, Option
from ponder.core.errors import GameError
from ponder.core.game import CHANCE, require
from ponder.core.limits import Limits
from ponder.core.values import strict_numpy
from ponder.native.budget import ALLOWED, EXPANDED, Budget
from ponder.native.containers import recycle_vectors, settled_in_play
from ponder.native.kernels import Call, loaded_count
from ponder.native.marks import is_compiled
from ponder.native.workspace import Workspace

METHODS = ("actions", "result", "player", "is_over", "score")
VECTOR_TYPES = np.dtype("f8,i8,i8"), np.dtype("i8"), np.dtype("i8,i8,f8,i8,i8")  # of those in Findings


def _find(decider: Decider, game: Any, given: Any, turn: Turn) -> Findings:
    """The kernel."""
    recycle_vectors(0)
    state = settled_in_play(game, given)
    return decider.search(game, state, decider.memory(game, state), turn)


class Session:
    """A decider in one game, with its memory. One thread at a time may use it."""

    def __init__(self, decider: Decider, game: Any) -> None:
        require(game, METHODS, type(decider).__name__)
        heuristic = prepared_heuristic(decider.heuristic, game, "(game, state, player)")
        self.decider, self.game = dataclasses.replace(decider, heuristic=heuristic), game  # type: ignore[type-var]
        self.seed, self.is_first = 0, True
        self._counts: Any = np.zeros(3, np.int64) if is_compiled(game) else [0, 0, 0]
        self._memory: Any = None  # compiled, a workspace
        self._call: Call | None = None

    def begin(self, seed: int) -> None:
        """Start a new game."""
        self.seed, self.is_first = seed, True

    def decide(self, state: Any = None, *, wants_line: bool = True, seconds: float | None = None) -> Decision:
        """`seconds` cuts short even a decider that has no time limit of its own."""
        game = self.game
        if state is None:
            require(game, ["start"], type(self.decider).__name__)
            state = game.start()
        if game.is_over(state):
            return Decision(None, game.score(state, 0), True)
        if game.player(state) == CHANCE:
            raise GameError(
                "Chance is to move in this state, so there is nothing to decide. Draw its outcome first."
            )
        started, kernels = time.perf_counter(), loaded_count()
        self.prepare(state, wants_line)
        if loaded_count() != kernels:  # the clock leaves compiling out
            started = time.perf_counter()
        allowed = (self.decider.seconds or math.inf) if seconds is None else seconds
        findings = self.search(state, wants_line, started + allowed)
        actions = list(game.actions(state))
        options = zip(actions, findings.options, strict=True)
        return Decision(
            action=actions[findings.choice],
            value=findings.value + 0,
            exact=bool(findings.is_exact),
            line=_follow(game, state, findings.line),
            options=[
                Option(action, value + 0, BOUNDS[bound], visits) for action, (value, bound, visits) in options
            ],
            depth=findings.depth,
            nodes=findings.nodes,
            seconds=time.perf_counter() - started,
            tree=_branches(game, state, actions, findings),
        )

    def prepare(self, state: Any, wants_line: bool) -> None:
        """Check the game, and compile it."""
        decider, game = self.decider, self.game
        if self._memory is None:
            require_hashable(state)
            decider.check(game, state)
            decider = self.decider = decider.fitted(game, state)
        self._turn = Turn(Budget(self._counts), self.seed, self.is_first, wants_line)
        if not is_compiled(game):
            self._memory = self._memory or [decider.memory(game, state)]
        elif not (self._call and self._call.rebind(2, as_state(game, state), self._turn)):
            self._call, self.is_first = None, True  # the memory will be new, and compiling may be cancelled
            self._turn = self._turn._replace(is_first=True)
            call = Call(_find, decider, game, as_state(game, state), self._turn)
            if not call.is_loaded():
                title = f"{type(game).__name__} with {type(decider).__name__}"
                verify = lambda: agreement.require(game, decider.heuristic, state, in_play=True)  # noqa: E731
                workers.wait(workers.start(lambda: call.load(title, verify)))
            self._call, self._memory = call, Workspace(Limits().allows_memory).open()

    def search(self, state: Any, wants_line: bool, deadline: float) -> Findings:
        """Search on another thread, while this one keeps the clock."""
        title = f"Thinking about {type(self.game).__name__}:"
        with progress.task(title, lambda: f"{self.searched():,} positions"):
            try:
                future = self.start(state)
                wait_until(deadline, [future])
                self.stop()
                return workers.wait(future)
            except BaseException as error:
                self.abandon()
                if isinstance(error, MemoryError):
                    raise GameError(
                        "The search ran out of memory. Give it a depth, or a time limit."
                    ) from None
                raise

    def searched(self) -> int:
        return int(self._counts[EXPANDED])

    def start(self, state: Any) -> Future[Findings]:
        """Call it after `prepare`."""
        self._counts[:] = 0, 0, NO_NODE_LIMIT
        self.is_first = False
        return workers.start(self._run_compiled if self._call else lambda: self._run_interpreted(state))

    def stop(self) -> None:
        self._counts[ALLOWED] = -1

    def abandon(self) -> None:
        """After an error or Ctrl-C: the search may still be running, so nothing of it is used again."""
        self.stop()
        if isinstance(self._memory, Workspace):
            self._memory.stop()
        self._counts, self._memory, self._call, self.is_first = self._counts.copy(), None, None, True

    def _run_compiled(self) -> Findings:
        call, workspace = self._call, self._memory
        assert call
        *numbers, options, line, tree = call.run(workspace)
        return Findings(*numbers, *map(workspace.read, (options, line, tree), VECTOR_TYPES))

    def _run_interpreted(self, state: Any) -> Findings:
        with strict_numpy(), workers.deep_recursion():
            return self.decider.search(self.game, state, self._memory[0], self._turn)


def wait_until(deadline: float, futures: Iterable[Future[Any]]) -> None:
    """Until all are done, or time is up."""
    for future in futures:
        while (left := deadline - time.perf_counter()) > 0 and not workers.is_done(
            future, min(left, workers.TICK)
        ):
            workers.raise_if_cancelled()


def _branches(game: Any, root: Any, actions: list[Any], findings: Findings) -> list[Branch]:
    """Nest the rows of the findings' tree, in which parents come first, and give each its action."""
    top: list[Branch] = []
    made: list[tuple[Branch, Any]] = []  # each with the state before it
    opened = {NO_PARENT: (root, [(action, None) for action in actions], top)}
    for parent, move, value, bound, visits in findings.tree:
        if parent not in opened:
            above, before = made[parent]
            state = game.result(before, above.action)
            opened[parent] = state, _moves(game, state), above.children
        state, moves, siblings = opened[parent]
        if parent == NO_PARENT:  # these may have been pooled from several trees since
            value, bound, visits = findings.options[move]
        action, probability = moves[move]
        worth, count = None if bound == UNKNOWN else value + 0, None if visits == UNCOUNTED else visits
        siblings.append(Branch(action, worth, BOUNDS[bound], count, probability, []))
        made.append((siblings[-1], state))
    return top


def _moves(game: Any, state: Any) -> list[tuple[Any, Any]]:
    if game.player(state) == CHANCE:
        return [(outcome, float(chance)) for outcome, chance in game.outcomes(state) if chance > 0]
    return [(action, None) for action in game.actions(state)]


def _follow(game: Any, state: Any, choices: Iterable[int]) -> list[Any]:
    actions = []
    for choice in choices:
        actions.append(next(itertools.islice(game.actions(state), choice, None)))
        state = game.result(state, actions[-1])
    return actions
