"""Runs work on another thread, so that the caller is free to keep the clock and to answer Ctrl-C."""

import contextvars
import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from functools import partial
from queue import SimpleQueue
from typing import TypeVar

from ponder.core.errors import InputError
from ponder.core.threads import run_on_any, run_on_new

Item = TypeVar("Item")
Result = TypeVar("Result")

DEEPEST_RECURSION = 12_000
MOST_THREADS_A_CORE = 8  # each may become a process, so thousands would use up the memory
TICK = 0.02  # seconds; a wait without a timeout cannot be interrupted on every system

_changing_limit = threading.Lock()
_usual_limits: list[int] = []  # once for each search that is running
_cancelled = contextvars.ContextVar[threading.Event | None]("cancelled", default=None)


def start(work: Callable[[], Result]) -> Future[Result]:
    """Begin `work` on a thread with a deep stack, which does not keep the program alive."""
    future: Future[Result] = Future()
    run_on_any(partial(contextvars.copy_context().run, _fulfil, future, work))
    return future


@contextmanager
def deep_recursion() -> Iterator[None]:
    """Let Python recurse as far as compiled code may, for as long as any search needs that."""
    with _changing_limit:
        _usual_limits.append(_usual_limits[0] if _usual_limits else sys.getrecursionlimit())
        sys.setrecursionlimit(max(_usual_limits[0], DEEPEST_RECURSION))
    try:
        yield
    finally:
        with _changing_limit:
            usual = _usual_limits.pop()
            if not _usual_limits:
                sys.setrecursionlimit(usual)


def _fulfil(future: Future[Result], work: Callable[[], Result]) -> None:
    try:
        future.set_result(work())
    except BaseException as error:
        future.set_exception(error)


def is_done(future: Future[Result], patience: float = TICK) -> bool:
    try:
        future.exception(max(patience, 0))
    except TimeoutError:
        return False
    return True


def wait(future: Future[Result]) -> Result:
    while not is_done(future):
        raise_if_cancelled()
    return future.result()


def raise_if_cancelled() -> None:
    """End work that a `pool` began, once nobody is waiting for it."""
    if (cancelled := _cancelled.get()) and cancelled.is_set():
        raise CancelledError


@contextmanager
def pool(threads: int) -> Iterator[Callable[[Callable[[], Result]], Future[Result]]]:
    """Gives a function that queues work for at most `threads` threads. Leaving the block stops the work."""
    waiting, cancelled = SimpleQueue[Callable[[], None] | None](), threading.Event()
    servers = 0

    def serve() -> None:
        _cancelled.set(cancelled)
        while (job := waiting.get()) and not cancelled.is_set():
            job()

    def submit(work: Callable[[], Result]) -> Future[Result]:
        nonlocal servers
        future = Future[Result]()
        waiting.put(partial(_fulfil, future, work))
        if servers < threads:
            servers += 1
            run_on_new(partial(contextvars.copy_context().run, serve))  # so its thread-locals end with it
        return future

    try:
        yield submit
    finally:
        cancelled.set()
        for _ in range(servers):
            waiting.put(None)


def in_parallel(work: Callable[[Item], Result], items: Sequence[Item], threads: int) -> Iterator[Result]:
    """The results for `items`, in order, each as soon as it is known. Closing the iterator stops the work."""
    with pool(threads) as submit:
        futures: deque[Future[Result]] = deque(submit(partial(work, item)) for item in items)
        while futures:
            yield wait(futures.popleft())


def cores(threads: int | None) -> int:
    """How many cores to use: those asked for, or else all."""
    if threads is not None and threads < 1:
        raise InputError(f"The number of threads must be 1 or more, not {threads}.")
    present = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(threads or present, MOST_THREADS_A_CORE * present)
