"""A level's floor as tables. Its squares are numbered row by row, and a set of them is an array of bits."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ponder.native import kernels
from ponder.native.bitsets import flip, members
from ponder.native.marks import PYTHON_ONLY, compiled_as
from ponder.worlds.sokoban.level import Level, Square

Table = np.ndarray[Any, Any]
Squares = Table  # a bit for each square, in 64-bit words

# By position here, `direction ^ 1` is the opposite one.
DIRECTIONS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
FAR = 2**16 - 1  # the distance to what cannot be reached
MOST_MATCHED_GOALS = 128
SMALL_FLOOR = 120  # squares; up to here a walk is quicker in the interpreter than a call into a kernel


@dataclass(frozen=True)
class Floor:
    squares: tuple[Square, ...] = field(metadata=PYTHON_ONLY)
    wall: int  # the number that stands for every wall: one past the last square
    beside: Table  # by square and direction
    goals: Squares
    to_any_goal: Table  # by square: the pushes that a lone box needs. FAR marks a dead square, and the wall
    to_goal: Table  # the same by square and goal; it has no columns if there are too many goals

    def set_of(self, chosen: frozenset[Square]) -> Squares:
        return _as_bits((at for at, square in enumerate(self.squares) if square in chosen), self.wall)

    def is_dead(self, square: int) -> bool:
        """Whether no goal can be reached by a box on this square."""
        return bool(self.to_any_goal[square] == FAR)


@functools.lru_cache(maxsize=8)
def floor_of(level: Level) -> Floor:
    squares = tuple(sorted(level.floor))
    number, wall = {square: at for at, square in enumerate(squares)}, len(squares)
    steps = DIRECTIONS.values()
    rows = [
        [number.get((row + down, column + right), wall) for down, right in steps] for row, column in squares
    ]
    beside = np.array([*rows, [wall] * 4], np.int32)
    goals = np.array(sorted(number[goal] for goal in level.goals & level.floor), np.int32)
    pushes = np.full((wall + 1, 1 + len(goals) * (len(goals) <= MOST_MATCHED_GOALS)), FAR, np.uint16)
    kernels.run("Sokoban's tables", _count_pushes, beside, goals, pushes, np.empty(wall, np.int32))
    return Floor(
        squares, wall, beside, _as_bits(goals.tolist(), wall), pushes[:, 0].copy(), pushes[:, 1:].copy()
    )


def _as_bits(numbers: Iterable[int], wall: int) -> Squares:
    squares = np.zeros(wall // 64 + 1, np.int64)
    for number in numbers:
        flip(squares, number)
    return squares


def marks_of(floor: Floor, squares: Squares) -> Table:
    """A set of bits as a byte for each square, and one for the wall."""
    return np.unpackbits(squares.view(np.uint8), bitorder="little")[: floor.wall + 1].copy()


def _count_pushes(beside: Table, goals: Table, pushes: Table, queue: Table) -> None:
    """Pull a lone box away from all the goals at once for column 0, and from each goal for its own column.

    The player may jump, which suits a floor of any size. `guidance/reach.py` makes the player walk round.
    """
    wall = len(beside) - 1
    for column in range(pushes.shape[1]):
        head = tail = 0
        for at in range(len(goals)):
            if column in (0, at + 1):
                pushes[goals[at], column], queue[tail] = 0, goals[at]
                tail += 1
        while head < tail:
            box = queue[head]
            head += 1
            for direction in range(4):
                earlier = beside[box, direction]
                if beside[earlier, direction] != wall and pushes[earlier, column] == FAR:
                    pushes[earlier, column], queue[tail] = pushes[box, column] + 1, earlier
                    tail += 1


def _spread(beside: Table, boxes: Squares, player: int, steps: Table, queue: Table) -> int:
    """Fill in the steps that the player needs to each square, and return the lowest square in reach.

    A search that keeps a `Board` walks on that. This is for a set of boxes that is seen once.
    """
    wall, lowest = len(beside) - 1, player
    for square in range(wall):
        steps[square] = FAR
    steps[wall] = steps[player] = 0  # so that walls look visited, and boxes too
    for box in members(boxes):
        steps[box] = 0
    queue[0], head, tail = player, 0, 1
    while head < tail:
        here = int(queue[head])
        head += 1
        lowest, further = min(lowest, here), int(steps[here]) + 1
        for direction in range(4):  # with no branch, since the processor could not predict it
            there = int(beside[here, direction])
            known = int(steps[there])
            steps[there], queue[tail] = min(known, further), there
            tail += known == FAR
    for box in members(boxes):
        steps[box] = FAR
    steps[wall] = FAR
    return lowest


@compiled_as(_spread)
def _spread_from_python(beside: Table, boxes: Squares, player: int, steps: Table, queue: Table) -> int:
    if len(beside) <= SMALL_FLOOR:
        return _spread(beside, boxes, player, steps, queue)
    return int(kernels.run("Sokoban's walks", _spread, beside, boxes, player, steps, queue)[0])


def walk(floor: Floor, boxes: Squares, player: int) -> tuple[Table, int]:
    """The steps to each square, and the lowest square in reach, which names the player's region."""
    steps, queue = np.empty(floor.wall + 1, np.int32), np.empty(floor.wall + 1, np.int32)
    return steps, _spread_from_python(floor.beside, boxes, player, steps, queue)
