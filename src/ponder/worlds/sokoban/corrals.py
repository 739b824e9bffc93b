"""Corral pruning: where some pushes must be made sooner or later, and can be made now, try only those.

A corral is floor that the player cannot reach, with the boxes that close it in. If work is left in it, one
of its boxes must move. If every possible first move goes inwards and is open to the player now, making it
at once blocks nothing outside, so no solution gets longer in pushes. With no such move, the level is lost.
"""

import numpy as np

from ponder.native.bitsets import flip, has
from ponder.worlds.sokoban.floor import FAR, Floor, Squares, Table

MOST_TRIED = 8  # corrals in one position
NO_CORRAL = 2**31


def boxes_worth_pushing(floor: Floor, boxes: Squares, steps: Table) -> Squares:
    """The boxes of the corral that allows the fewest pushes; all boxes if no corral settles the matter."""
    best, fewest, tries = boxes, NO_CORRAL, 0
    tried = boxes.copy()
    for square in range(floor.wall):
        if steps[square] == FAR and not has(tried, square) and tries < MOST_TRIED:
            corral = np.zeros(len(boxes), np.int64)
            pushes = _grow(floor, boxes, steps, square, corral)
            tries += 1
            for word in range(len(boxes)):
                tried[word] |= corral[word]
                corral[word] &= boxes[word]
            if pushes < fewest:
                best, fewest = corral, pushes
    return best


def _grow(floor: Floor, boxes: Squares, steps: Table, first: int, corral: Squares) -> int:
    """Fill in the corral around `first`, and count the pushes into it; NO_CORRAL if it settles nothing.

    Whatever stands in the way of a push and is out of the player's reach joins the corral too.
    """
    queue, head, tail = np.empty(floor.wall, np.int32), 0, 1
    queue[0], pushes, has_work, is_sealed = first, 0, False, True
    flip(corral, first)
    while head < tail:
        here = int(queue[head])
        head += 1
        has_work |= has(boxes, here) != has(floor.goals, here)
        for direction in range(4):
            joining = ahead = int(floor.beside[here, direction])
            if has(boxes, here):
                behind = int(floor.beside[here, direction ^ 1])
                is_held = has(boxes, ahead) and has(corral, ahead)
                if behind == floor.wall or floor.is_dead(ahead) or is_held:
                    continue
                if steps[behind] == FAR:
                    joining = behind
                elif steps[ahead] == FAR:
                    pushes += not has(boxes, ahead)
                else:
                    is_sealed = False
                    continue
            if joining != floor.wall and not has(corral, joining):
                flip(corral, joining)
                queue[tail] = joining
                tail += 1
    return pushes if has_work and is_sealed else NO_CORRAL
