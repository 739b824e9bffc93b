"""A table of every place of two or three boxes and the player from which those boxes can get to targets.

It is made by playing the other way from each group of targets. More boxes can only hinder, so a position with
any group outside the table is dead. A pair is a triple whose third box is in the wall.
"""

import math
from typing import NamedTuple

import numpy as np

from ponder.native import kernels
from ponder.native.bitsets import members
from ponder.native.containers import vector
from ponder.native.marks import inlined
from ponder.worlds.sokoban.floor import Floor, Squares, Table

MOST_BITS = {2: 2**24, 3: 2**26}  # each takes some nanoseconds to fill in
MOST_GROUPS = {2: 2**13, 3: 2**11}  # of one position's boxes, since each is looked up


class Groups(NamedTuple):
    size: int
    """2 or 3; or 0 if the table would have been too large."""
    dead: Table
    offsets: Table
    """By place in a sorted group, and by square. Their sum numbers the groups without gaps."""
    players: Table
    """By group: a bit for each square."""


def group_table(floor: Floor, targets: Table, dead: Table, pulls: bool, size: int) -> Groups:
    is_live = dead == 0
    ranks = np.cumsum(is_live) - 1
    offsets = np.array([ranks, ranks * (ranks - 1) // 2, ranks * (ranks - 1) * (ranks - 2) // 6]) * is_live
    count = math.comb(is_live.sum(), size)
    if count * floor.wall > MOST_BITS[size] or not 0 < math.comb(targets.sum(), size) <= MOST_GROUPS[size]:
        return Groups(0, dead, offsets, np.zeros((0, 0), np.uint8))
    groups = Groups(size, dead, offsets, np.zeros((count, floor.wall // 8 + 1), np.uint8))
    stack = np.zeros(floor.wall, np.int32)
    kernels.run("Sokoban's groups", _fill, groups, floor.beside, np.flatnonzero(targets), pulls, stack)
    return groups


def dead_member(groups: Groups, boxes: Squares, player: int, listed: Table) -> int:
    """A box of a dead group, or -1."""
    count, offsets = 0, groups.offsets
    for box in members(boxes):
        if groups.size and groups.dead[box]:
            return box
        listed[count] = box
        count += groups.size > 0
    for high in range(count):
        for middle in range(high):
            if groups.size == 2:
                if not _is_listed(groups, offsets[0, listed[middle]] + offsets[1, listed[high]], player):
                    return int(listed[high])
                continue
            first = offsets[1, listed[middle]] + offsets[2, listed[high]]
            for low in range(middle):
                if not _is_listed(groups, first + offsets[0, listed[low]], player):
                    return int(listed[high])
    return -1


@inlined
def _is_listed(groups: Groups, row: int, player: int) -> bool:
    return bool(groups.players[row, player >> 3] >> (player & 7) & 1)


def _fill(groups: Groups, beside: Table, targets: Table, pulls: bool, stack: Table) -> None:
    wall, waiting, offsets = len(beside) - 1, vector((0, 0, 0, 0)), groups.offsets

    def enter(one: int, two: int, three: int, player: int) -> None:
        """List the player's whole region."""
        low, high = min(one, two, three), max(one, two, three)
        row = offsets[0, low] + offsets[1, one + two + three - low - high] + offsets[2, high]
        if player in (wall, one, two, three) or _is_listed(groups, row, player):
            return
        groups.players[row, player >> 3] |= 1 << (player & 7)
        stack[0], height = player, 1
        while height:
            height -= 1
            here = stack[height]
            for side in range(4):
                there = int(beside[here, side])
                if there == wall or _is_listed(groups, row, there):
                    continue
                if there in (one, two, three):
                    others = (two, three) if there == one else (one, three) if there == two else (one, two)
                    waiting.append((there, others[0], others[1], side ^ 1))
                else:
                    groups.players[row, there >> 3] |= 1 << (there & 7)
                    stack[height] = there
                    height += 1

    for high in range(len(targets)):
        for middle in range(high):
            for low in range(1 if groups.size == 2 else middle):
                for player in range(wall):
                    third = wall if groups.size == 2 else int(targets[low])
                    enter(int(targets[high]), int(targets[middle]), third, player)
                while len(waiting):
                    box, two, three, side = waiting.pop()  # the player stands on that side of the box
                    target = int(beside[box, side ^ 1 if pulls else side])
                    if target not in (wall, two, three) and not groups.dead[target]:
                        enter(target, two, three, int(beside[target, side]))
