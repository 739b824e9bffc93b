"""Tables that depend only on the goal, shared by all the puzzles that have it."""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np

from ponder.worlds.npuzzle.board import Board, exits
from ponder.worlds.npuzzle.packing import State, pack

Table = np.ndarray[Any, Any]

ROW = 64  # the length of a row in the flat tables: the most cells, and a power of two so indexing is a shift
OFFSET = 16  # makes every stride a positive byte


@dataclass(frozen=True)
class Geometry:
    goal: State
    onward: Table  # by the blank's cell and its last: the other moves' strides plus OFFSET, a byte each
    distances: Table  # by tile and cell: the steps to the tile's home; the blank counts for nothing
    lines: Table  # the cells of each row, and then of each column, padded with -1
    home_lines: Table  # by tile: its home row's and its home column's place in `lines`
    positions: Table  # by line and tile: one bit for how far along the line its home is; 0 if it is not there


@functools.lru_cache(maxsize=16)
def geometry_of(goal: Board) -> Geometry:
    count = len(goal.tiles)
    row, column = np.divmod(np.arange(count), goal.columns)
    home_row, home_column = np.divmod(np.argsort(goal.tiles), goal.columns)

    onward = np.zeros((count, ROW), np.int32)
    for cell in range(count):
        for neighbour in reversed(exits(goal, cell).values()):
            elsewhere = np.arange(ROW) != neighbour
            onward[cell, elsewhere] = onward[cell, elsewhere] << 8 | neighbour - cell + OFFSET

    distances = np.zeros((count, ROW), np.uint8)
    distances[1:, :count] = (abs(row - home_row[:, None]) + abs(column - home_column[:, None]))[1:]

    lines = np.full((goal.rows + goal.columns, max(goal.rows, goal.columns)), -1, np.int8)
    lines[row, column] = lines[goal.rows + column, row] = np.arange(count)
    home_lines = np.stack([home_row, goal.rows + home_column], axis=1)
    positions = np.zeros((len(lines), count), np.uint8)
    positions[home_lines.T, np.arange(count)] = 1 << home_column, 1 << home_row
    positions[:, 0] = 0
    return Geometry(pack(goal.tiles), onward.ravel(), distances.ravel(), lines, home_lines, positions)
