"""Threads with deep stacks, which do not keep the program alive."""

import os
import threading
from collections.abc import Callable
from functools import partial
from queue import Empty, SimpleQueue

Job = Callable[[], None]

STACK_BYTES = 2**26
LINGER = 0.05  # seconds that a thread waits for another job

_starting = threading.Lock()
_idle: list[SimpleQueue[Job]] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)


def run_on_new(job: Job) -> None:
    with _starting:
        usual = threading.stack_size(STACK_BYTES)
        try:
            threading.Thread(target=job, daemon=True).start()
        finally:
            threading.stack_size(usual)


def run_on_any(job: Job) -> None:
    """A new thread costs more than a small search, so one that has just finished is used again."""
    try:
        inbox = _idle.pop()
    except IndexError:
        inbox = SimpleQueue()
        inbox.put(job)
        run_on_new(partial(_serve, inbox))
    else:
        inbox.put(job)


def _serve(inbox: SimpleQueue[Job]) -> None:
    while job := _next_job(inbox):
        job()
        del job  # it may hold a search's memory
        _idle.append(inbox)


def _next_job(inbox: SimpleQueue[Job]) -> Job | None:
    try:
        return inbox.get(timeout=LINGER)
    except Empty:
        try:
            _idle.remove(inbox)
        except ValueError:  # it was chosen at the last moment, so a job is on its way
            return inbox.get()
        return None
