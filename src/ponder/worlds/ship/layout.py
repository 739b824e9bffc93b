"""Draws a ship: a tree of corridors, with half of its dead ends opened into loops.

This code runs both compiled and interpreted.
"""

from typing import Any

import numpy as np

from ponder.core import chance
from ponder.worlds.ship.chart import BOT, BUTTON, IGNITION, NEVER, Chart, Times, blank, cell_at, steps_of

OPEN = 8  # a cell's mark is its number of open neighbours, plus this if it is open itself
BORDER = 16


def draw_layout(size: int, seed: int) -> Chart:
    """A chart with the bot, the button and the first fire, which has not spread."""
    marks = grow_tree(size, chance.word(seed, 0))
    open_dead_ends(marks, size + 2, chance.word(seed, 1))
    chart, count = blank(size, size), 0
    cells = np.empty(len(marks), np.int32)
    for cell in range(len(marks)):
        is_open = int(marks[cell]) & OPEN != 0
        chart[cell, IGNITION] += (NEVER + 1) * is_open
        cells[count] = cell
        count += is_open
    shuffle_front(cells[:count], 3, chance.word(seed, 2))
    chart[BOT], chart[BUTTON], chart[cells[2], IGNITION] = cells[0], cells[1], 0
    return chart


def grow_tree(size: int, seed: int) -> Times:
    """Open a random cell, and then any that has exactly one open neighbour, until there is none."""
    stride = size + 2
    marks = np.full(stride * stride, BORDER, np.int32)
    for row in range(size):
        marks[cell_at(stride, row, 0) : cell_at(stride, row, size)] = 0
    first = cell_at(stride, chance.below(seed, -1, size), chance.below(seed, -2, size))
    candidates, count, draws = np.empty(len(marks), np.int32), 1, 0
    candidates[0], marks[first] = first, 1
    while count:
        at = chance.below(seed, draws, count)
        cell, count, draws = int(candidates[at]), count - 1, draws + 1
        candidates[at] = candidates[count]
        # It may have gained a second open neighbour while it waited. Adding 0 is quicker than a branch.
        opens = int(marks[cell] == 1)
        marks[cell] += OPEN * opens
        for step in steps_of(stride):
            marks[cell + step] += opens
            candidates[count] = cell + step
            count += opens & int(marks[cell + step] == 1)
    marks[first] -= 1
    return marks


def open_dead_ends(marks: Times, stride: int, seed: int) -> None:
    """A random half of the tree's dead ends each open a blocked neighbour, if they still have one."""
    dead_ends = np.nonzero(marks == OPEN + 1)[0]
    shuffle_front(dead_ends, len(dead_ends) // 2, seed)
    for cell in dead_ends[: len(dead_ends) // 2]:
        blocked = sum(int(marks[cell + step] < OPEN) for step in steps_of(stride))
        to_skip = chance.below(seed, -int(cell), blocked)
        for step in steps_of(stride):
            if marks[cell + step] < OPEN:
                marks[cell + step] += OPEN * (to_skip == 0)
                to_skip -= 1


def shuffle_front(items: Any, count: int, seed: int) -> None:
    """Put a random choice of `count` items first."""
    for at in range(count):
        other = at + chance.below(seed, at, len(items) - at)
        items[at], items[other] = items[other], items[at]
