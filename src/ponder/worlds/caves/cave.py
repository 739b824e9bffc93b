"""A cave: what each room holds, and what can be sensed there.

    y
    2  (0,2) (1,2)        cave[y, x] holds a room's bits.
    1  (0,1) (1,1)        Headings count left turns from east.
    0  (0,0) (1,0)  x

The wumpus and the gold are called the Wampa and Luke in the world `wampa`.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ponder.core.errors import InputError
from ponder.worlds.caves.terms import START, Room

Cave = np.ndarray[Any, np.dtype[np.uint8]]
Size = tuple[int, int]  # (width, height)

LONGEST_SIDE = 64

# The bits of a room. The first three can be sensed in it.
STENCH, BREEZE, GOLD, PIT, WUMPUS = 1, 2, 4, 8, 16

EAST, NORTH, WEST, SOUTH = range(4)
STEP_X, STEP_Y = (1, 0, -1, 0), (0, 1, 0, -1)


class Contents(NamedTuple):
    """A cave as its file lists it."""

    size: Size
    wumpus: Room | None
    gold: Room
    pits: tuple[Room, ...]


def is_inside(cave: Cave, x: int, y: int) -> bool:
    height, width = cave.shape
    return bool(0 <= x < width and 0 <= y < height)


def neighbours(cave: Cave, x: int, y: int) -> Iterator[Room]:
    height, width = cave.shape
    if x + 1 < width:
        yield x + 1, y
    if y + 1 < height:
        yield x, y + 1
    if x > 0:
        yield x - 1, y
    if y > 0:
        yield x, y - 1


def place(cave: Cave, x: int, y: int, feature: int, sign: int) -> None:
    """Put a feature in a room, and the sign of it in the rooms next to that."""
    cave[y, x] |= feature
    for near_x, near_y in neighbours(cave, x, y):
        cave[near_y, near_x] |= sign


def build(size: Size, wumpus: Room | None, gold: Room, pits: Iterable[Room] = ()) -> Cave:
    """A cave with these contents. Features may share a room, and the gold may lie on the start."""
    width, height = size
    if not (1 <= width <= LONGEST_SIDE and 1 <= height <= LONGEST_SIDE):
        raise InputError(f"a cave has 1 to {LONGEST_SIDE} rooms a side, not {width}x{height}.")
    cave = np.zeros((height, width), np.uint8)
    features = [(gold, GOLD, 0), *((pit, PIT, BREEZE) for pit in pits)]
    for (x, y), feature, sign in features + ([] if wumpus is None else [(wumpus, WUMPUS, STENCH)]):
        if not is_inside(cave, x, y):
            raise InputError(f"({x},{y}) is outside the {width}x{height} cave.")
        if sign and (x, y) == START:
            raise InputError("the start, (0,0), cannot hold a hazard.")
        place(cave, x, y, feature, sign)
    return cave


def rooms_with(cave: Cave, feature: int) -> list[Room]:
    return [(x, y) for y, x in np.argwhere(cave & feature).tolist()]


def contents(cave: Cave) -> Contents:
    wumpus = next(iter(rooms_with(cave, WUMPUS)), None)
    return Contents(
        (cave.shape[1], cave.shape[0]), wumpus, rooms_with(cave, GOLD)[0], tuple(rooms_with(cave, PIT))
    )
