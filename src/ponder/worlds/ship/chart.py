"""A chart: one ship, with the whole course of its fire.

Cells are numbered row by row, in a grid with a border of blocked cells, so that every open cell has four
neighbours. Row `cell` of a chart holds three times, in steps. The first border cells hold a header.
"""

from typing import Any

import numpy as np

Chart = np.ndarray[Any, np.dtype[np.int32]]
Times = np.ndarray[Any, np.dtype[np.int32]]  # one for each cell

SMALLEST_SIDE, LONGEST_SIDE = 3, 1000
MOST_CELLS = (LONGEST_SIDE + 2) ** 2
BLOCKED, NEVER = -1, 2**30

IGNITION = 0
"""The step at whose end the cell starts to burn: 0 for the first fire, or NEVER, or BLOCKED."""
LIFELINE = 1
"""The step at whose end no path is left from the cell to the button."""
DEADLINE = 2
"""The last step at whose end a bot in the cell could still win, if it knew the fire's course."""

STRIDE, BOT, BUTTON = ((cell, LIFELINE) for cell in range(3))  # the header


def blank(rows: int, columns: int) -> Chart:
    """All blocked."""
    chart = np.full(((rows + 2) * (columns + 2), 3), BLOCKED, np.int32)
    chart[STRIDE] = columns + 2
    return chart


def steps_of(stride: int) -> tuple[int, int, int, int]:
    """Up, down, left and right."""
    return -stride, stride, -1, 1


def cell_at(stride: int, row: int, column: int) -> int:
    return (row + 1) * stride + column + 1


def place_of(stride: int, cell: int) -> tuple[int, int]:
    return cell // stride - 1, cell % stride - 1


def as_grid(values: np.ndarray[Any, Any], stride: int) -> np.ndarray[Any, Any]:
    """A value for each cell, as rows and columns without the border."""
    return values.reshape(-1, stride)[1:-1, 1:-1]
