"""All that an agent can know of a small cave, and how likely each next percept is.

Pits, wumpus and gold are placed independently, and stay independent whatever is sensed. So the chance of
a percept is a product of three chances. This code runs both compiled and interpreted.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ponder.core import bits
from ponder.worlds.caves.agents.optimal.floor import HOME, MOST_ROOMS, Floor, holds, room_of
from ponder.worlds.caves.agents.optimal.memo import Memo
from ponder.worlds.caves.cave import EAST
from ponder.worlds.caves.inference import grid
from ponder.worlds.caves.inference.counting import PitCounter
from ponder.worlds.caves.terms import FORWARD, SHOOT

FIRST_POSE = 4 * HOME + EAST


class Belief(NamedTuple):
    visited: int
    breezy: int
    lairs: int
    """The rooms in which a living wumpus may be, each as likely as the next. None once it is dead."""
    has_arrow: bool
    has_gold: bool
    pose: int


def key_of(belief: Belief) -> int:
    rooms = (belief.visited << MOST_ROOMS | belief.breezy) << MOST_ROOMS | belief.lairs
    return rooms << 8 | belief.pose << 2 | int(belief.has_arrow) << 1 | int(belief.has_gold)


def before_the_start(floor: Floor) -> Belief:
    return Belief(0, 0, floor.all_rooms() ^ 1 << HOME, True, False, FIRST_POSE)


def moved(belief: Belief, pose: int) -> Belief:
    return Belief(belief.visited, belief.breezy, belief.lairs, belief.has_arrow, belief.has_gold, pose)


def after_sensing(floor: Floor, belief: Belief, stench: bool, breeze: bool, glitter: bool) -> Belief:
    """The belief on surviving a first visit to the room of its pose, and taking any gold there."""
    here = 1 << room_of(belief.pose)
    lairs = belief.lairs & ~here & (floor.around(here) if stench else ~floor.around(here))
    breezy = belief.breezy | here if breeze else belief.breezy
    return Belief(
        belief.visited | here, breezy, lairs, belief.has_arrow, belief.has_gold or glitter, belief.pose
    )


def after_shot(floor: Floor, belief: Belief, scream: bool) -> Belief:
    lairs = 0 if scream else belief.lairs & ~int(floor.in_line[belief.pose])
    return Belief(belief.visited, belief.breezy, lairs, False, belief.has_gold, belief.pose)


def pitless(floor: Floor, visited: int, breezy: int) -> int:
    """The rooms that surely hold no pit."""
    return visited | floor.around(visited & ~breezy)


@dataclass(frozen=True)
class Suspects:
    """Tells a `PitCounter`, which numbers rooms in its own way, where a pit may be."""

    floor: Floor
    cleared: int

    def __call__(self, room: int) -> bool:
        x, y = grid.place_of(room)
        width, height = self.floor.width, self.floor.height
        return 0 <= x < width and 0 <= y < height and not holds(self.cleared, y * width + x)


@dataclass(frozen=True)
class Odds:
    floor: Floor
    counter: PitCounter
    weights: Memo[float]
    breezes: list[int]

    def outcomes(self, belief: Belief, action: int) -> Iterator[tuple[float, Belief]]:
        """The beliefs that may follow a shot or a step into a new room, each with its chance.

        What the chances lack of 1 is the chance of death.
        """
        if action == SHOOT:
            yield from self.shots(belief)
        else:
            yield from self.arrivals(moved(belief, self.floor.after(belief.pose, FORWARD)))

    def shots(self, belief: Belief) -> Iterator[tuple[float, Belief]]:
        miss = bits.count(after_shot(self.floor, belief, False).lairs) / bits.count(belief.lairs)
        for scream in True, False:
            if (chance := 1 - miss if scream else miss) > 0:
                yield chance, after_shot(self.floor, belief, scream)

    def arrivals(self, belief: Belief) -> Iterator[tuple[float, Belief]]:
        floor, lairs = self.floor, bits.count(belief.lairs)
        may_glitter = not belief.has_gold and room_of(belief.pose) != HOME
        gold = 1 / bits.count(floor.all_rooms() & ~belief.visited) if may_glitter else 0.0
        so_far = self.weight(belief.visited, belief.breezy)
        for breeze in False, True:
            after = after_sensing(floor, belief, False, breeze, False)
            pits = self.weight(after.visited, after.breezy) / so_far
            for stench in False, True:
                for glitter in False, True:
                    after = after_sensing(floor, belief, stench, breeze, glitter)
                    wumpus = bits.count(after.lairs) / lairs if lairs else 0.0 if stench else 1.0
                    if (chance := pits * wumpus * (gold if glitter else 1 - gold)) > 0:
                        yield chance, after

    def weight(self, visited: int, breezy: int) -> float:
        """The chance that a random cave has no pit in the visited rooms, and just these breezes there."""
        at, is_known = self.weights.find(visited << MOST_ROOMS | breezy, 0.0)
        if not is_known:
            self.weights.values[at] = self.count_pits(visited, breezy)
        return self.weights.values[at]

    def count_pits(self, visited: int, breezy: int) -> float:
        if self.counter.prior == 0:
            return 0.0 if breezy else 1.0
        self.breezes.clear()
        for room in range(MOST_ROOMS):
            if holds(breezy, room):
                x, y = self.floor.place_of(room)
                self.breezes.append(grid.room_at(x, y))
        cleared = pitless(self.floor, visited, breezy)
        explained = math.exp(self.counter.count(self.breezes, Suspects(self.floor, cleared)))
        return explained * (1 - self.counter.prior) ** bits.count(cleared & ~(1 << HOME))
