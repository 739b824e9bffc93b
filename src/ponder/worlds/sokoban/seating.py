"""The matching deadlock: each box needs a target of its own that it can reach, past the frozen boxes."""

import numpy as np

from ponder.core import bits
from ponder.native.bitsets import has, members
from ponder.native.marks import stateful
from ponder.worlds.sokoban.floor import Floor, Squares, Table
from ponder.worlds.sokoban.macros import ANYWHERE, Mover

MOST_TARGETS, MOST_REMEMBERED = 64, 2**19  # the latter in squares, over all sets of frozen boxes


@stateful
class Seating:
    def __init__(self, floor: Floor, targets: Table, pulls: bool) -> None:
        self.mover, self.targets, self.pulls = Mover(floor), np.flatnonzero(targets), pulls
        slots = MOST_REMEMBERED // floor.wall + 1
        self.keys, self.choices = np.zeros(slots, np.int64), np.zeros((slots, floor.wall + 1), np.int64)
        """For a set of frozen boxes: by square, a bit for each target that a box there can reach."""
        self.nothing = np.zeros(floor.wall + 1, np.uint8)
        self.holder, self.came_from, self.queue = np.zeros((3, MOST_TARGETS), np.int64)

    def unseated(self, boxes: Squares, frozen: Squares, key: int) -> int:
        """A box for which no target is left, or -1. `key` is a hash of `frozen`, and not 0."""
        if len(self.targets) > MOST_TARGETS:
            return -1
        slot, taken = bits.shift_right(key, 1) % len(self.keys), 0
        if self.keys[slot] != key:
            self._find_choices(frozen, slot)
            self.keys[slot] = key
        for box in members(boxes):
            if not has(frozen, box):
                target = self._seat(box, slot, taken)
                if target < 0:
                    return box
                taken |= bits.shift_left(1, target)
        return -1

    def _find_choices(self, frozen: Squares, slot: int) -> None:
        mover, choices = self.mover, self.choices
        mover.place(frozen)
        for square in range(mover.wall):
            choices[slot, square] = 0
        for number in range(len(self.targets)):
            if not mover.blocked[target := self.targets[number]]:
                mover.explore(target, ANYWHERE, not self.pulls, self.nothing, len(mover.spots))
                choices[slot, target] |= bits.shift_left(1, number)
                for at in range(mover.count):
                    choices[slot, mover.spots[at] >> 2] |= bits.shift_left(1, number)

    def _seat(self, box: int, slot: int, taken: int) -> int:
        """Find a chain of boxes that can each give way to the last. Returns the newly taken target."""
        seen, head, tail, via = 0, 0, 0, -1
        while True:
            fresh = self.choices[slot, box if via < 0 else self.holder[via]] & ~seen
            if fresh & ~taken:
                target = end = bits.lowest(fresh & ~taken)
                while via >= 0:
                    self.holder[target], target, via = self.holder[via], via, self.came_from[via]
                self.holder[target] = box
                return end
            seen |= fresh
            while fresh:
                self.queue[tail] = target = bits.lowest(fresh)
                self.came_from[target], fresh, tail = via, fresh ^ bits.shift_left(1, target), tail + 1
            if head == tail:
                return -1
            via, head = self.queue[head], head + 1
