"""A board that is changed in place, with quick walks, and a count of the work done on it."""

import numpy as np

from ponder.native.marks import stateful
from ponder.worlds.sokoban.floor import Floor

BLOCKED = 2**62
NOWHERE = -1
UNREACHED = -1


@stateful
class Board:
    """A square's mark is BLOCKED, or `base` plus the steps to it. Raising `base` forgets the last walk."""

    def __init__(self, floor: Floor) -> None:
        self.beside, self.size = floor.beside, floor.wall + 1
        self.marks, self.queue = np.zeros(self.size, np.int64), np.zeros(self.size + 1, np.int32)
        self.marks[floor.wall] = BLOCKED
        self.base = 0
        self.work = 0  # in about the time that a walk takes for each square

    def clear(self) -> None:
        for square in range(self.size - 1):
            self.marks[square] = 0

    def is_free(self, square: int) -> bool:
        return bool(self.marks[square] != BLOCKED)

    def put(self, square: int) -> None:
        self.marks[square] = BLOCKED

    def lift(self, square: int) -> None:
        self.marks[square] = 0

    def move(self, source: int, target: int) -> None:
        self.lift(source)
        self.put(target)

    def ahead(self, push: int) -> int:
        """Where a push takes its box."""
        return int(self.beside[push >> 2, push & 3])

    def behind(self, push: int) -> int:
        """Where the player stands to make a push."""
        return int(self.beside[push >> 2, push & 3 ^ 1])

    def walk(self, player: int, goal: int) -> int:
        """Search breadth first, up to the goal. If that is NOWHERE, returns how many squares are in reach."""
        self.base += self.size
        beside, marks, queue, base = self.beside, self.marks, self.queue, self.base
        marks[player], queue[0], head, tail = base, player, 0, 1
        while head < tail and queue[head] != goal:
            here = queue[head]
            head += 1
            further = marks[here] + 1
            for direction in range(4):  # with no branch, since the processor could not predict it
                there = beside[here, direction]
                mark = marks[there]
                marks[there], queue[tail] = further if mark < base else mark, there
                tail += mark < base
        self.work += head + 2
        return head

    def is_reached(self, square: int) -> bool:
        """By the last walk."""
        return bool(self.base <= self.marks[square] < BLOCKED)

    def steps_to(self, square: int) -> int:
        """By the last walk; or UNREACHED."""
        return int(self.marks[square]) - self.base if self.is_reached(square) else UNREACHED

    def steps_between(self, player: int, goal: int) -> int:
        if player == goal:
            return 0
        self.walk(player, goal)
        return self.steps_to(goal)
