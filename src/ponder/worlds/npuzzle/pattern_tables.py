"""Builds the table of one group of tiles, by breadth-first search from their homes.

A placement of the group is a set of cells, and an order of the tiles over those cells. Other tiles count
for nothing, so the blank roams for free and stands for its whole region. Which moves are possible then
depends only on the *outline*: the set and the region. So the search keeps a row of bits for each outline,
one bit an order, and moves a whole row at once.
"""

import functools
import itertools
import math
from dataclasses import dataclass

import numpy as np

from ponder.core import bits
from ponder.native import kernels
from ponder.native.bitsets import members
from ponder.worlds.npuzzle.geometry import Table

UNKNOWN = 255


def extend_rank(rank: int, taken: int, free: int, cell: int) -> tuple[int, int]:
    """Number the placements without gaps, a tile at a time: each picks one of the cells still free."""
    here = bits.shift_left(1, cell)
    return rank * free + cell - bits.count(taken & here - 1), taken | here


@dataclass(frozen=True)
class _Outlines:
    cells: int
    occupied: Table  # by outline: its cells, in rising order
    moves: Table  # rows of: outline before, outline after, the tile's position in the order before and after
    orders: Table  # by order and tile: the tile's position among the occupied cells
    reordered: Table  # by position before, position after and order: the new order


def build_table(rows: int, columns: int, blank: int, homes: tuple[int, ...]) -> Table:
    outlines, numbers = _outlines(rows, columns, len(homes))
    table = np.full(math.perm(rows * columns, len(homes)), UNKNOWN, np.uint8)
    seen, layer, following = np.zeros((3, len(outlines.occupied), -(-len(outlines.orders) // 64)), np.int64)
    order = outlines.orders.tolist().index([sorted(homes).index(home) for home in homes])
    layer[numbers[tuple(sorted(homes)), blank], order // 64] = bits.word(1 << order % 64)
    for distance in range(UNKNOWN):
        kernels.run("the table builder", _advance, outlines, distance, table, layer, following)
        seen |= layer
        np.bitwise_and(following, ~seen, out=layer)
        if not layer.any():
            break
    return table


def _advance(outlines: _Outlines, distance: int, table: Table, layer: Table, following: Table) -> None:
    """Enter a layer in the table, and add what it leads to to `following`."""
    for outline in range(len(layer)):
        for order in members(layer[outline]):
            rank = taken = 0
            for tile in range(outlines.orders.shape[1]):
                cell = outlines.occupied[outline, outlines.orders[order, tile]]
                rank, taken = extend_rank(rank, taken, outlines.cells - tile, cell)
            table[rank] = min(table[rank], distance)

    moves = outlines.moves
    for move in range(len(moves)):
        before, after, left, entered = moves[move, 0], moves[move, 1], moves[move, 2], moves[move, 3]
        if left == entered:
            for word in range(layer.shape[1]):
                following[after, word] |= layer[before, word]
        else:
            for order in members(layer[before]):
                changed = outlines.reordered[left, entered, order]
                following[after, changed >> 6] |= bits.shift_left(1, changed)


@functools.lru_cache(maxsize=1)
def _outlines(rows: int, columns: int, size: int) -> tuple[_Outlines, dict[tuple[tuple[int, ...], int], int]]:
    """The outlines of groups of one size, and each one's number by its cells and any cell of its region."""
    cells = range(rows * columns)
    beside = [
        [b for b in cells if abs(a // columns - b // columns) + abs(a % columns - b % columns) == 1]
        for a in cells
    ]
    numbers, occupied = {}, list[tuple[int, ...]]()
    for chosen in itertools.combinations(cells, size):
        met = set(chosen)
        for first in cells:
            if first not in met:
                met.add(first)
                region = [first]
                for cell in region:
                    numbers[chosen, cell] = len(occupied)
                    region += [each for each in beside[cell] if each not in met]
                    met.update(beside[cell])
                occupied.append(chosen)

    moves = []
    for (chosen, blank), before in numbers.items():
        for source in beside[blank]:
            if source in chosen:
                after = tuple(sorted({*chosen, blank} - {source}))
                moves.append((before, numbers[after, source], chosen.index(source), after.index(blank)))
    orders = np.array(list(itertools.permutations(range(size))))
    tables = (
        np.array(occupied, np.uint8),
        np.array(moves, np.int32),
        orders.astype(np.uint8),
        _reordered(orders),
    )
    return _Outlines(len(cells), *tables), numbers


def _reordered(orders: Table) -> Table:
    size = orders.shape[1]
    digits = size ** np.arange(size)[::-1]  # read as numbers, the orders are already sorted
    table = np.zeros((size, size, len(orders)), np.uint16)
    for left, entered in itertools.product(range(size), repeat=2):
        earlier_positions = [position for position in range(size) if position != left]
        earlier_positions.insert(entered, left)
        table[left, entered] = np.searchsorted(
            orders @ digits, np.argsort(earlier_positions)[orders] @ digits
        )
    return table
