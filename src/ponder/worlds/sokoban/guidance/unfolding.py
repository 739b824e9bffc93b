"""Turns a path of macro moves into single pushes."""

import numpy as np

from ponder.native.bitsets import has, members
from ponder.native.containers import vector
from ponder.native.kernels import Call
from ponder.native.workspace import Workspace
from ponder.worlds.sokoban.floor import Floor, Squares, Table, walk
from ponder.worlds.sokoban.macros import ANYWHERE, NO_STATE, Mover
from ponder.worlds.sokoban.rules import Position


def pushes_along(floor: Floor, path: list[Position]) -> list[int]:
    """Each is `4 * the box's square + direction`. The last position's player may be ANYWHERE."""
    boxes, players = np.array([each.boxes for each in path]), np.array([each.player for each in path])
    call = Call(_unfold, floor, Mover(floor), boxes, players, np.zeros(floor.wall + 1, np.uint8))
    call.load("Sokoban's pushes")
    with Workspace() as workspace:
        return workspace.read(call.run(workspace)[0], np.int64)


def _unfold(floor: Floor, mover: Mover, boxes: Table, players: Table, nothing: Table) -> list[int]:
    """From the last push to the first, which is the order in which the mover remembers them."""
    pushes, before, after = vector(0), floor.goals.copy(), floor.goals.copy()
    for step in range(len(players) - 1, 0, -1):
        for word in range(len(before)):
            before[word], after[word] = boxes[step - 1, word], boxes[step, word]
        mover.place(before)
        mover.number_regions()
        # A box may also come back to its square, just to let the player through. Then it could be any box.
        is_round_trip = all(before[word] == after[word] for word in range(len(before)))
        for box in members(before):
            if is_round_trip or not has(after, box):
                mover.explore(box, mover.region[players[step - 1]], False, nothing, len(mover.spots))
                at = _arrival(floor, mover, box, before, after, players[step])
                if at != NO_STATE:
                    while mover.pushes[at]:
                        pushes.append(4 * (mover.spots[mover.earlier[at]] >> 2) + (mover.spots[at] & 3 ^ 1))
                        at = mover.earlier[at]
                    break
    for at in range(len(pushes) // 2):
        pushes[at], pushes[len(pushes) - 1 - at] = pushes[len(pushes) - 1 - at], pushes[at]
    return pushes


def _arrival(floor: Floor, mover: Mover, box: int, before: Squares, after: Squares, player: int) -> int:
    for at in range(mover.count):
        square, side = mover.spots[at] >> 2, mover.spots[at] & 3
        is_there = has(after, square) and (square == box or not has(before, square))
        if is_there and player in (ANYWHERE, walk(floor, after, floor.beside[square, side])[1]):
            return at
    return NO_STATE
