"""What an agent has sensed, and what follows from that at once. This code runs both compiled and interpreted.

In `wumpus` these deductions find every safe room. In `wampa`, `certainty.py` finds those that rest on the
rule of one feature a room.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ponder.native.marks import stateful
from ponder.worlds.caves.cave import EAST, LONGEST_SIDE, NORTH
from ponder.worlds.caves.inference.grid import (
    HOME,
    NOWHERE,
    STEPS,
    STRIDE,
    are_adjacent,
    new_grid,
    place_of,
    room_at,
)
from ponder.worlds.caves.rules import CaveGame
from ponder.worlds.caves.terms import FORWARD, GRAB, RIGHT, SHOOT, turned

# The notes on a room. A calm room is one with no breeze.
VISITED, BREEZY, SMELLY = 1, 2, 4
SEEN = 8  # visited, or next to a visited room and not known to be a wall
NO_PIT = 16  # visited, or next to a calm room
LAIR = 32  # one of `lairs`
THREAT = 64  # one of `lairs`, while the wumpus lives
NO_ACTION = -1


@stateful
class Knowledge:
    """Tell it each action with `did`, and each percept with `sense`."""

    def __init__(self, game: CaveGame) -> None:
        self.game = game
        self.notes = new_grid(np.uint8)
        self.breezes, self.breeze_count = new_grid(np.int64), 0
        self.lairs, self.lair_count = np.zeros(LONGEST_SIDE, np.int64), 0
        """Once the wumpus was smelled or killed: the rooms in which it may be, or have been."""
        self.least_height = 0
        self.forget()

    def forget(self) -> None:
        for at in range(self.lair_count):
            self.notes[self.lairs[at]] = 0
        self.notes[: (self.least_height + 2) * STRIDE] = 0
        self.room, self.heading, self.last_action = HOME, self.game.FIRST_HEADING, NO_ACTION
        self.breeze_count = self.lair_count = self.visited_count = self.steps = 0
        self.gold_room, self.has_gold = NOWHERE, False
        self.shot_from, self.shot_heading, self.is_killed = NOWHERE, 0, False
        # The cave holds every room that was visited, and ends at a bump.
        self.least_width = self.least_height = 1
        self.most_width, self.most_height = self.game.largest_size()

    def did(self, action: int) -> None:
        self.last_action = action
        self.steps += 1
        if action <= RIGHT:
            self.heading = turned(self.heading, action)
        elif action == GRAB:
            self.has_gold = self.has_gold or self.room == self.gold_room

    def sense(self, percept: Any) -> bool:
        """Take in the percept that followed the last action. Returns whether it told anything new."""
        stench, breeze, glitter, bump, scream = percept
        action, self.last_action = self.last_action, NO_ACTION
        if action == FORWARD:
            if bump:
                return self.learn_of_wall()
            self.room += STEPS[self.heading]
        elif action == SHOOT and self.has_arrow():
            self.learn_from_shot(scream)
            return True
        if self.notes[self.room] & VISITED:
            return False
        self.learn_of_room(stench, breeze, glitter)
        return True

    def follow(self, percepts: Sequence[Any], actions: Sequence[int]) -> None:
        """Take in each action, and the percept before it."""
        for percept, action in zip(percepts, actions, strict=False):
            self.sense(percept)
            self.did(action)

    def learn_of_room(self, stench: bool, breeze: bool, glitter: bool) -> None:
        room, notes = self.room, self.notes
        x, y = place_of(room)
        self.least_width, self.least_height = max(self.least_width, x + 1), max(self.least_height, y + 1)
        self.visited_count += 1
        notes[room] |= VISITED | SEEN | NO_PIT | BREEZY * breeze | SMELLY * stench
        self.breezes[self.breeze_count] = room
        self.breeze_count += breeze
        if glitter:
            self.gold_room = room
        if self.lair_count:
            self.narrow_lairs(stench, glitter)
        elif stench:
            for step in STEPS:
                if self.may_exist(room + step) and self.may_be_unsensed_lair(room + step):
                    self.add_lair(room + step)
        learned = SEEN if breeze else SEEN | NO_PIT
        notes[room + 1] |= learned * (x + 1 < self.most_width)
        notes[room + STRIDE] |= learned * (y + 1 < self.most_height)
        notes[room - 1] |= learned * (x > 0)
        notes[room - STRIDE] |= learned * (y > 0)

    def narrow_lairs(self, stench: bool, glitter: bool) -> None:
        for at in range(self.lair_count - 1, -1, -1):
            lair = int(self.lairs[at])
            if self.is_killed and not self.game.STENCH_STAYS:
                fits = not (glitter and lair == self.room)
            elif lair == self.room:
                fits = self.is_killed and stench
            else:
                fits = are_adjacent(lair, self.room) == stench
            if not fits:
                self.drop_lair(at)

    def learn_from_shot(self, scream: bool) -> None:
        self.shot_from, self.shot_heading, self.is_killed = self.room, self.heading, scream
        if scream and not self.lair_count:
            room = self.room
            while self.may_exist(room := room + STEPS[self.heading]):
                if not self.notes[room] & SEEN:
                    self.add_lair(room)
        for at in range(self.lair_count - 1, -1, -1):
            if self.is_in_line_of_shot(int(self.lairs[at])) != scream:
                self.drop_lair(at)
            elif scream:
                self.erase(int(self.lairs[at]), THREAT)

    def learn_of_wall(self) -> bool:
        if not self.may_exist(self.room + STEPS[self.heading]):
            return False
        if self.heading == EAST:
            self.most_width = self.least_width
            for y in range(self.least_height):
                self.notes[room_at(self.most_width, y)] = 0
        else:
            self.most_height = self.least_height
            for x in range(self.least_width):
                self.notes[room_at(x, self.most_height)] = 0
        for at in range(self.lair_count - 1, -1, -1):
            if not self.may_exist(int(self.lairs[at])):
                self.drop_lair(at)
        return True

    def add_lair(self, room: int) -> None:
        self.lairs[self.lair_count] = room
        self.lair_count += 1
        self.notes[room] |= LAIR | THREAT

    def drop_lair(self, at: int) -> None:
        self.erase(int(self.lairs[at]), LAIR | THREAT)
        self.lair_count -= 1
        self.lairs[at] = self.lairs[self.lair_count]

    def erase(self, room: int, notes: int) -> None:
        self.notes[room] &= 0xFF ^ notes

    def rooms(self) -> range:
        """They include every room that has been seen."""
        return range(HOME, room_at(self.least_width, self.least_height) + 1)

    def has_arrow(self) -> bool:
        return self.shot_from == NOWHERE

    def is_in_line_of_shot(self, room: int) -> bool:
        (x, y), (from_x, from_y) = place_of(room), place_of(self.shot_from)
        is_in_line = x == from_x if self.shot_heading & 1 else y == from_y
        return not self.has_arrow() and is_in_line and (room > self.shot_from) == (self.shot_heading <= NORTH)

    def may_exist(self, room: int) -> bool:
        x, y = place_of(room)
        return 0 <= x < self.most_width and 0 <= y < self.most_height

    def surely_exists(self, room: int) -> bool:
        x, y = place_of(room)
        return self.game.is_size_known() | (x < self.least_width) & (y < self.least_height)

    def may_be_unsensed_lair(self, room: int) -> bool:
        """Whether the wumpus could be here, and not have been smelled or hit so far."""
        return not self.notes[room] & SEEN and not self.is_in_line_of_shot(room)

    def is_safe(self, room: int) -> bool:
        """Whether stepping towards this room cannot kill. It may still prove to be a wall."""
        return bool(self.notes[room] & (NO_PIT | THREAT) == NO_PIT)

    def is_passable(self, room: int) -> bool:
        return self.is_safe(room) & self.surely_exists(room)

    def has_safe_frontier(self) -> bool:
        return any(self.is_safe(room) and not self.notes[room] & VISITED for room in self.rooms())
