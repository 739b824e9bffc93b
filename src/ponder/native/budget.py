"""Counts a search's work, where another thread can read it, or cut the allowance to end the search."""

from dataclasses import dataclass
from typing import Any

from ponder.native.containers import notice_other_threads

EXPANDED, GENERATED, ALLOWED = range(3)


@dataclass(frozen=True)
class Budget:
    counts: Any  # a list, an array or a vector, indexed by EXPANDED, GENERATED and ALLOWED

    def expand(self) -> bool:
        """Pay for one expansion, if any is left."""
        counts = self.counts
        if counts[EXPANDED] >= counts[ALLOWED]:
            return False
        counts[EXPANDED] += 1
        return True

    def generate(self, count: int) -> None:
        self.counts[GENERATED] += count

    def is_spent(self) -> bool:
        notice_other_threads()
        return bool(self.counts[EXPANDED] >= self.counts[ALLOWED])
