"""How good a 2048 board looks. This code runs both compiled and interpreted.

The features, and their weights apart from ALIVE, are those published with Robert Xiao's nneonneo/2048-ai.
"""

import numpy as np
from numpy.typing import NDArray

from ponder.worlds.game2048.board import SIDE, every_row, row_at, transposed, without_gaps
from ponder.worlds.game2048.rules import Game2048, Position
from ponder.worlds.heuristics import made_for

ALIVE = 600_000  # for each line, so that even a large tile out of place looks better than a finished game
EMPTY_CELL, MERGING_TILE = 270, 700
DISORDER, DISORDER_POWER = 47, 4
BULK, BULK_POWER = 11, 3.5


def _worth_of_lines() -> NDArray[np.int32]:
    rows = every_row()
    packed = without_gaps(rows)
    pairs = (packed[:, 1:] == packed[:, :-1]) & (packed[:, 1:] > 0)
    merging = np.pad(pairs, ((0, 0), (0, 1))) | np.pad(pairs, ((0, 0), (1, 0)))
    steps = np.diff(rows.astype(np.int64) ** DISORDER_POWER)
    disorder = np.minimum(steps.clip(min=0).sum(axis=1), -steps.clip(max=0).sum(axis=1))
    by_cell = EMPTY_CELL * (rows == 0) + MERGING_TILE * merging - BULK * rows.astype(float) ** BULK_POWER
    worth: NDArray[np.int32] = (ALIVE + by_cell.sum(axis=1) - DISORDER * disorder).round().astype(np.int32)
    return worth


LINE_WORTH = _worth_of_lines()


@made_for(Game2048)
def orderliness(game: Game2048, position: Position, player: int) -> int:
    """Rewards rows and columns that run in order, with gaps and tiles about to merge. It is not a score."""
    rows, columns, worth = position.board, transposed(position.board), 0
    for line in range(SIDE):
        worth += int(LINE_WORTH[row_at(rows, line)]) + int(LINE_WORTH[row_at(columns, line)])
    return worth
