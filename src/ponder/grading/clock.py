"""Counts the time that a student's process takes, and not the time that it waits for a busy machine."""

import sys
import time
from contextlib import suppress
from functools import cache

import psutil

USUAL_SECONDS, MOST_SLOWNESS = 0.004, 10  # of the loop below, on a server of today
ASLEEP = (psutil.STATUS_SLEEPING, psutil.STATUS_STOPPED, psutil.STATUS_TRACING_STOP)


@cache
def slowness() -> float:
    """How many times longer Python takes here than is usual, if it does."""

    def timed() -> float:
        started = time.thread_time()
        sum({number: number % 7 for number in range(50_000)}.values())
        return time.thread_time() - started

    return min(max(min(timed() for _ in range(3)) / USUAL_SECONDS, 1), MOST_SLOWNESS)


class Clock:
    def __init__(self, process: psutil.Process) -> None:
        self._process, self._slept, self._computed = process, 0.0, 0.0
        self._number = (~process.pid << 3) | 2  # Linux's clock of that process's computing

    def read(self) -> float:
        """Seconds of computing, as a usual machine would take them, and of sleeping."""
        with suppress(OSError, psutil.Error):
            seconds = (
                time.clock_gettime(self._number)
                if sys.platform == "linux"
                else sum(self._process.cpu_times()[:2])
            )
            self._computed = seconds / slowness()
        return self._computed + self._slept

    def is_asleep(self) -> bool:
        try:
            return self._process.status() in ASLEEP
        except psutil.Error:
            return False

    def add_sleep(self, seconds: float) -> None:
        self._slept += seconds
