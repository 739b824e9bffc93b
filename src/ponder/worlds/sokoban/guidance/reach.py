"""Where a lone box can go, with some squares walled off."""

import numpy as np

from ponder.native import kernels
from ponder.worlds.sokoban.floor import FAR, Floor, Table
from ponder.worlds.sokoban.macros import ANYWHERE, Mover


def distances(floor: Floor, walls: Table, origins: Table, pulls: bool) -> Table:
    """The pushes or pulls to each square, for each row of `walls` and each of the origins in its row."""
    origins = np.array(np.broadcast_to(origins, (len(walls), origins.shape[-1])), np.int64, order="C")
    found = np.full((*origins.shape, floor.wall + 1), FAR, np.uint16)
    nothing = np.zeros(floor.wall + 1, np.uint8)
    kernels.run(
        "Sokoban's distances", _fill, Mover(floor), np.array(walls, np.uint8), origins, pulls, nothing, found
    )
    return found


def _fill(mover: Mover, walls: Table, origins: Table, pulls: bool, nothing: Table, found: Table) -> None:
    for row in range(len(walls)):
        for square in range(mover.wall + 1):
            mover.blocked[square] = walls[row, square] or square == mover.wall
        for column in range(origins.shape[1]):
            mover.explore(origins[row, column], ANYWHERE, pulls, nothing, len(mover.spots))
            for at in range(mover.count - 1, -1, -1):
                found[row, column, mover.spots[at] >> 2] = mover.pushes[at]
            found[row, column, origins[row, column]] = 0
