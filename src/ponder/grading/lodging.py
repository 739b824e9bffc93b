"""One submission's stay: its folder, its process, which is started again after a crash, and its allowance."""

import ast
import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path
from typing import IO, Any

from ponder.arena.agent_classes import Brief
from ponder.arena.user_agents import Answers, Named
from ponder.core.errors import IllegalActionError
from ponder.core.faults import ERROR, INVALID, Fault
from ponder.grading import guest, sandboxes
from ponder.grading.assignment import Allowance
from ponder.grading.channel import Channel
from ponder.grading.confinement import Terms

LOAD_SECONDS, REVIEW_SECONDS = 10.0, 0.05
MOST_SCRATCH_BYTES, MOST_SCRATCH_FILES, LONGEST_ANSWER = 2**26, 2000, 10_000


@contextmanager
def scratch_folder() -> Iterator[Path]:
    home = Path(tempfile.mkdtemp(prefix="ponder-")).resolve()
    try:
        yield home
    finally:
        if sandboxes.IS_WINDOWS:
            shutil.rmtree(home, ignore_errors=True)
        else:  # Python's own removal fails on folders that are very deep
            subprocess.run(["rm", "-rf", str(home)], stderr=subprocess.DEVNULL)


def terms_of(sandbox: str, user: int | None, megabytes: int) -> Terms:
    return Terms(megabytes, user, sandboxes.visible(), sandbox == sandboxes.TRUST)


class Lodging:
    def __init__(
        self,
        sandbox: str,
        user: int | None,
        home: Path,
        file: Path,
        log: IO[bytes],
        brief: Brief,
        allowance: Allowance,
    ) -> None:
        if user is not None:
            for each in [home, *home.rglob("*")]:
                os.chown(each, user, user, follow_symlinks=False)
        terms = terms_of(sandbox, user, allowance.megabytes)
        self._start = partial(Channel, sandbox, terms, home, file.parent, log)
        self._home, self._load_order, self.allowance = home, ("load", brief, file.name), allowance
        self._own_size = _size_of(home)
        self._channel: Channel | None = None
        self._earlier = self._episode_began = self._next_review = self._load_seconds = 0.0
        self._is_new_episode, self._wants_game = True, False
        self.failed_loads, self._introduced = 0, set[type]()

    def seconds(self) -> float:
        return self._earlier + (self._channel.clock.read() if self._channel else 0)

    def channel(self) -> Channel:
        """With the submission loaded."""
        if self._channel and self._channel.is_open:
            return self._channel
        self._earlier, self._channel = self.seconds(), None
        self._channel = channel = self._start()
        self._introduced.clear()
        self._episode_began, self.failed_loads = self.seconds(), self.failed_loads + 1
        try:
            self._wants_game = self._data(channel.request(self._load_order, LOAD_SECONDS)) is True
        except Fault as fault:
            channel.close()
            raise Fault(
                fault.outcome, f"The file could not be loaded. {fault.message}", fault.trace
            ) from None
        self._load_seconds, self.failed_loads = self.seconds() - self._episode_began, 0
        channel.while_waiting = self.review  # type: ignore[method-assign]
        return channel

    def next_episode(self) -> None:
        self.channel()
        self._episode_began, self._is_new_episode = self.seconds(), True

    def begin(self, seat: int, seed: int, game: Any) -> None:
        order = "begin", seat, seed, game if self._wants_game else None, self._is_new_episode
        self._is_new_episode = False
        self._introduce(order[3])
        # An agent that has changed its modules is loaded again first.
        self.channel().request(order, self.allowance.move_seconds + 2 * self._load_seconds)

    def act(self, seat: int, percept: Any) -> Any:
        channel = self._channel
        assert channel
        if type(percept) not in self._introduced:
            self._introduce(percept)
        reply = channel.request(("act", seat, percept), self.allowance.move_seconds)
        self.review()
        try:
            return _answer(reply) if len(reply) <= LONGEST_ANSWER else Named(("(a very long answer)",))
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            raise channel.garbled() from None

    def _introduce(self, thing: Any) -> None:
        """The first of a kind may need NumPy or a world imported, which must not count as a move's time."""
        if type(thing) not in self._introduced:
            self.channel().request(("receive", thing), LOAD_SECONDS)
            self._introduced.add(type(thing))

    def ask(self, function: Callable[..., Any], *arguments: Any) -> Any:
        self.next_episode()
        self.review()
        return self._data(self.channel().request(("ask", function, arguments), self.allowance.move_seconds))

    def _data(self, reply: bytes) -> Any:
        assert self._channel
        try:
            return json.loads(reply.removeprefix(guest.DATA.encode()))
        except (ValueError, RecursionError):
            raise self._channel.garbled() from None

    def review(self) -> None:
        """Keeps the limits that are longer than a move."""
        if (now := time.monotonic()) < self._next_review or not self._channel:
            return
        self._next_review, allowance = now + REVIEW_SECONDS, self.allowance
        if self.is_spent():
            raise self._channel.interrupted(f"The submission used up its {allowance.submission_seconds:g} s.")
        if self.seconds() - self._episode_began > allowance.episode_seconds:
            raise self._channel.interrupted(f"The episode took over {allowance.episode_seconds:g} s.")
        (files, size), (own_files, own_size) = _size_of(self._home), self._own_size
        if files > own_files + MOST_SCRATCH_FILES or size > own_size + MOST_SCRATCH_BYTES:
            self._next_review = 0
            self._channel.close()
            raise Fault(
                ERROR, f"The agent wrote over {MOST_SCRATCH_BYTES >> 20} MB or {MOST_SCRATCH_FILES:,} files."
            )
        self._next_review += 20 * (time.monotonic() - now)  # many files are counted less often

    def is_spent(self) -> bool:
        return self.seconds() > self.allowance.submission_seconds

    def close(self) -> None:
        if self._channel:
            self._channel.close()


