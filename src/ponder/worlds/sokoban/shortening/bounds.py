"""The fewest pushes that a window's free boxes still need, if the player could jump and they never met."""

import numpy as np

from ponder.core import bits
from ponder.native.marks import stateful
from ponder.worlds.sokoban.board import Board
from ponder.worlds.sokoban.floor import Table
from ponder.worlds.sokoban.shortening.window import MOST_FREE, Window

NEVER = 2**24
MOST_DISTANCES = 2**22


@stateful
class Bounds:
    """A row of `distances` for each stage and target says how far each square is from that target.

    A box may wait for a later stage, when its way is open, but not on a square that a run needs meanwhile.
    """

    def __init__(self, board: Board, pushes: int) -> None:
        rows = min((pushes + 1) * MOST_FREE, MOST_DISTANCES // board.size)
        self.distances = np.empty((rows, board.size), np.int32)
        self.ring = np.zeros(1 << board.size.bit_length(), np.int32)  # a queue that wraps round
        self.is_queued = np.zeros(board.size, np.uint8)
        self.cheapest = np.zeros(1 << MOST_FREE, np.int32)
        self.tail = 0

    def has_room_for(self, window: Window) -> bool:
        return (window.runs + 1) * window.free_count <= len(self.distances)

    def measure(self, board: Board, window: Window) -> None:
        """Fill in the rows, from the last stage back to the first."""
        distances, count, size = self.distances, window.free_count, board.size
        for stage in range(window.runs, -1, -1):
            window.go_to(board, stage)
            for place in range(count):
                row = stage * count + place
                if stage == window.runs:
                    for square in range(size):
                        distances[row, square] = NEVER
                    distances[row, window.targets[place]] = 0
                    self._queue(row, window.targets[place])
                else:
                    for square in range(size):
                        distances[row, square] = distances[row + count, square]
                    self._make_way(board, window, row)
                self._pull(board, row, window.free_pushes)
                board.work += size // 16

    def _make_way(self, board: Board, window: Window, row: int) -> None:
        """Forget the squares that the stage's run needs, and queue those from which to measure them again."""
        first, last = window.run_start[window.stage], window.run_start[window.stage + 1]
        for at in range(first, last):
            push = window.kept[at]
            self.distances[row, push >> 2] = self.distances[row, board.behind(push)] = NEVER
        vacated = board.ahead(window.kept[last - 1])
        for direction in range(4):
            self._queue(row, board.beside[vacated, direction])
            self._queue(row, board.beside[board.beside[vacated, direction], direction])
            for at in range(first, last):
                self._queue(row, board.beside[window.kept[at] >> 2, direction])
                self._queue(row, board.beside[board.behind(window.kept[at]), direction])
        board.work += 4 + 3 * (last - first)

    def _queue(self, row: int, square: int) -> None:
        if self.distances[row, square] != NEVER and not self.is_queued[square]:
            self.ring[self.tail & len(self.ring) - 1], self.is_queued[square] = square, 1
            self.tail += 1

    def _pull(self, board: Board, row: int, most: int) -> None:
        """Bellman and Ford's method: pass each queued square's distance on, until none gets shorter."""
        distances, head = self.distances, 0
        while head < self.tail:
            square = self.ring[head & len(self.ring) - 1]
            head += 1
            self.is_queued[square], further = 0, distances[row, square] + 1
            for direction in range(4 if further <= most else 0):
                earlier = board.beside[square, direction]
                is_open = board.is_free(earlier) & board.is_free(board.beside[earlier, direction])
                if is_open & (further < distances[row, earlier]):
                    distances[row, earlier] = further
                    self._queue(row, earlier)
        board.work += 2 * head
        self.tail = 0

    def pushes_left(self, stage: int, boxes: Table, count: int) -> int:
        """By the best pairing of boxes and targets. `cheapest` is by set of targets, for the first boxes."""
        cheapest = self.cheapest
        for taken in range(1, 1 << count):
            box, least, others = boxes[bits.count(taken) - 1], NEVER, taken
            while others:
                place = bits.lowest(others)
                others &= others - 1
                least = min(least, cheapest[taken ^ 1 << place] + self.distances[stage * count + place, box])
            cheapest[taken] = least
        return int(cheapest[(1 << count) - 1])
