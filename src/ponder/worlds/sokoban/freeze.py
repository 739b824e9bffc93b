"""Freeze deadlocks: boxes that block one another for ever, with one of them off its goal."""

import numpy as np

from ponder.native import kernels
from ponder.native.bitsets import flip, has, members
from ponder.worlds.sokoban.floor import Floor, Squares

LARGEST_CLUSTER = 48  # farther boxes are taken to be absent, which can only hide a deadlock


def _can_move(floor: Floor, boxes: Squares, box: int) -> bool:
    """Whether, on some axis, both sides are free and a box could live on one of them."""
    for direction in range(0, 4, 2):
        one, other = int(floor.beside[box, direction]), int(floor.beside[box, direction + 1])
        is_free = one != floor.wall and other != floor.wall and not has(boxes, one) and not has(boxes, other)
        if is_free and not (floor.is_dead(one) and floor.is_dead(other)):
            return True
    return False


def keep_frozen(floor: Floor, boxes: Squares) -> None:
    """Take away any box that can move, again and again. Those that remain can never move at all."""
    is_shrinking = True
    while is_shrinking:
        is_shrinking = False
        for box in members(boxes):
            if _can_move(floor, boxes, box):
                flip(boxes, box)
                is_shrinking = True


def is_frozen_off_goal(floor: Floor, boxes: Squares, box: int) -> bool:
    """Whether the cluster around `box` is deadlocked."""
    if _can_move(floor, boxes, box):
        return False
    cluster, stuck = np.empty(LARGEST_CLUSTER, np.int32), np.zeros(len(boxes), np.int64)
    cluster[0], head, size = box, 0, 1
    flip(stuck, box)
    while head < size:
        for direction in range(4):
            neighbour = int(floor.beside[cluster[head], direction])
            if size < LARGEST_CLUSTER and has(boxes, neighbour) and not has(stuck, neighbour):
                flip(stuck, neighbour)
                cluster[size] = neighbour
                size += 1
        head += 1
    keep_frozen(floor, stuck)
    return any(stuck[word] & ~floor.goals[word] for word in range(len(stuck)))


def frozen_boxes(floor: Floor, boxes: Squares) -> Squares:
    """All the boxes that can never move, on a goal or not."""
    stuck = boxes.copy()
    kernels.run("Sokoban's frozen boxes", keep_frozen, floor, stuck)
    return stuck
