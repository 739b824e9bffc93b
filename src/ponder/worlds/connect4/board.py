"""Connect Four's board as bits. This code runs both compiled and interpreted.

6 13 20 27 34 41 48     A spare row on top keeps lines
5 12 19 26 33 40 47     from running into the next column.
4 11 18 25 32 39 46
3 10 17 24 31 38 45
2  9 16 23 30 37 44
1  8 15 22 29 36 43
0  7 14 21 28 35 42
"""

from ponder.core import bits

COLUMNS, ROWS = 7, 6
CELLS, STRIDE = COLUMNS * ROWS, ROWS + 1
BOTTOM = sum(1 << STRIDE * column for column in range(COLUMNS))
FIRST_COLUMN = (1 << ROWS) - 1
BOARD = BOTTOM * FIRST_COLUMN
ODD_ROWS = BOTTOM * 0b010101  # counted from 1
SPARE_ROW = BOTTOM << ROWS
SLANTS = (STRIDE, STRIDE - 1, STRIDE + 1)  # along a row, and the two diagonals


def column_of(column: int) -> int:
    return FIRST_COLUMN << STRIDE * column


def playable(taken: int) -> int:
    """The lowest free cell of each column that has one."""
    return (taken + BOTTOM) & BOARD


def has_four(stones: int) -> bool:
    fours = 0
    for step in (1, STRIDE, STRIDE - 1, STRIDE + 1):
        pairs = stones & stones >> step
        fours |= pairs & pairs >> 2 * step
    return fours != 0


def threats(stones: int, taken: int) -> int:
    """The free cells that would complete a four."""
    cells = stones << 1 & stones << 2 & stones << 3
    for step in SLANTS:
        before, after = stones << step, stones >> step
        cells |= before & stones << 2 * step & (bits.shift_left(stones, 3 * step) | after)
        cells |= after & stones >> 2 * step & (stones >> 3 * step | before)
    return cells & BOARD & ~taken


def mirrored(cells: int) -> int:
    flipped = 0
    for column in range(COLUMNS):
        flipped |= (cells >> STRIDE * column & (1 << STRIDE) - 1) << STRIDE * (COLUMNS - 1 - column)
    return flipped
