"""Runs work on another thread, so that the caller is free to keep the clock and to answer Ctrl-C."""

import contextvars
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

Result = TypeVar("Result")

STACK_BYTES = 2**26
TICK = 0.02  # seconds; a wait without a timeout cannot be interrupted on every system

_starting = threading.Lock()


def start(work: Callable[[], Result]) -> Future[Result]:
    """Begin `work` on a thread with a deep stack, which does not keep the program alive."""
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    with _starting:
        usual = threading.stack_size(STACK_BYTES)
        try:
            threading.Thread(target=contextvars.copy_context().run, args=[run], daemon=True).start()
        finally:
            threading.stack_size(usual)
    return future


def is_done(future: Future[Result], patience: float = TICK) -> bool:
    try:
        future.exception(max(patience, 0))
    except TimeoutError:
        return False
    return True


def wait(future: Future[Result]) -> Result:
    while not is_done(future):
        pass
    return future.result()
