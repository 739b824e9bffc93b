"""The oracle for inference: list every cave, and strike out those that would have given other percepts.

It shares no code with Ponder. Pits are listed for the visited rooms and their neighbours; the others are
independent of all that was sensed.
"""

import itertools

import numpy as np

STEPS = [(1, 0), (0, 1), (-1, 0), (0, -1)]
NO_ROOM = -99


def around(x, y):
    return [(x + dx, y + dy) for dx, dy in STEPS]


class Listing:
    """The caves of one size that fit a history of (action name, x, y, heading, percept) after each action."""

    def __init__(self, size, history, is_wampa, pits, is_widest):
        self.size, self.is_wampa, self.prior = size, is_wampa, pits
        rooms = list(itertools.product(*map(range, size)))
        visited = {(x, y) for _, x, y, _, _ in history}
        self.near = sorted({room for each in visited for room in around(*each)} & set(rooms) - {(0, 0)})
        unvisited = [room for room in self.near if room not in visited]
        lairs = rooms[1:] + [(NO_ROOM, NO_ROOM)] * (is_wampa and is_widest)
        hoards = rooms if history[0][4][2] else rooms[1:]
        pairs = [(*lair, *hoard) for lair in lairs for hoard in hoards if not is_wampa or lair != hoard]
        self.columns = np.array(pairs, int).reshape(-1, 4).T
        self.bits = {room: 1 << at for at, room in enumerate(unvisited)}
        self.is_killed = self.is_taken = False
        self.follow(history, rooms)
        layouts = np.array([each for each in range(2 ** len(unvisited)) if self.explains(each, history)], int)
        self.layouts = np.tile(layouts, self.columns.shape[1])
        self.columns = np.repeat(self.columns, len(layouts), axis=1)

        self.weights = np.full(len(self.layouts), 1 / max(len(pairs), 1))
        for room in self.near:
            has_pit = self.layouts & self.bits.get(room, 0) != 0
            self.weights *= np.where(self.is_taken_up(room), ~has_pit, np.where(has_pit, pits, 1 - pits))

    def follow(self, history, rooms):
        has_arrow = True
        for action, x, y, heading, (stench, _, glitter, bump, scream) in history:
            lair_x, lair_y, gold_x, gold_y = self.columns
            dx, dy = STEPS[heading]
            fits = np.full(len(lair_x), (x, y) in rooms)
            if action == "forward" and bump:
                fits &= (x + dx, y + dy) not in rooms
            if action == "shoot" and has_arrow:
                in_line = ((lair_x - x) * dy == (lair_y - y) * dx) & (lair_x != NO_ROOM)
                fits &= (in_line & ((lair_x - x) * dx + (lair_y - y) * dy > 0)) == scream
                has_arrow, self.is_killed = False, scream
            distance = abs(lair_x - x) + abs(lair_y - y)
            if not self.is_killed:
                fits &= (distance > 0) & ((distance == 1) == stench)
            elif not self.is_wampa:
                fits &= (distance <= 1) == stench
            is_here = (gold_x == x) & (gold_y == y)
            self.is_taken |= action == "grab" and bool((fits & is_here).any())
            if self.is_wampa or not self.is_taken:
                fits &= is_here == glitter
            self.columns = self.columns[:, fits]

    def explains(self, layout, history):
        return all(
            any(layout & self.bits.get(room, 0) for room in around(x, y)) == percept[1]
            for _, x, y, _, percept in history
        )

    def holds(self, first_column, room):
        return (self.columns[first_column] == room[0]) & (self.columns[first_column + 1] == room[1])

    def is_taken_up(self, room):
        return (self.holds(0, room) | self.holds(2, room)) & self.is_wampa

    def chances(self, room):
        """For each cave: the chance of a pit, the live wumpus, the gold, a wall and death in this room."""
        is_wall = not (0 <= room[0] < self.size[0] and 0 <= room[1] < self.size[1])
        if room in self.near or room == (0, 0) or is_wall:
            pit = (self.layouts & self.bits.get(room, 0) != 0) * 1.0
        else:
            pit = self.prior * ~self.is_taken_up(room)
        wumpus, gold = self.holds(0, room) * (not self.is_killed), self.holds(2, room) * (not self.is_taken)
        return np.array([pit, wumpus, gold, np.full(len(pit), is_wall), np.maximum(pit, wumpus)])


def probabilities(sizes, history, is_wampa, pits, rooms):
    """By room: the five probabilities. None if no cave of these sizes fits."""
    listings = [(Listing(size, history, is_wampa, pits, False), sizes.count(size)) for size in set(sizes)]
    total = sum(share * each.weights.sum() for each, share in listings)
    if not total:
        return None
    return {
        room: sum(share * each.chances(room) @ each.weights for each, share in listings) / total
        for room in rooms
    }


def certainties(sizes, history, is_wampa, rooms):
    """By room: True, False or None for a pit, the wumpus, the gold and a wall."""
    listings = [Listing(size, history, is_wampa, 0.5, True) for size in sizes]
    found = {}
    for room in rooms:
        chances = np.hstack([each.chances(room)[:4, each.weights > 0] for each in listings])
        found[room] = [True if row.min() == 1 else False if row.max() == 0 else None for row in chances]
    return found
