"""The exact chance of a pit in each room next to a breeze, without listing the ways to place pits.

Each breeze is a clue: at least one of the rooms around it holds a pit. A clue with one suspect is settled
at once. The other suspects are put in a line, and decided in turn. All that the earlier ones pass on to the
later ones is which of the clues that they share are still unexplained, so layouts that agree on that are
counted together. Where no clue is shared, the frontier splits into independent parts.

This code runs both compiled and interpreted.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ponder.core import bits, chance
from ponder.core.errors import GameError
from ponder.native.marks import stateful
from ponder.worlds.caves.inference.grid import ROOMS, STEPS, new_grid

IMPOSSIBLE = -math.inf
MOST_ENTRIES = 2**20
TOO_TANGLED = "The breezes that were felt are too tangled to count exactly."

# What a room is to the count.
NOTHING, CLUE, OPEN_CLUE, SUSPECT, DECIDED = range(5)


class Turn(NamedTuple):
    """A suspect's place in the line. A clue owns a bit from its first suspect's turn to its last one's."""

    room: int
    shared: int
    """The clues that are open before this turn."""
    opened: int
    touched: int
    closed: int
    table: int
    """Where this turn's entries start: one for each set of the `shared` clues that may be unexplained."""


@stateful
class PitCounter:
    def __init__(self, prior: float) -> None:
        self.prior = prior
        """The chance of a pit in a room of which nothing is known."""
        self.chances = new_grid(np.float64)
        self.crowding = new_grid(np.float64)
        """The covariance of a suspect's pit with the number of all pits."""

        self.roles = new_grid(np.uint8)
        self.undecided = new_grid(np.uint8)  # for a clue: how many of its suspects have had no turn
        self.bit = new_grid(np.int64)
        self.marked, self.marked_count = new_grid(np.int64), 0  # the rooms that have a role
        self.open_clues = np.zeros(64, np.int64)  # by the position of their bit
        self.line, self.length = np.zeros((ROOMS, len(Turn._fields)), np.int64), 0

        # By entry. Pages that are never touched take no memory.
        self.explained = np.zeros(MOST_ENTRIES)  # the chance that the later turns explain every clue
        self.leaning = np.zeros(MOST_ENTRIES)  # given that they do: the chance of a pit at this turn
        self.pits_after = np.zeros(MOST_ENTRIES)  # and the expected pits, from this turn on
        self.reached = np.zeros(MOST_ENTRIES)  # the chance of passing through this entry
        self.pits_before = np.zeros(MOST_ENTRIES)  # that, times the expected pits so far

    def count(self, breezes: Any, suspects: Any) -> float:
        """The log of the chance that pits explain all `breezes`, where `suspects(room)` allows one."""
        for at in range(self.marked_count):
            self.roles[self.marked[at]] = NOTHING
        self.marked_count = self.length = 0
        certain = self.settle_lone_suspects(breezes, suspects)
        if certain < 0:
            return IMPOSSIBLE
        self.line_up(breezes, suspects)
        return certain * math.log(self.prior) + self.count_backwards()

    def chance_at(self, room: int) -> float:
        """The chance of a pit in a room that may hold one, once `spread` has followed `count`."""
        return float(self.chances[room]) if self.roles[room] == DECIDED else self.prior

    def crowding_at(self, room: int) -> float:
        return float(self.crowding[room]) if self.roles[room] == DECIDED else self.prior * (1 - self.prior)

    def mark(self, room: int, role: int) -> None:
        if self.roles[room] == NOTHING:
            self.marked[self.marked_count] = room
            self.marked_count += 1
        self.roles[room] = role

    def settle_lone_suspects(self, breezes: Any, suspects: Any) -> int:
        """How many pits are certain, or -1 if some breeze has no cause."""
        certain = 0
        for at in range(len(breezes)):
            breeze, count, last = int(breezes[at]), 0, 0
            for step in STEPS:
                if suspects(breeze + step):
                    count, last = count + 1, breeze + step
            if count == 0:
                return -1
            self.undecided[breeze] = count
            if count == 1 and self.roles[last] != DECIDED:
                self.mark(last, DECIDED)
                self.chances[last], self.crowding[last] = 1.0, 0.0
                certain += 1
        return certain

    def line_up(self, breezes: Any, suspects: Any) -> None:
        for at in range(len(breezes)):
            breeze = int(breezes[at])
            if not any(self.roles[breeze + step] == DECIDED for step in STEPS):
                self.mark(breeze, CLUE)
                for step in STEPS:
                    if suspects(breeze + step):
                        self.mark(breeze + step, SUSPECT)
        table = 0
        for at in range(self.marked_count):
            room, shared = int(self.marked[at]), 0
            while self.roles[room] == SUSPECT:  # one independent part
                turn = self.take_turn(room, shared, table)
                table, shared = table + shared + 1, (shared | turn.opened) & ~turn.closed
                if table + shared + 1 > MOST_ENTRIES:
                    raise GameError(TOO_TANGLED)
                if shared:
                    room = self.narrowest_next(shared)

    def take_turn(self, room: int, shared: int, table: int) -> Turn:
        opened = touched = closed = 0
        for step in STEPS:
            clue = room + step
            if self.roles[clue] == CLUE:
                position = bits.lowest(~(shared | opened))
                self.roles[clue], self.bit[clue], self.open_clues[position] = OPEN_CLUE, 1 << position, clue
                opened |= 1 << position
            if self.roles[clue] == OPEN_CLUE:
                touched |= int(self.bit[clue])
                self.undecided[clue] -= 1
                if self.undecided[clue] == 0:
                    closed |= int(self.bit[clue])
        self.roles[room] = DECIDED
        turn = Turn(room, shared, opened, touched, closed, table)
        for field, value in enumerate(turn):
            self.line[self.length, field] = value
        self.length += 1
        return turn

    def turn(self, at: int) -> Turn:
        row = self.line[at]
        return Turn(int(row[0]), int(row[1]), int(row[2]), int(row[3]), int(row[4]), int(row[5]))

    def narrowest_next(self, shared: int) -> int:
        """The suspect of an open clue whose turn would leave the fewest clues open."""
        best, least = 0, len(STEPS) + 1
        while shared:
            clue = int(self.open_clues[bits.lowest(shared)])
            shared &= shared - 1
            for step in STEPS:
                if self.roles[clue + step] == SUSPECT and (growth := self.growth(clue + step)) < least:
                    best, least = clue + step, growth
        return best

    def growth(self, room: int) -> int:
        growth = 0
        for step in STEPS:
            if self.roles[room + step] == CLUE:
                growth += 1
            elif self.roles[room + step] == OPEN_CLUE and self.undecided[room + step] == 1:
                growth -= 1
        return growth

    def count_backwards(self) -> float:
        if self.length == 0:
            return 0.0
        end = self.turn(self.length - 1)
        self.explained[following(end)], self.pits_after[following(end)] = 1.0, 0.0
        log_scale, scale = 0.0, 1.0
        for at in range(self.length - 1, -1, -1):
            turn = self.turn(at)
            unit = float(self.explained[following(turn)])  # dividing by it keeps long lines from reaching 0
            for unexplained in subsets(turn.shared):
                with_pit, without = after_pit(turn, unexplained), after_none(turn, unexplained)
                pit = self.prior * float(self.explained[with_pit])
                none = (1 - self.prior) * float(self.explained[without]) if without >= 0 else 0.0
                entry, leaning = turn.table + unexplained, pit / (pit + none)
                self.explained[entry], self.leaning[entry] = (pit + none) / unit, leaning
                self.pits_after[entry] = leaning * (1 + self.pits_after[with_pit])
                if without >= 0:
                    self.pits_after[entry] += (1 - leaning) * self.pits_after[without]
                self.reached[entry] = self.pits_before[entry] = 0.0
            scale *= unit
            if scale < 1e-200:
                log_scale, scale = log_scale + math.log(scale), 1.0
        return log_scale + math.log(scale * float(self.explained[0]))

    def spread(self) -> None:
        """Go forwards along the line that was counted, to find each suspect's chance."""
        self.reached[0] = 1.0
        for at in range(self.length):
            turn, chance_here, pits_with_this = self.turn(at), 0.0, 0.0
            for unexplained in subsets(turn.shared):
                with_pit, without = after_pit(turn, unexplained), after_none(turn, unexplained)
                entry = turn.table + unexplained
                leaning, reached, before = self.leaning[entry], self.reached[entry], self.pits_before[entry]
                chance_here += leaning * reached
                pits_with_this += leaning * (before + reached * (1 + self.pits_after[with_pit]))
                self.reached[with_pit] += leaning * reached
                self.pits_before[with_pit] += leaning * (before + reached)
                if without >= 0:
                    self.reached[without] += (1 - leaning) * reached
                    self.pits_before[without] += (1 - leaning) * before
            self.chances[turn.room] = chance_here
            self.crowding[turn.room] = pits_with_this - chance_here * self.pits_after[0]

    def is_counted(self, room: int) -> bool:
        """Whether a breeze bears on this room's chance."""
        return bool(self.roles[room] == DECIDED)

    def sample(self, seed: int) -> Iterator[int]:
        """The pits of one layout of the counted rooms, drawn with its true probability."""
        entry = 0
        for at in range(self.length):
            turn = self.turn(at)
            if chance.uniform(seed, turn.room) < self.leaning[entry]:
                yield turn.room
                entry = after_pit(turn, entry - turn.table)
            else:
                entry = after_none(turn, entry - turn.table)


def subsets(clues: int) -> Iterator[int]:
    subset = clues
    while subset >= 0:
        yield subset
        subset = (subset - 1) & clues if subset else -1


def following(turn: Turn) -> int:
    """The first entry of the next turn."""
    return turn.table + turn.shared + 1


def after_pit(turn: Turn, unexplained: int) -> int:
    return following(turn) + (unexplained & ~turn.touched)


def after_none(turn: Turn, unexplained: int) -> int:
    """The next entry if there is no pit here, or -1 if that leaves a breeze with no cause."""
    return -1 if unexplained & turn.closed else following(turn) + (unexplained | turn.opened)
