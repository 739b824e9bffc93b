"""Stops a user's code, which unlike Ponder's never asks whether it has been cancelled."""

import ctypes
import sys
import threading
import traceback
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager

from ponder.core.user_code import is_users
from ponder.native.origins import is_ponders

TICK = 0.05


class _Interruption(BaseException):
    """Like Ctrl-C, it is no Exception, which the user's code might catch."""


@contextmanager
def interruptible(is_stopped: threading.Event) -> Iterator[None]:
    """Once the event is set, a user's code within the block ends with CancelledError."""
    thread, has_ended = threading.get_ident(), threading.Event()

    def watch() -> None:
        is_stopped.wait()
        while not has_ended.wait(TICK):
            if _is_in_users_code(thread):
                raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc
                raise_in(ctypes.c_ulong(thread), ctypes.py_object(_Interruption))

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    except _Interruption:
        raise CancelledError from None
    finally:
        has_ended.set()


def _is_in_users_code(thread: int) -> bool:
    """Or in a library that it called. Ponder's own may be halfway through changing a game."""
    if (innermost := sys._current_frames().get(thread)) is None:
        return False
    files = (frame.f_code.co_filename for frame, _ in traceback.walk_stack(innermost))
    return is_users(next((each for each in files if is_ponders(each) or is_users(each)), __file__))
