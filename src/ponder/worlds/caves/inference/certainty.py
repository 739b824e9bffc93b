"""What is certain about each room: true in every cave that the rules allow and that fits the percepts.

No prior enters, since only whether a chance is 0 or 1 is used. This code runs both compiled and interpreted.
"""

import numpy as np

from ponder.native.marks import stateful
from ponder.worlds.caves.inference.cases import ROUNDING, Case, cases, chances_in
from ponder.worlds.caves.inference.counting import PitCounter
from ponder.worlds.caves.inference.grid import STRIDE, new_grid, room_at
from ponder.worlds.caves.inference.knowledge import Knowledge
from ponder.worlds.caves.inference.prior import prior_of
from ponder.worlds.caves.rules import CaveGame

# A room has a bit for each thing that it may hold, and the same bit shifted by LACKS if it may not.
MAY_PIT, MAY_WUMPUS, MAY_GOLD, MAY_WALL, LACKS = 1, 2, 4, 8, 4
AS_A_WALL = MAY_WALL | (MAY_PIT | MAY_WUMPUS | MAY_GOLD) << LACKS


@stateful
class Certainty:
    def __init__(self, game: CaveGame) -> None:
        # Even chances keep whatever is possible in a case far from 0 and 1, so rounding cannot hide it.
        self.prior, self.counter = prior_of(game), PitCounter(0.5)
        self.possible = new_grid(np.uint8)
        """By room, for those within the widest prior's sizes."""

    def update(self, known: Knowledge) -> None:
        widths, heights = self.prior.spans(known, True)
        self.possible[: room_at(0, heights.most)] = 0
        for case in cases(known, self.counter, self.prior, True):
            self.add(known, case, widths.most, heights.most)

    def add(self, known: Knowledge, case: Case, width: int, height: int) -> None:
        for first in range(room_at(0, 0), room_at(0, height), STRIDE):
            end = first + case.width if first < room_at(0, case.height) else first
            for room in range(first, end):
                pit, wumpus, gold = chances_in(known, self.counter, case, room)
                self.possible[room] |= (
                    _possibilities(pit, MAY_PIT)
                    | _possibilities(0.0 if known.is_killed else wumpus, MAY_WUMPUS)
                    | _possibilities(0.0 if known.has_gold else gold, MAY_GOLD)
                    | MAY_WALL << LACKS
                )
            for room in range(end, first + width):
                self.possible[room] |= AS_A_WALL

    def rules_out(self, thing: int, room: int) -> bool:
        return not self.possible[room] & thing


def _possibilities(chance: float, thing: int) -> int:
    return thing * (chance > ROUNDING) | (thing << LACKS) * (chance < 1 - ROUNDING)
