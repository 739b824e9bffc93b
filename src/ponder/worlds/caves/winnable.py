"""Draws caves for `wampa` until one can be won without risk. This code runs both compiled and interpreted.

Most draws of a large cave fail near the start, so a room's pit is drawn only when someone asks about it.
"""

from dataclasses import dataclass

import numpy as np

from ponder.core import chance
from ponder.worlds.caves.cave import BREEZE, GOLD, PIT, STENCH, WUMPUS, Cave, Size, neighbours, place
from ponder.worlds.caves.terms import START, Room

WAMPA_DRAW, LUKE_DRAW = -1, -2  # a room's number is the index of the draw for its pit
NO_PIT, NO_WAMPA, VISITED = 1, 2, 4


@dataclass(frozen=True)
class Draft:
    width: int
    pits: float
    seed: int
    wampa: Room
    luke: Room

    def has_pit(self, x: int, y: int) -> bool:
        is_taken = (x, y) in (START, self.wampa, self.luke)
        return not is_taken and chance.uniform(self.seed, y * self.width + x) < self.pits


def draw_winnable(size: Size, pits: float, seed: int) -> Cave:
    width, height = size
    notes, attempt = np.zeros((height, width), np.uint8), 0
    while not is_winnable(draft := draw_draft(size, pits, chance.word(seed, attempt)), notes):
        attempt += 1
    cave = np.zeros((height, width), np.uint8)
    for y in range(height):
        for x in range(width):
            if draft.has_pit(x, y):
                place(cave, x, y, PIT, BREEZE)
    place(cave, draft.wampa[0], draft.wampa[1], WUMPUS, STENCH)
    place(cave, draft.luke[0], draft.luke[1], GOLD, 0)
    return cave


def draw_draft(size: Size, pits: float, seed: int) -> Draft:
    width, height = size
    wampa = 1 + chance.below(seed, WAMPA_DRAW, width * height - 1)
    luke = 1 + chance.below(seed, LUKE_DRAW, width * height - 2)
    luke += luke >= wampa
    return Draft(width, pits, seed, (wampa % width, wampa // width), (luke % width, luke // width))


def is_winnable(draft: Draft, notes: Cave) -> bool:
    """Whether Luke is reached by entering only rooms that the senses clear, and shooting only when sure."""
    notes.fill(0)
    notes[0, 0] = NO_PIT | NO_WAMPA
    waiting, smelly, is_alive = [START], [START][:0], True
    while waiting:
        x, y = waiting.pop()
        if (x, y) == draft.luke:
            return True
        if notes[y, x] & VISITED:
            continue
        notes[y, x] |= VISITED
        learned = NO_PIT | NO_WAMPA
        for near in neighbours(notes, x, y):
            if draft.has_pit(near[0], near[1]):
                learned &= ~NO_PIT
            if near == draft.wampa and is_alive:
                learned &= ~NO_WAMPA
                smelly.append((x, y))
        for near in neighbours(notes, x, y):
            learn(notes, near, learned, waiting)
        if is_alive and not waiting and is_located(notes, smelly):
            is_alive = False
            for x, y in smelly:
                for near in neighbours(notes, x, y):
                    learn(notes, near, NO_WAMPA, waiting)
            learn(notes, draft.wampa, NO_PIT, waiting)
    return False


def learn(notes: Cave, room: Room, facts: int, waiting: list[Room]) -> None:
    x, y = room
    notes[y, x] |= facts
    if notes[y, x] == NO_PIT | NO_WAMPA:
        waiting.append(room)


def is_located(notes: Cave, smelly: list[Room]) -> bool:
    """Whether just one room is left that lies next to every stench. Any wall might hide another."""
    if not smelly:
        return False
    height, width = notes.shape
    x, y = smelly[0]
    suspects = 0
    for near_x, near_y in (x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1):
        if min(near_x, near_y) >= 0 and all(abs(near_x - at[0]) + abs(near_y - at[1]) == 1 for at in smelly):
            suspects += near_x == width or near_y == height or not notes[near_y, near_x] & NO_WAMPA
    return suspects == 1
