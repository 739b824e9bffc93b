"""Rooms as numbers, for an agent that does not know how large its cave is.

The grid holds the largest cave with a border around it, so that every room has four neighbours.
"""

from typing import Any

import numpy as np

from ponder.worlds.caves.cave import LONGEST_SIDE
from ponder.worlds.caves.terms import Room, room_name

Grid = np.ndarray[Any, Any]

STRIDE = LONGEST_SIDE + 2
ROOMS = STRIDE * STRIDE
STEPS = (1, STRIDE, -1, -STRIDE)  # by heading
HOME = STRIDE + 1
NOWHERE = 0


def new_grid(dtype: Any) -> Grid:
    return np.zeros(ROOMS, dtype)


def room_at(x: int, y: int) -> int:
    return HOME + y * STRIDE + x


def place_of(room: int) -> Room:
    return room % STRIDE - 1, room // STRIDE - 1


def named(room: int) -> str:
    return room_name(place_of(room))


def are_adjacent(room: int, other: int) -> bool:
    gap = abs(room - other)
    return gap == 1 or gap == STRIDE
