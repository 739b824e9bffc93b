"""Tells people about long work, on standard error. Quick work says nothing."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

TERMINAL_DELAY = 0.4
LOG_DELAY, LOG_INTERVAL = 1.0, 10.0
REFRESH = 0.1

_tasks: dict[object, tuple[float, Callable[[], str], bool]] = {}
_lock = threading.RLock()
_drawer: threading.Thread | None = None
_line_is_shown = False
_listener = ContextVar[list[Callable[[], str]] | None]("listener", default=None)


def divert(tasks: list[Callable[[], str]]) -> None:
    """From now on, this thread and those that it starts print nothing, and keep their tasks in this list."""
    _listener.set(tasks)


@contextmanager
def task(title: str, detail: Callable[[], str] = str, *, at_once: bool = False) -> Iterator[None]:
    """Show `title`, and what `detail` says from time to time. `PONDER_PROGRESS=0` silences it."""
    global _drawer
    token = object()

    def describe() -> str:
        return f"{title} {detail()}".strip()

    if (listener := _listener.get()) is not None:
        listener.append(describe)
        try:
            yield
        finally:
            listener.remove(describe)
        return
    with _lock:
        _tasks[token] = time.monotonic(), describe, at_once
        if not (_drawer and _drawer.is_alive()) and os.environ.get("PONDER_PROGRESS") != "0":
            _drawer = threading.Thread(target=_draw, name="ponder-progress", daemon=True)
            _drawer.start()
    try:
        yield
    finally:
        with paused():
            del _tasks[token]


@contextmanager
def paused() -> Iterator[None]:
    """Take the progress line away, so that something else can be printed."""
    global _line_is_shown
    with _lock:
        if _line_is_shown:
            _write("\r\x1b[K")
            _line_is_shown = False
        yield


def _draw() -> None:
    global _drawer, _line_is_shown
    logged: dict[object, float] = {}
    while True:
        time.sleep(REFRESH)
        with _lock:
            if not _tasks:
                _drawer = None
                return
            token, (started, describe, at_once) = next(reversed(_tasks.items()))
            elapsed = time.monotonic() - started
            line = describe() + f" ({elapsed:.0f} s)" * (elapsed >= 1)
            if sys.stderr and sys.stderr.isatty():
                if at_once or elapsed > TERMINAL_DELAY:
                    _write(f"\r\x1b[?7l{line}\x1b[K\x1b[?7h")  # unwrapped, so that it can be taken back
                    _line_is_shown = True
            elif elapsed > logged.get(token, 0 if at_once else LOG_DELAY):
                logged[token] = elapsed + LOG_INTERVAL
                _write(f"{line}\n")


def _write(text: str) -> None:
    with suppress(OSError, ValueError, AttributeError):
        sys.stderr.write(text)
        sys.stderr.flush()
