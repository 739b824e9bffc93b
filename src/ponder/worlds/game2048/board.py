"""2048's board as one word, slid a row at a time by tables. This code runs both compiled and interpreted.

 0  1  2  3     Each cell has four bits, which hold a rank:
 4  5  6  7     0 if it is empty, or else n for the tile 2**n.
 8  9 10 11
12 13 14 15
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ponder.core import bits

SIDE, CELLS, TOP_RANK = 4, 16, 15
CELL_BITS, ROW_BITS, ROW_MASK = 4, 16, 0xFFFF
LOW_BITS = 0x1111_1111_1111_1111
UP, DOWN, LEFT, RIGHT = DIRECTIONS = (0, 1, 2, 3)
Numbers = NDArray[np.integer[Any]]
PLACES = np.arange(0, ROW_BITS, CELL_BITS, dtype=np.uint16)  # of a row's cells, in bits


def every_row() -> Numbers:
    """The four ranks of each possible row, from the left."""
    return np.arange(ROW_MASK + 1, dtype=np.uint16)[:, None] >> PLACES & TOP_RANK


def without_gaps(rows: Numbers) -> Numbers:
    return np.take_along_axis(rows, np.argsort(rows == 0, axis=1, kind="stable"), axis=1)


def _slid_left(rows: Numbers) -> Numbers:
    rows = without_gaps(rows)
    for left, right in zip(rows.T[:-1], rows.T[1:], strict=True):
        merges = (left == right) & (left > 0) & (left < TOP_RANK)
        left[merges] += 1
        right[merges] = 0
    return without_gaps(rows)


def _packed(rows: Numbers) -> Numbers:
    return np.array((rows << PLACES).sum(axis=1), np.uint16)


LEFTWARD = _packed(_slid_left(every_row()))
RIGHTWARD = _packed(_slid_left(every_row()[:, ::-1])[:, ::-1])


def rank_at(board: int, cell: int) -> int:
    return board >> CELL_BITS * cell & TOP_RANK


def row_at(board: int, row: int) -> int:
    return board >> ROW_BITS * row & ROW_MASK


def empty_cells(board: int) -> int:
    """The lowest bit of each empty cell."""
    board |= board >> 2
    return ~(board | board >> 1) & LOW_BITS


def _swapped(board: int, mask: int, distance: int) -> int:
    """Exchange the bits in the mask with those that are `distance` above them."""
    changes = (board ^ board >> distance) & mask
    return board ^ changes ^ bits.shift_left(changes, distance)


def transposed(board: int) -> int:
    """Mirror each 2x2 block in its diagonal, and then the blocks themselves."""
    return _swapped(_swapped(board, 0x0000_F0F0_0000_F0F0, 12), 0x0000_0000_FF00_FF00, 24)


def _rows_slid(board: int, table: Numbers) -> int:
    after = 0
    for row in range(SIDE):
        after |= bits.shift_left(int(table[row_at(board, row)]), ROW_BITS * row)
    return after


def slid(board: int, direction: int) -> int:
    table = LEFTWARD if direction in (UP, LEFT) else RIGHTWARD
    if direction >= LEFT:
        return _rows_slid(board, table)
    return transposed(_rows_slid(transposed(board), table))
