"""Plays an experiment's tasks in other processes, whose modules and `random` are their own."""

import functools
import os
import signal
import threading
import time
from typing import Any

from ponder.arena.experiment import Experiment, Field, Result, Task

IDLE_SECONDS = 10  # after which a process ends


def start(experiment: Experiment, count: int) -> Any:
    """An executor, to which `play` can be submitted."""
    import loky

    return loky.ProcessPoolExecutor(
        count, timeout=IDLE_SECONDS, initializer=_settle_in, initargs=[experiment, os.getpid()]
    )


_experiments: list[Experiment] = []  # a process's one


def _settle_in(experiment: Experiment, parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    os.dup2(2, 1)  # an agent's prints must not land among the results
    os.environ["PONDER_PROGRESS"] = "0"
    _experiments.append(experiment)
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()


def _end_with(parent: int) -> None:
    """A parent that is killed cannot end its processes."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


@functools.cache
def _field() -> Field:
    return Field(_experiments[0])


def play(task: Task) -> list[Result]:
    return _field().play(task)
