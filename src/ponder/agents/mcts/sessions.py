"""Grows MCTS's trees on several cores, and keeps them from one call of `decide` to the next."""

import inspect
import secrets
import weakref
from concurrent.futures import Future
from functools import partial, reduce
from typing import Any, NamedTuple

from ponder.agents.decider import Findings
from ponder.agents.deciding import Session
from ponder.agents.mcts.findings import merged
from ponder.agents.mcts.mcts import MCTS, UNLIMITED
from ponder.core import workers
from ponder.core.decision import Decision
from ponder.core.errors import CompileError
from ponder.core.values import same
from ponder.native.contents import digest_of
from ponder.native.marks import is_compiled


def session_for(decider: MCTS, game: Any) -> Session:
    if is_compiled(game) and (isinstance(decider.rollout, partial) or inspect.ismethod(decider.rollout)):
        raise CompileError(
            "A partial or a bound method cannot be compiled as a rollout policy. "
            "Use a plain function or a lambda of (game, state, random)."
        )
    # Interpreted code holds the global lock, so it gains nothing from threads.
    threads = workers.cores(None if decider.threads in (0, "all") else int(decider.threads))
    threads = threads if is_compiled(game) else 1
    trees = min(decider.trees or threads, threads) if decider.quota == UNLIMITED else decider.tree_count
    if min(trees, threads) > 1:
        session: Session = _Forest(decider, game, trees, threads)
    else:
        session = _growing(decider, game, trees, (0, trees))
    session.begin(secrets.randbits(63))
    return session


def _growing(decider: MCTS, game: Any, trees: int, part: tuple[int, int]) -> Session:
    session = Session(decider, game)
    vars(session.decider).update(tree_count=trees, grown_here=part)  # the session's own copy
    return session


class _Forest(Session):
    """A session for each tree. Their findings are merged in the order in which `search` merges them."""

    def __init__(self, decider: MCTS, game: Any, trees: int, threads: int) -> None:
        super().__init__(decider, game)
        self._parts = [_growing(decider, game, trees, (tree, tree + 1)) for tree in range(trees)]
        self._threads, self._is_stopped = threads, False

    def begin(self, seed: int) -> None:
        for part in self._parts:
            part.begin(seed)

    def prepare(self, state: Any, wants_line: bool) -> None:
        for part in self._parts:
            part.prepare(state, wants_line)

    def searched(self) -> int:
        return sum(part.searched() for part in self._parts)

    def start(self, state: Any) -> Future[Findings]:
        def search(part: Session) -> Findings:
            future = part.start(state)
            if self._is_stopped:
                part.stop()
            return workers.wait(future)

        self._is_stopped = False
        return workers.start(lambda: reduce(merged, workers.in_parallel(search, self._parts, self._threads)))

    def stop(self) -> None:
        self._is_stopped = True
        for part in self._parts:
            part.stop()

    def abandon(self) -> None:
        self.stop()
        for part in self._parts:
            part.abandon()


class _LastCall(NamedTuple):
    session: Session
    state: Any
    digest: str


# By the decider's id, as equal deciders must not share trees. Kept here, they are not copied or pickled.
_last_calls: dict[int, tuple[weakref.ref[MCTS], _LastCall]] = {}


def decide_again(decider: MCTS, game: Any, state: Any) -> Decision:
    key, digest = id(decider), partial(digest_of, game, decider.heuristic, decider.rollout)
    _, last = _last_calls.pop(key, (None, None))  # so that no other thread uses it meanwhile
    if last and last.session.game is game and last.digest == digest():
        session = last.session
        if decider.seed is None and decider.seconds is None and same(last.state, state):
            session.begin(secrets.randbits(63))
    else:
        session = session_for(decider, game)
    decision = session.decide(state)
    forgetting = weakref.ref(decider, lambda _: _last_calls.pop(key, None))
    _last_calls[key] = forgetting, _LastCall(session, state, digest())  # anew: a game may keep a cache
    return decision
