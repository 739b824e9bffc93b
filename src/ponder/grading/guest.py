"""The process in which a student's code runs. It imports little, so that it starts quickly.

It reads pickled orders, each a method of `Guest` with its arguments, and answers each with one line of text.
"""

import enum
import faulthandler
import functools
import importlib.machinery
import io
import json
import os
import pickle
import re
import signal
import site
import sys
import time
import traceback
from collections import namedtuple
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ponder.arena.agent_classes import AgentClass, Brief
from ponder.arena.agent_files import AgentFile, seed_numpy
from ponder.core.errors import IllegalActionError, PonderError
from ponder.core.game import name_of
from ponder.grading.confinement import Terms, confine

MOST_OUTPUT, MOST_TEXT, MOST_FRAMES = 16_000, 2000, 12
DONE, LITERAL, NAMES, DATA, FAILED = ".", "=", "~", ":", "!"  # what a reply starts with
SECONDS_OF_CHECKING = 0.001  # for each episode, on average
# The rest of Ponder's agents are built on these.
WITHHELD = re.compile(r"ponder(\.\w+)*\.(agents|bots|inference|optimal|guidance)$")


class Guest:
    def __init__(self) -> None:
        self._agents: dict[int, Callable[[Any], Any]] = {}
        self._game: Any = None
        self._episodes, self._checking_debt = 0, 0.0

    def confine(self, terms: Terms, folder: str) -> str:
        confine(terms)
        os.chdir(folder)
        os.dup2(1, 2)  # until now, it told of a failure to start
        return DONE

    def try_reading(self, paths: Sequence[str]) -> str:
        for path in paths:
            with suppress(OSError):
                os.close(os.open(path, os.O_RDONLY | os.O_NONBLOCK))
                return DATA + json.dumps(path)
        return DATA + "null"

    def load(self, brief: Brief, file: str) -> str:
        self._class = AgentClass(brief, Path(file), "", {})
        assert isinstance(self._class.source, AgentFile)
        self._file, self._active = self._class.source, self._class.source.active()
        self._active.__enter__()  # for good
        self._class.prepare()
        return DATA + json.dumps(self._class.wants_game)

    def receive(self, thing: Any) -> str:
        """Unpickling it has imported its modules."""
        return DONE

    def begin(self, seat: int, seed: int, game: Any, is_first: bool) -> str:
        if is_first:
            self._forget_last_episode()
        self._game, self._agents[seat] = game, self._class.build(game, seed).act
        return DONE

    def _forget_last_episode(self) -> None:
        """Load the modules again if they were changed. Huge ones are looked at less often."""
        self._episodes, self._checking_debt = self._episodes + 1, self._checking_debt - SECONDS_OF_CHECKING
        is_thorough = self._episodes.bit_count() == 1
        if is_thorough or self._checking_debt <= 0 or self._file.keeps_state:
            started = time.process_time()
            if is_thorough or not self._file.seems_unchanged():
                self._file.is_unchanged_after(1)
            self._checking_debt = time.process_time() - started
        self._class.prepare()

    def act(self, seat: int, percept: Any) -> str:
        answer = self._agents[seat](percept)
        if type(answer) in (int, str):
            return LITERAL + ascii(answer)
        with suppress(TypeError):
            return LITERAL + ascii(_literal(answer))
        names = [repr(answer).partition(" at 0x")[0]]
        if isinstance(answer, enum.Enum):
            names += [answer.name, str(answer), *[answer.value] * isinstance(answer.value, str)]
        with suppress(Exception):
            names.append(name_of(self._game, answer))
        return NAMES + json.dumps([each[:MOST_TEXT] for each in names])

    def ask(self, function: Callable[..., Any], arguments: Sequence[Any]) -> str:
        return DATA + json.dumps(function(self._file.module, *arguments))


