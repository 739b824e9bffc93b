"""Many priority queues in one vector, as pairing heaps. This code runs both compiled and interpreted."""

from dataclasses import dataclass
from typing import Any

from ponder.native.containers import node_vector, vector

EMPTY = 0


@dataclass(frozen=True)
class Heaps:
    """A heap is named by the position of its least item. Position 0 is never used."""

    items: list[Any]
    children: list[int]
    siblings: list[int]

    def push(self, heap: int, item: Any) -> int:
        """Returns the heap's new name."""
        self.items.append(item)
        self.children.append(EMPTY)
        self.siblings.append(EMPTY)
        return self._meld(heap, len(self.items) - 1)

    def rest(self, heap: int) -> int:
        """The heap without its least item: its children melded in pairs, and then from the last pair back."""
        child, pairs = self.children[heap], EMPTY
        while child != EMPTY:
            second = self.siblings[child]
            following = self.siblings[second]
            pair = self._meld(child, second)
            self.siblings[pair], pairs, child = pairs, pair, following
        whole = EMPTY
        while pairs != EMPTY:
            earlier = self.siblings[pairs]
            whole, pairs = self._meld(whole, pairs), earlier
        return whole

    def _meld(self, one: int, other: int) -> int:
        if EMPTY in (one, other):
            return one + other
        if self.items[other] < self.items[one]:
            one, other = other, one
        self.siblings[other], self.children[one] = self.children[one], other
        return one


def empty_heaps(example: Any) -> Heaps:
    heaps = Heaps(vector(example), node_vector(), node_vector())
    heaps.push(EMPTY, example)
    return heaps
