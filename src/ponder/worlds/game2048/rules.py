"""The rules of 2048. This code runs both compiled and interpreted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ponder.core import bits
from ponder.core.errors import InputError
from ponder.core.game import CHANCE
from ponder.core.picture import Picture, Piece
from ponder.native.marks import compiled, inlined
from ponder.worlds.game2048.board import (
    CELL_BITS,
    CELLS,
    DIRECTIONS,
    DOWN,
    LEFT,
    RIGHT,
    SIDE,
    TOP_RANK,
    UP,
    empty_cells,
    rank_at,
    slid,
)

NAMES = ("up", "down", "left", "right")
TILES = (0, *(2**rank for rank in range(1, TOP_RANK + 1)))
NEW_TWO, NEW_FOUR = CELLS, 2 * CELLS  # chance's actions are one of these, plus the cell
TWO_CHANCE, FOUR_CHANCE = 0.9, 0.1


class Position(NamedTuple):
    board: int
    unearned: int
    """What the tiles that no merge made would have scored. With it, the board tells the score."""
    due: int
    """How many tiles chance must place before the next move."""


@compiled
@dataclass(frozen=True)
class Game2048:
    """Actions 0 to 3 are up, down, left and right. The largest tile is 32768: two of those do not merge."""

    players = 1
    has_running_score = True
    ENDINGS = tuple(map(str, TILES[1:]))

    def start(self) -> Position:
        return Position(0, 0, 2)

    def player(self, position: Position) -> int:
        return CHANCE if position.due else 0

    def actions(self, position: Position) -> Iterator[int]:
        for direction in DIRECTIONS:
            if slid(position.board, direction) != position.board:
                yield direction

    def outcomes(self, position: Position) -> Iterator[tuple[int, float]]:
        empty = empty_cells(position.board)
        share = 1 / bits.count(empty)
        while empty:
            cell = bits.lowest(empty) // CELL_BITS
            yield NEW_TWO + cell, TWO_CHANCE * share
            yield NEW_FOUR + cell, FOUR_CHANCE * share
            empty &= empty - 1

    def result(self, position: Position, action: int) -> Position:
        board, unearned, due = position
        if not due:
            return Position(slid(board, action), unearned, 1)
        rank, cell = action // CELLS, action % CELLS
        return Position(board | bits.shift_left(rank, CELL_BITS * cell), unearned + earned_by(rank), due - 1)

    def successors(self, position: Position) -> Iterator[Position]:
        """The results of the actions, with each slide made once."""
        board, unearned, _ = position
        for after in slid(board, UP), slid(board, DOWN), slid(board, LEFT), slid(board, RIGHT):
            if after != board:
                yield Position(after, unearned, 1)

    @inlined
    def is_over(self, position: Position) -> bool:
        return not position.due and not empty_cells(position.board) and not can_merge(position.board)

    def score(self, position: Position, player: int = 0) -> int:
        """The sum of the tiles that merging has made."""
        return sum(earned_by(rank_at(position.board, cell)) for cell in range(CELLS)) - position.unearned

    def all_actions(self) -> tuple[int, ...]:
        return UP, DOWN, LEFT, RIGHT

    def observation(self, position: Position) -> np.ndarray[Any, Any]:
        """Sixteen planes: the empty cells, the twos, the fours and so on."""
        ranks = np.array([rank_at(position.board, cell) for cell in range(CELLS)])
        return np.asarray(np.equal.outer(np.arange(len(TILES)), ranks.reshape(SIDE, SIDE)))

    def situation(self, position: Position) -> int:
        return position.board

    def ending(self, position: Position) -> int:
        return top_rank(position.board) - 1 if self.is_over(position) else -1

    def outcome(self, position: Position) -> str:
        return str(TILES[top_rank(position.board)])

    def name(self, action: int) -> str:
        if action < NEW_TWO:
            return NAMES[action]
        row, column = divmod(action % CELLS, SIDE)
        return f"{TILES[action // CELLS]} in row {row + 1}, column {column + 1}"

    def position(self, rows: Sequence[Sequence[int]]) -> Position:
        """The player is to move, with no score yet, on four rows of four tiles. 0 is an empty cell."""
        tiles = [tile for row in rows for tile in row]
        if [len(row) for row in rows] != [SIDE] * SIDE or not any(tiles) or not set(tiles) <= set(TILES):
            raise InputError(f"A board is four rows of four numbers, each 0 or a tile from 2 to {TILES[-1]}.")
        ranks = [TILES.index(tile) for tile in tiles]
        board = bits.word(sum(rank << CELL_BITS * cell for cell, rank in enumerate(ranks)))
        return Position(board, sum(map(earned_by, ranks)), 0)

    def rows(self, position: Position) -> list[list[int]]:
        tiles = [TILES[rank_at(position.board, cell)] for cell in range(CELLS)]
        return [tiles[first : first + SIDE] for first in range(0, CELLS, SIDE)]

    def show(self, position: Position) -> str:
        return "\n".join(" ".join(f"{tile or '.':>5}" for tile in row) for row in self.rows(position))

    def picture(self, position: Position) -> Picture:
        pieces = (
            Piece(row, column, "tile", str(tile))
            for row, tiles in enumerate(self.rows(position))
            for column, tile in enumerate(tiles)
            if tile
        )
        return Picture((("floor",) * SIDE,) * SIDE, tuple(pieces), caption=f"Score {self.score(position):,}")


def earned_by(rank: int) -> int:
    """The score for building a tile from twos: each round of merging adds the tile's own number."""
    return max(rank - 1, 0) << rank


def can_merge(full_board: int) -> bool:
    return slid(full_board, LEFT) != full_board or slid(full_board, UP) != full_board


def top_rank(board: int) -> int:
    return max(rank_at(board, cell) for cell in range(CELLS))
