"""How much time, work and memory a search may take."""

import contextlib
import math
import numbers
from dataclasses import dataclass
from pathlib import Path

from ponder.core.errors import InputError

OUT_OF_MEMORY = "The memory limit was reached."
SHARE_OF_FREE_MEMORY = 0.6
MEMORY_RESERVE = 2**27
LARGEST_OPTION = 10**12
"""For a count or a time that has no limit of its own. Compiled code can still calculate with it."""

CONTAINER_LIMITS = [Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes")]


@dataclass(frozen=True)
class Limits:
    seconds: float | None = None
    nodes: int | None = None
    """How many states may be expanded."""
    memory: int | None = None
    """In bytes. A search also stops when it has taken 60% of the memory that was free."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value is not None and not (isinstance(value, numbers.Real) and value >= 0):  # type: ignore[operator]
                raise InputError(f"The limit on {name} must be a number, zero or more, not {value!r}.")

    def reached(self, seconds: float, nodes: int) -> str:
        """Says which limit this much work has reached, if any."""
        if self.seconds is not None and seconds >= self.seconds:
            return f"The limit of {self.seconds:g} seconds was reached."
        if self.nodes is not None and nodes + 1 > self.nodes:
            return f"The limit of {self.nodes:,} nodes was reached."
        return ""

    def allows_memory(self, taken: int, more: int) -> bool:
        """Whether a search that has `taken` bytes may take `more`."""
        total = taken + more
        if total > (math.inf if self.memory is None else self.memory):
            return False
        if total < 2**24:  # too little to be worth asking the system
            return True
        free = free_memory()
        return more + MEMORY_RESERVE < free and total < SHARE_OF_FREE_MEMORY * (free + taken)


def resident_memory() -> int:
    import psutil

    return psutil.Process().memory_info().rss


def free_memory() -> int:
    """What this process could still get: from the machine, its container, and its own limit."""
    import psutil

    process, free = psutil.Process(), [psutil.virtual_memory().available]
    if hasattr(psutil, "RLIMIT_AS") and (cap := process.rlimit(psutil.RLIMIT_AS)[0]) != psutil.RLIM_INFINITY:
        free.append(cap - process.memory_info().vms)
    for limit in CONTAINER_LIMITS:
        with contextlib.suppress(OSError, ValueError):
            free.append(int(limit.read_bytes()) - process.memory_info().rss)
    return min(free)
