"""Turns pushes into steps, and back. A push is `4 * the box's square + direction`."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import accumulate
from typing import Any

import numpy as np

from ponder.native.bitsets import members
from ponder.native.containers import vector
from ponder.native.kernels import Call
from ponder.native.workspace import Workspace
from ponder.worlds.sokoban.board import UNREACHED, Board
from ponder.worlds.sokoban.floor import Squares, Table
from ponder.worlds.sokoban.rules import Position, Sokoban

LETTERS = "udlr"  # by direction


def moves_of(game: Sokoban, start: Position, pushes: Sequence[int]) -> str:
    """The pushes in LURD, with a shortest walk before each. It ends early at one that is out of reach."""
    call = Call(_steps, Board(game.floor), start.boxes, start.player, np.array(pushes, np.int64))
    call.load("Sokoban's steps")
    with Workspace() as workspace:
        steps = workspace.view(call.run(workspace)[0], np.int64)
        return bytes(np.frombuffer((LETTERS + LETTERS.upper()).encode(), np.uint8)[steps]).decode()


def _steps(board: Board, boxes: Squares, player: int, pushes: Table) -> list[int]:
    """Each is a direction, plus 4 if it is a push."""
    steps = vector(0)
    for box in members(boxes):
        board.put(box)
    for push in pushes:
        square, first = board.behind(push), len(steps)
        if (length := board.steps_between(player, square)) == UNREACHED:
            break
        for _ in range(length):
            steps.append(0)
        for left in range(length - 1, -1, -1):  # from the walk's end, each time to a square that is nearer
            way = next(way for way in range(4) if board.steps_to(board.beside[square, way]) == left)
            steps[first + left], square = way ^ 1, int(board.beside[square, way])
        steps.append(4 + (push & 3))
        player = push >> 2
        board.move(player, board.ahead(push))
    return steps


def pushes_of(game: Sokoban, start: Position, moves: str) -> list[int]:
    """From legal moves whose pushes are in upper case."""
    pushes, player, beside = [], start.player, game.floor.beside.tolist()
    for letter, direction in zip(moves, directions_of(moves), strict=True):
        player = beside[player][direction]
        if letter.isupper():
            pushes.append(4 * player + direction)
    return pushes


def directions_of(moves: str) -> Iterable[int]:
    return map(LETTERS.index, moves.lower())


class Trail(Sequence[Position]):
    """The positions along some moves, made when they are asked for: together they may not fit in memory."""

    def __init__(self, game: Sokoban, start: Position, moves: str) -> None:
        self._game, self._start, self.moves = game, start, moves
        self._latest = 0, start

    def __len__(self) -> int:
        return len(self.moves) + 1

    def __iter__(self) -> Iterator[Position]:
        return accumulate(directions_of(self.moves), self._game.result, initial=self._start)

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return list(self)[index]
        wanted, (at, position) = range(len(self))[index], self._latest
        if at > wanted:
            at, position = 0, self._start
        position = reduce(self._game.result, directions_of(self.moves[at:wanted]), position)
        self._latest = wanted, position
        return position