def _literal(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return (tuple if isinstance(value, tuple) else list)(map(_literal, value))
    if type(value).__module__ == "numpy":
        return _literal(value.tolist())
    if type(value) not in (int, str, bool, float, type(None)):
        raise TypeError
    return value


def _failure(error: BaseException, folder: str) -> str:
    """With only the student's own lines of the traceback."""
    cause = error.__cause__ if isinstance(error, PonderError) and error.__cause__ else error
    told = traceback.TracebackException.from_exception(cause)
    own = [each for each in told.stack if each.filename.startswith(folder)][-MOST_FRAMES:]
    what = str(cause) if isinstance(cause, PonderError) else [*told.format_exception_only()][-1].strip()
    place = [*told.format_exception_only()][:-1] if isinstance(cause, SyntaxError) else []
    trace = "".join([*traceback.StackSummary.from_list(own).format(), *place])
    kind = next(
        (
            each
            for each in (IllegalActionError, MemoryError, SystemExit, EOFError, PermissionError)
            if isinstance(cause, each)
        ),
        Exception,
    )
    texts = what[:MOST_TEXT], trace[-2 * MOST_TEXT :].rstrip()
    return FAILED + json.dumps([kind.__name__, *(each.replace(folder, "") for each in texts)])


@functools.cache
def percept_class(name: str, fields: tuple[str, ...]) -> type:
    """Stands in for a world's own, whose module would take long to import."""
    return namedtuple(name, fields)


class _Output(io.TextIOBase):
    """Keeps the start of what is printed, and drops the rest at no cost."""

    encoding = "utf-8"

    def __init__(self, log: int) -> None:
        self._log, self._room, self.buffer = log, MOST_OUTPUT + 1 - os.fstat(log).st_size, self

    def write(self, text: str | bytes) -> int:
        if self._room > 0:
            kept = text[: self._room]
            with suppress(OSError):  # a full disk is no fault of the agent's
                self._room -= os.write(
                    self._log, kept.encode(errors="replace") if isinstance(kept, str) else kept
                )
        return len(text)

    def fileno(self) -> int:
        return 1

    def reconfigure(self, **options: Any) -> None:
        pass


class _SeedingNumpy:
    """Seeds `numpy.random` as it is imported, as it would have been at the episode's start."""

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        spec: Any = name == "numpy.random" and importlib.machinery.PathFinder.find_spec(name, path)
        if spec:
            run = spec.loader.exec_module
            spec.loader.exec_module = lambda module: _then_seed(run, module)
        return spec or None


def _then_seed(run: Callable[[Any], None], module: Any) -> None:
    run(module)
    seed_numpy()


class _WithholdingAgents:
    """Refuses to import Ponder's own agents, which a student could else hand in. Its games stay open."""

    is_on = False

    def find_spec(self, name: str, path: Any, target: Any = None) -> None:
        if self.is_on and WITHHELD.match(name):
            raise ImportError("A graded agent cannot import Ponder's own agents.")


def main(replies: int, incoming: int, log: int, traces: int, folder: str) -> None:
    site.setquit()
    sys.stdout = sys.stderr = _Output(log)
    sys.meta_path[:0] = [_SeedingNumpy(), withholding := _WithholdingAgents()]
    faulthandler.enable(traces)
    if hasattr(signal, "SIGUSR1"):
        faulthandler.register(signal.SIGUSR1, traces)
    guest, orders = Guest(), open(incoming, "rb")  # noqa: SIM115
    read = pickle.Unpickler(orders).load
    while True:
        withholding.is_on = False  # the instructor's game may need any of them
        order = read()
        withholding.is_on = True
        if order is None:  # the sender has begun anew, to free its memory
            read = pickle.Unpickler(orders).load
            continue
        try:
            reply = getattr(guest, order[0])(*order[1:])
        except BaseException as error:
            if isinstance(error, MemoryError):
                guest._agents.clear()
                traceback.clear_frames(error.__traceback__)
            reply = _failure(error, folder + os.sep)
        os.write(replies, f"{reply}\n".encode())
