"""A table of every place of two boxes and the player from which both boxes can get to targets.

It is made by playing the other way from each pair of targets. More boxes can only hinder, so a position with
any pair outside the table is dead.
"""

import numpy as np

from ponder.native import kernels
from ponder.native.bitsets import members
from ponder.native.containers import vector
from ponder.native.marks import inlined
from ponder.worlds.sokoban.floor import Floor, Squares, Table

LARGEST_FLOOR = 320


def pair_table(floor: Floor, targets: Table, pulls: bool) -> Table:
    """By the lower box and the higher one: a bit for each square of the player. Empty if too large."""
    size = floor.wall if floor.wall <= LARGEST_FLOOR else 0
    table = np.zeros((size, size, size // 8 + 1), np.uint8)
    if size:
        stack = np.zeros(size, np.int32)
        kernels.run("Sokoban's pairs", _fill, floor.beside, np.flatnonzero(targets), pulls, table, stack)
    return table


def dead_partner(table: Table, boxes: Squares, player: int) -> int:
    """A box of a dead pair, or -1."""
    if len(table):
        for high in members(boxes):
            for low in members(boxes):
                if low >= high:
                    break
                if not _is_listed(table, low, high, player):
                    return high
    return -1


@inlined
def _is_listed(table: Table, one: int, other: int, player: int) -> bool:
    return bool(table[min(one, other), max(one, other), player >> 3] >> (player & 7) & 1)


def _fill(beside: Table, targets: Table, pulls: bool, table: Table, stack: Table) -> None:
    wall, waiting = len(table), vector((0, 0, 0))

    def enter(one: int, other: int, player: int) -> None:
        """List the player's whole region."""
        if player in (wall, one, other) or _is_listed(table, one, other, player):
            return
        low, high = min(one, other), max(one, other)
        table[low, high, player >> 3] |= 1 << (player & 7)
        stack[0], height = player, 1
        while height:
            height -= 1
            here = stack[height]
            for side in range(4):
                there = int(beside[here, side])
                if there in (low, high):
                    waiting.append((there, low + high - there, side ^ 1))
                elif there != wall and not _is_listed(table, low, high, there):
                    table[low, high, there >> 3] |= 1 << (there & 7)
                    stack[height] = there
                    height += 1

    for at in range(len(targets)):
        for earlier in range(at):
            for player in range(wall):
                enter(targets[at], targets[earlier], player)
    while len(waiting):
        box, other, side = waiting.pop()  # the player stands on that side of the box
        target = int(beside[box, side ^ 1 if pulls else side])
        if target not in (wall, other):
            enter(target, other, int(beside[target, side]))
