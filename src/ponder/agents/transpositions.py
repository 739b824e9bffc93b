"""A transposition table: what a search has learned of the positions that it may meet again.

Each position has one slot, and a newer one takes it over. A slot holds the whole key, so no position is
taken for another. This code runs both compiled and interpreted.
"""

from dataclasses import dataclass
from typing import Any

from ponder.core.values import same
from ponder.native.containers import (
    bytes_each,
    fill,
    lasting_vector,
    prefetch,
    recycle_vectors,
    slot_of,
    vector,
    vectors_in_use,
)

FIRST_SLOTS, GROWTH = 2**8, 4
EMPTY = -1


@dataclass(frozen=True)
class Table:
    entries: list[tuple[Any, float, int]]
    """A key, a value, and a note of the search's own, which is never negative."""
    stores: list[int]
    """One number: how many there were since the table last grew."""
    most_bytes: int

    def clear(self, example: Any) -> None:
        """It starts small, which is quick to clear and stays in the processor's cache."""
        fill(self.entries, FIRST_SLOTS, (example, 0.0, EMPTY))
        fill(self.stores, 1, 0)

    def slot(self, key: Any, shift: int) -> int:
        """A shift gives a position another slot, for a second entry."""
        slot = slot_of(key, len(self.entries))
        return (slot + shift) % len(self.entries) if shift else slot

    def expect(self, key: Any) -> None:
        prefetch(self.entries, slot_of(key, len(self.entries)))

    def find(self, key: Any, shift: int = 0) -> tuple[float, int]:
        """The value and the note, which is EMPTY if the position is not there."""
        known, value, note = self.entries[self.slot(key, shift)]
        return value, note if same(known, key) else EMPTY

    def store(self, key: Any, value: float, note: int, shift: int = 0) -> None:
        self.entries[self.slot(key, shift)] = key, value, note
        self.stores[0] += 1
        if self.stores[0] > len(self.entries) and 2 * len(self.entries) <= self.most_slots():
            self.grow()

    def most_slots(self) -> int:
        return self.most_bytes // bytes_each(self.entries)

    def grow(self) -> None:
        entries, mark = self.entries, vectors_in_use()
        kept = vector(entries[0])
        for slot in range(len(entries)):
            if entries[slot][2] != EMPTY:
                kept.append(entries[slot])
        fill(entries, min(GROWTH * len(entries), self.most_slots()), (entries[0][0], 0.0, EMPTY))
        for at in range(len(kept)):
            entries[slot_of(kept[at][0], len(entries))] = kept[at]
        self.stores[0] = len(kept)
        recycle_vectors(mark)


def new_table(example: Any, most_bytes: int = 2**28) -> Table:
    return Table(lasting_vector((example, 0.0, EMPTY)), lasting_vector(0), most_bytes)
