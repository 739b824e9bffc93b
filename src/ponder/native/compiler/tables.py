"""The compiled forms of the state index and the priority queue of `containers`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ponder.core import bits
from ponder.native import containers
from ponder.native.compiler.control import poll
from ponder.native.compiler.hashing import digest
from ponder.native.compiler.registry import replaces
from ponder.native.compiler.vectors import fill_with_zeros, free, holds, prefetch, swap
from ponder.native.containers import node_vector, vector

LOW_HALF = 2**32 - 1
MOST_SLOTS = 2**31


@dataclass(frozen=True)
class HashIndex:
    """Open addressing. A slot holds 31 bits of a state's hash above its number plus one, or 0.

    The hash bits spare most visits to the states, and are enough to grow the table in one ordered sweep.
    """

    states: Any
    slots: Any
    spare: Any

    def expect(self, state: Any) -> None:
        at = bits.shift_right(digest(state), 33) * len(self.slots) >> 31
        prefetch((self.slots,), at)
        prefetch((self.slots,), at + 7)  # a run of full slots often reaches the next cache line

    def setdefault(self, state: Any, number: int) -> int:
        slots = self.slots
        if 4 * number >= 3 * len(slots):
            self.grow()
        mark = bits.shift_right(digest(state), 33)
        at = mark * len(slots) >> 31
        while slot := slots[at]:
            if slot >> 32 == mark and holds(self.states, (slot & LOW_HALF) - 1, state):
                known: int = (slot & LOW_HALF) - 1
                return known
            at = at + 1 if at + 1 < len(slots) else 0
        slots[at] = mark << 32 | number + 1
        return number

    def grow(self) -> None:
        slots, old = self.slots, self.spare
        is_large = len(slots) > 2**20
        size = len(slots) * 3 // 2 if is_large else max(4 * len(slots), 256)
        if size > MOST_SLOTS:
            raise MemoryError
        swap(slots, old)
        fill_with_zeros(slots, size)
        for position in range(len(old)):
            if slot := old[position]:
                at = (slot >> 32) * size >> 31
                while slots[at]:
                    at = at + 1 if at + 1 < size else 0
                slots[at] = slot
        if is_large:
            free(old)


@dataclass(frozen=True)
class DenseIndex:
    """For a game that numbers its states itself. A slot holds a state's node plus one, or 0."""

    game: Any
    slots: Any

    def expect(self, state: Any) -> None:
        pass

    def setdefault(self, state: Any, number: int) -> int:
        at = self.game.state_number(state)
        if not 0 <= at < len(self.slots):
            raise IndexError("state_number() gave a number outside range(state_count())")
        if not self.slots[at]:
            self.slots[at] = number + 1
        known: int = self.slots[at] - 1
        return known


@replaces(containers.state_index)
def _state_index(game: Any, start: Any, states: Any) -> Any:
    if hasattr(game, "state_number"):
        slots = node_vector()
        fill_with_zeros(slots, game.state_count())
        return DenseIndex(game, slots)
    return HashIndex(states, vector(0), vector(0))


@replaces(containers.slot_of)
def _slot_of(state: Any, count: int) -> int:
    return bits.shift_right(bits.multiply(bits.shift_right(digest(state), 32), count), 32)


@replaces(containers.expected)
def _expected(index: Any, items: Any) -> Iterator[Any]:
    for position in range(len(items)):
        index.expect(items[position][0])
    for position in range(len(items)):
        poll()
        yield items[position]


RECENT_BITS = 8
NO_LINK = 0


@dataclass(frozen=True)
class Buckets:
    """A heap of buckets, each a stack of the nodes that share a priority and an estimate.

    Most searches have few distinct keys, so the heap stays tiny. A key finds its bucket through the small
    table `recent`. If it was crowded out, a second bucket opens, and being newer is served first.
    """

    heap: Any  # (priority, estimate, minus the bucket's age, its first link)
    recent: Any  # (priority, estimate, first link)
    # A link is a node above the next link. A bucket's first holds no node, and link 0 heads the free ones.
    links: Any
    opened: Any  # one number: how many buckets were opened
    taken: Any
    soon: Any  # vectors that are read for each node that is taken

    def clear(self) -> None:
        self.heap.clear()
        fill_with_zeros(self.recent, 1 << RECENT_BITS)
        fill_with_zeros(self.links, 1)
        fill_with_zeros(self.opened, 1)

    def push(self, priority: Any, estimate: Any, node: int) -> None:
        at = _recent_slot(priority, estimate)
        known_priority, known_estimate, bucket = self.recent[at]
        if (bucket == NO_LINK) | (known_priority != priority) | (known_estimate != estimate):
            bucket = self.link(NO_LINK)
            self.recent[at] = priority, estimate, bucket
            self.opened[0] += 1
            entry = priority, estimate, -self.opened[0], bucket
            self.heap.append(entry)
            self.sift_up(entry, len(self.heap) - 1)
        self.links[bucket] = self.link(node << 32 | self.links[bucket])

    def take(self, most: int) -> Any:
        heap, links, taken = self.heap, self.links, self.taken
        priority, estimate, _, _ = heap[0]
        taken.clear()
        while len(taken) < most and heap and heap[0][0] == priority and heap[0][1] == estimate:
            bucket = heap[0][3]
            top = links[bucket]
            node, links[bucket] = links[top] >> 32, links[top] & LOW_HALF
            self.unlink(top)
            taken.append(node)
            prefetch(self.soon, node)
            if links[bucket] == NO_LINK:
                at = _recent_slot(priority, estimate)
                if self.recent[at][2] == bucket:
                    self.recent[at] = priority, estimate, NO_LINK
                self.unlink(bucket)
                self.drop_root()
        return priority, estimate, taken

    def link(self, content: int) -> int:
        links = self.links
        spare: int = links[0]
        if spare == NO_LINK:
            links.append(content)
            return len(links) - 1
        links[0] = links[spare]
        links[spare] = content
        return spare

    def unlink(self, link: int) -> None:
        self.links[link] = self.links[0]
        self.links[0] = link

    def sift_up(self, entry: Any, at: int) -> None:
        """Put an entry in the hole at `at`, or above it."""
        heap = self.heap
        while at and _comes_first(entry, heap[at - 1 >> 1]):
            heap[at] = heap[at - 1 >> 1]
            at = at - 1 >> 1
        heap[at] = entry

    def drop_root(self) -> None:
        """The last entry belongs near the bottom, so sink the hole all the way before placing it."""
        heap, at = self.heap, 0
        last = heap.pop()
        while (child := 2 * at + 1) < len(heap):
            child += _comes_first(heap[min(child + 1, len(heap) - 1)], heap[child])
            heap[at] = heap[child]
            at = child
        if heap:
            self.sift_up(last, at)


def _recent_slot(priority: Any, estimate: Any) -> int:
    return bits.shift_right(digest((priority, estimate)), 64 - RECENT_BITS)


def _comes_first(a: Any, b: Any) -> Any:
    """`a < b`, without branches for the processor to mispredict."""
    return (a[0] < b[0]) | (a[0] == b[0]) & ((a[1] < b[1]) | (a[1] == b[1]) & (a[2] < b[2]))


@replaces(containers.frontier)
def _frontier(priority: Any, estimate: Any, soon: Any) -> Buckets:
    heap, recent = vector((priority, estimate, 0, 0)), vector((priority, estimate, 0))
    buckets = Buckets(heap, recent, vector(0), vector(0), vector(0), soon)
    buckets.clear()
    return buckets
