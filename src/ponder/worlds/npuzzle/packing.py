"""A state is the tile on each cell, packed into a tuple of 64-bit words.

Up to 16 cells, a cell takes a lane of 4 bits and the state is one word. Above that, a lane has 8 bits.
The number of words is part of a state's type, so compiled code knows the lane's width in advance.

    cells 0 1 2     board 1 _ 2     word 0xFFFF_FFFF_FF54_3201
          3 4 5           3 4 5
"""

from collections.abc import Sequence

from ponder.core import bits
from ponder.core.values import replace

State = tuple[int, ...]

NIBBLE_ONES, BYTE_ONES = 0x1111_1111_1111_1111, 0x0101_0101_0101_0101


def pack(tiles: Sequence[int]) -> State:
    """The state of a board whose tiles are listed row by row. Spare lanes are full, so none is blank."""
    words = 1 if len(tiles) <= 16 else 4 if len(tiles) <= 32 else 8
    width = lane_width((0,) * words)
    lanes = sum(tile << width * cell for cell, tile in enumerate(tiles)) | -1 << width * len(tiles)
    return tuple(bits.word(lanes >> 64 * word) for word in range(words))


def lane_width(state: State) -> int:
    return 4 if len(state) == 1 else 8


def word_of(state: State, cell: int) -> int:
    return 0 if len(state) == 1 else cell >> 3


def tile_at(state: State, cell: int) -> int:
    width = lane_width(state)
    return bits.shift_right(state[word_of(state, cell)], cell * width) & (1 << width) - 1


def blank_of(state: State) -> int:
    """Tests all the lanes of a word at once: subtracting 1 from each first borrows in the one that is 0."""
    width, ones = lane_width(state), NIBBLE_ONES if len(state) == 1 else BYTE_ONES
    position = 0
    for word in range(len(state)):
        borrows = bits.add(state[word], -ones) & ~state[word] & bits.shift_left(ones, width - 1)
        if borrows or len(state) == 1:
            position = 64 * word + bits.lowest(borrows)
    return position // width


def slid(state: State, source: int, target: int) -> State:
    """The state after the tile at `source` slides into the blank at `target`."""
    tile = tile_at(state, source)
    for cell in source, target:
        word = word_of(state, cell)
        state = replace(state, word, state[word] ^ bits.shift_left(tile, cell * lane_width(state)))
    return state


def inverse(state: State, cells: int) -> State:
    """The cell of each tile, packed in the same way."""
    places = state
    for word in range(len(state)):
        places = replace(places, word, 0)
    for cell in range(16 if len(state) == 1 else cells):  # a fixed count can be unrolled
        tile = tile_at(state, cell)
        word = word_of(state, tile)
        places = replace(places, word, places[word] | bits.shift_left(cell, tile * lane_width(state)))
    return places
