"""Plays episodes in other processes, whose modules and `random` are their own."""

import functools
import os
import signal
import threading
import time
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, suppress
from typing import Any

from ponder.arena.experiment import Field, Result, Task
from ponder.core.errors import AgentError

IDLE_SECONDS = 10  # after which a process ends


def start(work: Any, count: int) -> Any:
    """An executor, whose processes have this as their `own_work`. For `play`, it is an experiment."""
    import loky

    return loky.ProcessPoolExecutor(
        count, timeout=IDLE_SECONDS, initializer=_settle_in, initargs=[work, os.getpid()]
    )


@contextmanager
def pool(work: Any, count: int) -> Iterator[Any]:
    """Such an executor, whose processes end with the block."""
    executor = start(work, count)
    try:
        yield executor
    except BrokenExecutor:
        raise AgentError(
            "A process that was playing trials died. An agent may have crashed it, or memory ran out."
        ) from None
    finally:
        executor.shutdown(kill_workers=True)


_work: list[Any] = []  # a process's one


def own_work() -> Any:
    return _work[0]


def _settle_in(work: Any, parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    os.dup2(2, 1)  # an agent's prints must not land among the results
    os.environ["PONDER_PROGRESS"] = "0"
    _work.append(work)
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()


def _end_with(parent: int) -> None:
    """A parent that is killed cannot end its processes. On Windows, `getppid` would go on naming it."""
    import psutil

    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(1)


@functools.cache
def _field() -> Field:
    return Field(own_work())


def play(task: Task) -> list[Result]:
    return _field().play(task)