class RemotePlayer:
    """A submission as a player. Its process is sent what any user's agent is handed, and no more."""

    def __init__(self, lodging: Lodging, seat: int) -> None:
        self._lodging, self._seat, self._answers = lodging, seat, Answers()

    def begin(self, game: Any, state: Any, seed: int) -> None:
        self._percept = getattr(game, "percept", None)
        self._lodging.begin(self._seat, seed, None if self._percept else game)

    def choose(self, game: Any, state: Any) -> Any:
        answer = self._lodging.act(self._seat, self._percept(state) if self._percept else state)
        try:
            return self._answers.meaning(game, state, answer)
        except IllegalActionError as error:
            message = str(error)
            if self._percept and not isinstance(game.actions(state), tuple):  # they may tell what is hidden
                message = message.partition(" Legal here:")[0]
            raise Fault(INVALID, message[0].upper() + message[1:]) from None


@lru_cache(maxsize=4096)
def _answer(reply: bytes) -> Any:
    """A reply is read as data, and never run or unpickled."""
    kind, text = chr(reply[0]), reply[1:].decode()
    if kind == guest.NAMES:
        return Named(tuple(map(str, json.loads(text))))
    if kind != guest.LITERAL:
        raise ValueError
    return ast.literal_eval(text)


def _size_of(home: Path) -> tuple[int, int]:
    """Files and bytes. A folder that cannot be read counts as too many files."""
    files, size, waiting = 0, 0, [str(home)]
    while waiting and files < 10 * MOST_SCRATCH_FILES:
        try:
            with os.scandir(waiting.pop()) as entries:
                for each in entries:
                    files, size = files + 1, size + each.stat(follow_symlinks=False).st_size
                    waiting += [each.path] * each.is_dir(follow_symlinks=False)
        except FileNotFoundError:
            continue
        except OSError:
            return 10 * MOST_SCRATCH_FILES, size
    return files, size
