"""Runs work on a thread of its own, and streams what it reports until it ends or is cancelled."""

import asyncio
import json
import threading
import time
from collections import deque
from collections.abc import AsyncIterator, Callable
from concurrent.futures import CancelledError
from contextlib import ExitStack, suppress
from typing import Any

from ponder.core import progress, workers
from ponder.core.user_code import describe_error
from ponder.web.interrupting import interruptible

MOST_JOBS, MOST_SECONDS = 16, 300
TICK, PATIENCE = 0.1, 1.0  # seconds: between reports, and for cancelled work to end tidily
Event = dict[str, Any]
Send = Callable[[Event], None]


class Jobs:
    def __init__(self) -> None:
        self._stoppers: dict[str, Callable[[], None]] = {}

    def cancel(self, name: str) -> None:
        self._stoppers.get(name, lambda: None)()

    async def run(self, name: str, work: Callable[[Send], None]) -> AsyncIterator[bytes]:
        """Lines of JSON. A reader that goes away cancels the work."""
        if len(self._stoppers) >= MOST_JOBS or name in self._stoppers:
            yield _line({"error": "The server has too much to do. Try again in a moment."})
            return
        lines, tasks = deque[bytes](), list[Callable[[], str]]()
        loop, ended, started = asyncio.get_running_loop(), asyncio.Event(), time.monotonic()
        deadline, is_stopped = float("inf"), threading.Event()

        def attempt() -> None:
            progress.divert(tasks)
            try:
                with interruptible(is_stopped):
                    work(lambda event: lines.append(_line(event)))
            except CancelledError:
                lines.append(_line({"cancelled": True}))
            except (Exception, SystemExit) as error:
                lines.append(_line({"error": describe_error(error)}))
            loop.call_soon_threadsafe(ended.set)

        def stop() -> None:
            nonlocal deadline
            deadline = min(deadline, time.monotonic() + PATIENCE)
            pool.close()

        with ExitStack() as pool:
            pool.callback(is_stopped.set)
            pool.enter_context(workers.pool(1))(attempt)
            self._stoppers[name] = stop
            try:
                while not ended.is_set():
                    with suppress(TimeoutError):
                        await asyncio.wait_for(ended.wait(), TICK)
                    now, doing = time.monotonic(), "".join(each() for each in tasks[-1:])
                    if now > started + MOST_SECONDS and now + PATIENCE < deadline:
                        lines.append(_line({"error": f"This was stopped at the limit of {MOST_SECONDS} s."}))
                        stop()
                    if now > deadline:  # code that cannot be interrupted, such as an agent's long sleep
                        lines.append(_line({"cancelled": True, "abandoned": True}))
                        ended.set()
                    yield _drained(lines) + _line({"progress": doing})
                yield _drained(lines)
            finally:
                del self._stoppers[name]


def _line(event: Event) -> bytes:
    return json.dumps(event, separators=(",", ":")).encode() + b"\n"


def _drained(lines: deque[bytes]) -> bytes:
    return b"".join(lines.popleft() for _ in range(len(lines)))
