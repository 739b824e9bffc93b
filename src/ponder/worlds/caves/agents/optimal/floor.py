"""The rooms of a small cave as the bits of an int, and the cheapest walks between them.

    12 13 14 15
     8  9 10 11        A pose is a room and a heading: 4 * room + heading.
     4  5  6  7        So a set of poses fits in one 64-bit word.
     0  1  2  3

This code runs both compiled and interpreted.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ponder.core import bits
from ponder.worlds.caves.cave import STEP_X, STEP_Y, Size
from ponder.worlds.caves.terms import CLIMB, FORWARD, LEFT, RIGHT, Room, turned

MOST_ROOMS = 16
HOME = 0

Table = np.ndarray[Any, Any]


def room_of(pose: int) -> int:
    return pose >> 2


def holds(rooms: int, room: int) -> bool:
    return rooms >> room & 1 == 1


def only(pose: int) -> int:
    return bits.shift_left(1, pose)


@dataclass(frozen=True)
class Floor:
    width: int
    height: int
    ahead: Table
    """By pose: the pose after a step forward, which is the same one at a wall."""
    in_line: Table
    """By pose: the rooms that an arrow would cross."""
    next_to: Table
    """By set of rooms: the rooms that touch any of them."""

    @classmethod
    def of(cls, size: Size) -> Self:
        width, height = size
        rooms = width * height
        ahead, in_line = np.arange(4 * rooms), np.zeros(4 * rooms, np.int64)
        next_to = np.zeros(1 << rooms, np.uint16)
        for pose in range(4 * rooms):
            room, heading = divmod(pose, 4)
            x, y = room % width + STEP_X[heading], room // width + STEP_Y[heading]
            if 0 <= x < width and 0 <= y < height:
                ahead[pose] = 4 * (y * width + x) + heading
                next_to[np.arange(1 << rooms) >> room & 1 == 1] |= 1 << y * width + x
        for _ in range(max(size)):
            in_line = np.where(ahead == np.arange(4 * rooms), 0, in_line[ahead] | 1 << (ahead >> 2))
        return cls(width, height, ahead, in_line, next_to)

    def all_rooms(self) -> int:
        return (1 << self.width * self.height) - 1

    def place_of(self, room: int) -> Room:
        return room % self.width, room // self.width

    def around(self, rooms: int) -> int:
        return int(self.next_to[rooms])

    def after(self, pose: int, action: int) -> int:
        return int(self.ahead[pose]) if action == FORWARD else turned(pose, action)

    def walks(self, rooms: int, start: int) -> Iterator[tuple[int, int]]:
        """Each pose that can be reached within `rooms`, after the fewest actions it takes: nearest first."""
        steps, wave, seen = 0, only(start), only(start)
        while wave:
            following = 0
            while wave:
                pose = bits.lowest(wave)
                wave ^= only(pose)
                yield steps, pose
                following |= only(turned(pose, LEFT)) | only(turned(pose, RIGHT))
                if holds(rooms, room_of(ahead := self.after(pose, FORWARD))):
                    following |= only(ahead)
            steps, wave, seen = steps + 1, following & ~seen, seen | following

    def way_home(self, rooms: int, start: int) -> tuple[int, int]:
        """The fewest actions that lead home within `rooms`, and the pose in which they end."""
        return self.way_to(rooms, start, HOME)

    def way_to(self, rooms: int, start: int, room: int) -> tuple[int, int]:
        for steps, pose in self.walks(rooms, start):
            if room_of(pose) == room:
                return steps, pose
        raise AssertionError("the rooms must be joined to that room")

    def distance(self, rooms: int, start: int, goal: int) -> int:
        for steps, pose in self.walks(rooms, start):
            if pose == goal:
                return steps
        raise AssertionError("the rooms must be joined to the goal")

    def first_action(self, rooms: int, start: int, goal: int) -> int:
        """How a cheapest walk to another pose begins."""
        steps = self.distance(rooms, start, goal)
        for action in FORWARD, LEFT:
            pose = self.after(start, action)
            if holds(rooms, room_of(pose)) and self.distance(rooms, pose, goal) < steps:
                return action
        return RIGHT

    def homeward(self, rooms: int, start: int) -> int:
        if room_of(start) == HOME:
            return CLIMB
        return self.first_action(rooms, start, self.way_home(rooms, start)[1])
