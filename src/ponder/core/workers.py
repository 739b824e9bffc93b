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

Item = TypeVar("Item")
Result = TypeVar("Result")

STACK_BYTES, DEEPEST_RECURSION = 2**26, 12_000
TICK = 0.02  # seconds; a wait without a timeout cannot be interrupted on every system

_starting = threading.Lock()
_usual_limits: list[int] = []  # once for each search that is running
_cancelled = contextvars.ContextVar[threading.Event | None]("cancelled", default=None)


def start(work: Callable[[], Result]) -> Future[Result]:
    """Begin `work` on a thread with a deep stack, which does not keep the program alive."""
    future: Future[Result] = Future()

    with _starting:
        usual = threading.stack_size(STACK_BYTES)
        try:
            threading.Thread(
                target=contextvars.copy_context().run, args=[_fulfil, future, work], daemon=True
            ).start()
        finally:
            threading.stack_size(usual)
    return future


@contextmanager
def deep_recursion() -> Iterator[None]:
    """Let Python recurse as far as compiled code may, for as long as any search needs that."""
    with _starting:
        _usual_limits.append(_usual_limits[0] if _usual_limits else sys.getrecursionlimit())
        sys.setrecursionlimit(max(_usual_limits[0], DEEPEST_RECURSION))
    try:
        yield
    finally:
        with _starting:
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
    servers: list[Future[None]] = []

    def serve() -> None:
        _cancelled.set(cancelled)
        while (job := waiting.get()) and not cancelled.is_set():
            job()

    def submit(work: Callable[[], Result]) -> Future[Result]:
        future = Future[Result]()
        waiting.put(partial(_fulfil, future, work))
        if len(servers) < threads:
            servers.append(start(serve))
        return future

    try:
        yield submit
    finally:
        cancelled.set()
        for _ in servers:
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
    return threads or (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
