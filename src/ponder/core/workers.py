"""Runs work on another thread, so that the caller is free to keep the clock and to answer Ctrl-C."""

import contextvars
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from functools import partial
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

STACK_BYTES = 2**26
TICK = 0.02  # seconds; a wait without a timeout cannot be interrupted on every system

_starting = threading.Lock()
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
    """End work that `in_parallel` began, once nobody is waiting for it."""
    if (cancelled := _cancelled.get()) and cancelled.is_set():
        raise CancelledError


def in_parallel(work: Callable[[Item], Result], items: Sequence[Item], threads: int) -> Iterator[Result]:
    """The results for `items`, in order, each as soon as it is known. Closing the iterator stops the work."""
    futures = deque(Future[Result]() for _ in items)
    waiting, cancelled = deque(zip(futures, items, strict=True)), threading.Event()

    def serve() -> None:
        _cancelled.set(cancelled)
        with suppress(IndexError):
            while not cancelled.is_set():
                future, item = waiting.popleft()
                _fulfil(future, partial(work, item))

    try:
        for _ in range(min(threads, len(items))):
            start(serve)
        while futures:
            yield wait(futures.popleft())
    finally:
        cancelled.set()
