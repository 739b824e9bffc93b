"""Where searches from the two ends of a level meet.

Each end keeps the positions that its searches have reached, with the way to them. A search that steps on a
position of the other end has solved the level.
"""

import numpy as np

from ponder.core import chance
from ponder.native.bitsets import members
from ponder.native.marks import stateful
from ponder.worlds.sokoban.floor import Squares
from ponder.worlds.sokoban.rules import Position

MOST_NUMBERS, SLOTS = 3 * 2**21, 2**22  # once the rows are full, no more positions are kept
HINTS = 2**21
EARLIER, PLAYER, BOXES = range(3)  # the columns of a row
UNSEEN = 0
MOST_BYTES = 8 * MOST_NUMBERS + 4 * SLOTS + HINTS


def code_of(square: int) -> int:
    return chance.word(square, 1)


def key_of(boxes: Squares) -> int:
    """Zobrist's hash, so that a move changes it by two codes."""
    key = 0
    for box in members(boxes):
        key ^= code_of(box)
    return key


@stateful
class Footprints:
    def __init__(self, start: Position) -> None:
        width = BOXES + len(start.boxes)
        self.rows = np.zeros((min(MOST_NUMBERS // width, SLOTS // 2), width), np.int64)
        self.slots, self.hints = np.zeros(SLOTS, np.int32), np.zeros(HINTS, np.uint8)
        self.count = self.swept = UNSEEN
        self.most_children = 4 * 64 * len(start.boxes)
        self.add(start, key_of(start.boxes), UNSEEN)

    def note(self, position: Position, child: Position) -> None:
        earlier = self.row_of(position)
        if earlier != UNSEEN and not self.is_full():
            self.add(child, key_of(child.boxes), earlier)

    def is_full(self) -> bool:
        return self.count + self.most_children >= len(self.rows)

    def backlog(self) -> int:
        """How many positions wait for a sweep."""
        return self.count - self.swept

    def take_next(self, boxes: Squares) -> tuple[int, int]:
        """Copy the boxes of the first of those. Returns its row and its player."""
        self.swept = row = self.swept + 1
        for word in range(len(boxes)):
            boxes[word] = self.rows[row, BOXES + word]
        return row, int(self.rows[row, PLAYER])

    def may_hold(self, key: int) -> bool:
        """A test that is quick enough for every move, and is wrong only when it says yes."""
        return bool(self.hints[key & HINTS - 1] >> (key >> 32 & 7) & 1)

    def row_of(self, position: Position) -> int:
        return int(self.slots[self._slot(position, key_of(position.boxes))])

    def way_back(self, position: Position) -> list[Position]:
        """From the position before this one to the start. Empty if it was never reached."""
        row, way = self.row_of(position), []
        while row := self.rows[row, EARLIER]:
            way.append(Position(int(self.rows[row, PLAYER]), self.rows[row, BOXES:]))
        return way

    def _slot(self, position: Position, key: int) -> int:
        slot, boxes = key & SLOTS - 1, position.boxes
        while (row := self.slots[slot]) != UNSEEN and not (
            self.rows[row, PLAYER] == position.player
            and all(self.rows[row, BOXES + word] == boxes[word] for word in range(len(boxes)))
        ):
            slot = slot + 1 & SLOTS - 1
        return slot

    def add(self, position: Position, key: int, earlier: int) -> None:
        """Unless it is there already."""
        slot = self._slot(position, key)
        if self.slots[slot] != UNSEEN:
            return
        self.slots[slot] = self.count = row = self.count + 1
        self.hints[key & HINTS - 1] |= 1 << (key >> 32 & 7)
        self.rows[row, EARLIER], self.rows[row, PLAYER] = earlier, position.player
        for word in range(len(position.boxes)):
            self.rows[row, BOXES + word] = position.boxes[word]
