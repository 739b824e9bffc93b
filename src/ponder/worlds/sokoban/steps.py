"""Turns pushes into steps, and back. A push is `4 * the box's square + direction`."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import accumulate
from typing import Any

import numpy as np

from ponder.native.bitsets import flip, has
from ponder.native.containers import vector
from ponder.native.kernels import Call
from ponder.native.workspace import Workspace
from ponder.worlds.sokoban.floor import Squares, Table
from ponder.worlds.sokoban.rules import Position, Sokoban

LETTERS = "udlr"  # by direction


def moves_of(game: Sokoban, start: Position, pushes: Sequence[int]) -> str:
    """The pushes in LURD, with a shortest walk before each. It ends early at one that is out of reach."""
    floor, scratch = game.floor, np.zeros((3, game.floor.wall + 1), np.int32)
    call = Call(_steps, floor.beside, start.boxes.copy(), start.player, np.array(pushes, np.int64), *scratch)
    call.load("Sokoban's steps")
    with Workspace() as workspace:
        steps = workspace.view(call.run(workspace)[0], np.int64)
        return bytes(np.frombuffer((LETTERS + LETTERS.upper()).encode(), np.uint8)[steps]).decode()


def _steps(
    beside: Table, boxes: Squares, player: int, pushes: Table, seen: Table, onward: Table, queue: Table
) -> list[int]:
    """A walk is searched from its end until the player is met, so a short one is cheap on any board."""
    steps, wall = vector(0), len(beside) - 1
    for at in range(len(pushes)):
        box, direction, mark = pushes[at] >> 2, pushes[at] & 3, at + 1
        behind = beside[box, direction ^ 1]
        seen[wall] = seen[behind] = mark
        queue[0], head, tail = behind, 0, 1
        while seen[player] != mark:
            if head == tail:
                return steps
            for way in range(4):
                there = beside[queue[head], way]
                if seen[there] != mark and not has(boxes, there):
                    seen[there], onward[there], queue[tail] = mark, way ^ 1, there
                    tail += 1
            head += 1
        while player != behind:
            steps.append(int(onward[player]))
            player = int(beside[player, onward[player]])
        steps.append(4 + direction)
        flip(boxes, box)
        flip(boxes, beside[box, direction])
        player = box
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
