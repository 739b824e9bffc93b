"""The rules of the sliding-tile puzzle."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ponder.core.picture import Picture, Piece
from ponder.native.marks import PYTHON_ONLY, compiled
from ponder.worlds.npuzzle.board import STEPS, Board, can_reach
from ponder.worlds.npuzzle.files import parse_board, parse_goal
from ponder.worlds.npuzzle.geometry import OFFSET, ROW, Geometry, geometry_of
from ponder.worlds.npuzzle.packing import State, blank_of, pack, slid, tile_at
from ponder.worlds.targets import targets_around


@compiled
@dataclass(frozen=True, init=False)
class NPuzzle:
    """Slide tiles into the blank until they match the goal.

    An action is how many cells the blank moves on, counting row by row: `name` gives U, D, L or R.
    """

    board: Board = field(metadata=PYTHON_ONLY)
    target: Board = field(metadata=PYTHON_ONLY)
    rows: int = field(repr=False)
    columns: int = field(repr=False)
    first: State = field(repr=False)
    geometry: Geometry = field(repr=False, compare=False)

    def __init__(self, board: Board | str, goal: Board | str = "blank-last") -> None:
        board = parse_board(board) if isinstance(board, str) else board
        goal = parse_goal(goal, board.rows, board.columns) if isinstance(goal, str) else goal
        can_reach(board, goal)  # refuses a goal of another shape
        vars(self).update(board=board, target=goal, rows=board.rows, columns=board.columns)
        vars(self).update(first=pack(board.tiles), geometry=geometry_of(goal))

    def start(self) -> State:
        return self.first

    def goal(self) -> State:
        return self.geometry.goal

    def is_goal(self, state: State) -> bool:
        return state == self.geometry.goal

    def can_reach_goal(self, state: State) -> bool:
        return can_reach(self.board_of(state), self.target)

    def actions(self, state: State) -> Iterator[int]:
        yield from self.actions_after(state, state)

    def actions_after(self, state: State, previous: State) -> Iterator[int]:
        moves = int(self.geometry.onward[blank_of(state) * ROW + blank_of(previous)])
        while moves:
            yield (moves & 255) - OFFSET
            moves >>= 8

    def result(self, state: State, action: int) -> State:
        blank = blank_of(state)
        return slid(state, blank + action, blank)

    def all_actions(self) -> list[int]:
        return [down * self.columns + right for down, right in STEPS.values()]

    def observation(self, state: State) -> np.ndarray[Any, Any]:
        """A plane for each tile, the blank first, which marks its cell."""
        tiles = np.array([tile_at(state, cell) for cell in range(self.rows * self.columns)])
        return np.asarray(np.equal.outer(np.arange(len(tiles)), tiles.reshape(self.rows, self.columns)))

    def board_of(self, state: State) -> Board:
        return replace(
            self.board, tiles=tuple(tile_at(state, cell) for cell in range(self.rows * self.columns))
        )

    def name(self, action: int) -> str:
        return next(move for move, (down, right) in STEPS.items() if down * self.columns + right == action)

    def show(self, state: State) -> str:
        return self.board_of(state).text()

    def picture(self, state: State) -> Picture:
        pieces = [
            Piece(
                *divmod(cell, self.columns),
                "placed" if self.target.tiles[cell] == tile else "tile",
                str(tile),
            )
            for cell, tile in enumerate(self.board_of(state).tiles)
            if tile
        ]
        targets = targets_around(divmod(blank_of(state), self.columns), (self.rows, self.columns), STEPS)
        return Picture((("floor",) * self.columns,) * self.rows, tuple(pieces), targets=targets)
