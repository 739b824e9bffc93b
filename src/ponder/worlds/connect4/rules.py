"""The rules of Connect Four, and its hooks for deciders. This code runs both compiled and interpreted."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ponder.core import bits
from ponder.core.errors import InputError
from ponder.core.picture import Picture, Piece, Target
from ponder.native.marks import PYTHON_ONLY, compiled
from ponder.worlds.connect4.board import (
    BOARD,
    CELLS,
    COLUMNS,
    ROWS,
    STRIDE,
    column_of,
    has_four,
    mirrored,
    playable,
    threats,
)
from ponder.worlds.connect4.tactics import against_following_up, against_odd_threat, safe_cells

CENTRE_FIRST = (3, 2, 4, 1, 5, 0, 6)
SYMMETRIC_STONES = 8  # with more, a position's mirror image hardly ever comes up


class Position(NamedTuple):
    mine: int
    """The stones of the player to move."""
    taken: int


@compiled
@dataclass(frozen=True)
class ConnectFour:
    """An action is a column, from 0, and is named from 1."""

    moves: str = field(default="", metadata=PYTHON_ONLY)
    """The columns that have been played before the start."""
    first: Position = field(init=False, repr=False)

    players = 2

    def __post_init__(self) -> None:
        object.__setattr__(self, "first", self.after(self.moves))

    def start(self) -> Position:
        return self.first

    def actions(self, position: Position) -> Iterator[int]:
        for column in range(COLUMNS):
            if playable(position.taken) & column_of(column):
                yield column

    def result(self, position: Position, column: int) -> Position:
        mine, taken = position
        return Position(taken ^ mine, taken | playable(taken) & column_of(column))

    def player(self, position: Position) -> int:
        return bits.count(position.taken) & 1

    def is_over(self, position: Position) -> bool:
        return has_four(position.taken ^ position.mine) or position.taken == BOARD

    def score(self, position: Position, player: int) -> int:
        """0 for a draw, or else plus or minus 22 less the winner's stones, which rewards quick wins."""
        winner = position.taken ^ position.mine
        worth = has_four(winner) * (CELLS // 2 + 1 - bits.count(winner))
        return -worth if player == self.player(position) else worth

    def points(self, position: Position, player: int) -> float:
        """1 for a win, 0.5 for a draw and 0 for a loss."""
        score = self.score(position, player)
        return 0.5 + 0.5 * (int(score > 0) - int(score < 0))

    def rollout(self, position: Position, random: float) -> int:
        """A legal column, each as likely as any other. Few are full, so one is drawn before looking."""
        cells, column = playable(position.taken), int(random * COLUMNS)
        if cells & column_of(column):
            return column
        for _ in range(int((random * COLUMNS - column) * bits.count(cells))):
            cells &= cells - 1
        return bits.lowest(cells) // STRIDE

    def bounds(self, position: Position) -> tuple[int, int]:
        """The least and the most that the player to move can score."""
        mine, taken = position
        left = CELLS - bits.count(taken)
        if threats(mine, taken) & playable(taken):
            return (left + 1) // 2, (left + 1) // 2
        if not safe_cells(mine, taken):
            return -(left // 2), -(left // 2)
        least, most = -(max(left - 2, 0) // 2), (left - 1) // 2
        return least, min(
            most, against_odd_threat(mine, taken) if left & 1 else against_following_up(mine, taken)
        )

    def candidates(self, position: Position) -> Iterator[tuple[int, int]]:
        """The moves that do not lose at once, ranked mostly by the threats that they leave."""
        mine, taken = position
        cells, wasted = safe_cells(mine, taken), threats(mine, taken) >> 1
        out_of_reach = threats(taken ^ mine, taken) << 1
        for column in CENTRE_FIRST:
            if cell := cells & column_of(column):
                made = threats(mine | cell, taken)
                urgent = made & playable(taken | cell)
                is_unstoppable = urgent & (urgent - 1 | made >> 1) != 0
                bonus = 10 * is_unstoppable + (urgent != 0) - 6 * (cell & wasted != 0)
                yield column, bits.count(made & ~out_of_reach) + bonus

    def key(self, position: Position) -> int:
        """Adding `taken` marks each column's height, so only mirror images share a key."""
        key = position.mine + position.taken
        return min(key, mirrored(key)) if bits.count(position.taken) <= SYMMETRIC_STONES else key

    def all_actions(self) -> range:
        return range(COLUMNS)

    def observation(self, position: Position) -> np.ndarray[Any, Any]:
        """Two planes, with the top row first: the stones of the player to move, and the other's."""
        cells = np.add.outer(np.arange(ROWS)[::-1], STRIDE * np.arange(COLUMNS))
        return np.array(
            [stones >> cells & 1 for stones in (position.mine, position.taken ^ position.mine)], bool
        )

    def name(self, column: int) -> str:
        return str(column + 1)

    def after(self, moves: str) -> Position:
        """The position after these columns, as in "4453"."""
        position = Position(0, 0)
        for number, digit in enumerate(moves, 1):
            if digit not in "1234567":
                raise InputError(f"move {number} is {digit!r}, but the columns are 1 to {COLUMNS}.")
            if self.is_over(position):
                raise InputError(f"move {number} comes after the end of the game.")
            if int(digit) - 1 not in self.actions(position):
                raise InputError(f"move {number} is in column {digit}, which is full.")
            position = self.result(position, int(digit) - 1)
        return position

    def picture(self, position: Position) -> Picture:
        first = position.taken ^ position.mine if self.player(position) else position.mine
        stones = (
            Piece(ROWS - 1 - row, column, "first" if first >> cell & 1 else "second")
            for column in range(COLUMNS)
            for row in range(ROWS)
            if position.taken >> (cell := STRIDE * column + row) & 1
        )
        names = tuple(map(self.name, range(COLUMNS)))
        targets = tuple(Target(row, column, name) for column, name in enumerate(names) for row in range(ROWS))
        return Picture((("slot",) * COLUMNS,) * ROWS, tuple(stones), column_names=names, targets=targets)

    def show(self, position: Position) -> str:
        marks = {
            (each.row, each.column): "XO"[each.kind == "second"] for each in self.picture(position).pieces
        }
        rows = [" ".join(marks.get((row, column), ".") for column in range(COLUMNS)) for row in range(ROWS)]
        return "\n".join([*rows, " ".join(map(self.name, range(COLUMNS)))])
