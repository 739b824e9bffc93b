"""The exact probability of a pit, the wumpus, the gold and a wall in each room, under the generator's prior.

This code runs both compiled and interpreted.
"""

import math

import numpy as np

from ponder.native.marks import stateful
from ponder.worlds.caves.inference.cases import RAREST_PIT, Case, cases, chances_in
from ponder.worlds.caves.inference.counting import PitCounter
from ponder.worlds.caves.inference.grid import ROOMS, STRIDE, room_at
from ponder.worlds.caves.inference.knowledge import Knowledge
from ponder.worlds.caves.inference.prior import prior_of
from ponder.worlds.caves.rules import CaveGame

EXISTS, PIT, WUMPUS, GOLD, DEATH = COLUMNS = range(5)
LARGEST_LOG = 600.0


@stateful
class Odds:
    def __init__(self, game: CaveGame) -> None:
        self.prior, self.counter = prior_of(game), PitCounter(max(game.pits, RAREST_PIT))
        self.weights = np.zeros((ROOMS, len(COLUMNS)))
        """By room and column: the weight of the caves that have it. The start's EXISTS is that of all."""
        self.width = self.height = 0
        """No room outside these exists."""
        self.is_widest, self.log_unit = False, 0.0

    def update(self, known: Knowledge) -> None:
        for is_widest in False, True:  # the second only if no cave that the generator draws would fit
            for y in range(self.height):
                self.weights[room_at(0, y) : room_at(self.width, y)] = 0.0
            self.width, self.height, self.is_widest = 0, 0, is_widest
            for case in cases(known, self.counter, self.prior, is_widest):
                self.add(known, case)
            if self.width:
                return

    def add(self, known: Knowledge, case: Case) -> None:
        if not self.width:
            self.log_unit = case.log_weight
        self.width, self.height = max(self.width, case.width), max(self.height, case.height)
        weight, weights = self.weight_of(case), self.weights
        wumpus_weight, gold_weight = weight * (not known.is_killed), weight * (not known.has_gold)
        for first in range(room_at(0, 0), room_at(0, case.height), STRIDE):
            for room in range(first, first + case.width):
                pit, wumpus, gold = chances_in(known, self.counter, case, room)
                wumpus_alone = wumpus if known.game.ONE_FEATURE_A_ROOM else wumpus * (1 - pit)
                weights[room, EXISTS] += weight
                weights[room, PIT] += weight * pit
                weights[room, WUMPUS] += wumpus_weight * wumpus
                weights[room, GOLD] += gold_weight * gold
                weights[room, DEATH] += weight * pit + wumpus_weight * wumpus_alone

    def weight_of(self, case: Case) -> float:
        return math.exp(min(case.log_weight - self.log_unit, LARGEST_LOG))

    def total(self) -> float:
        return float(self.weights[room_at(0, 0), EXISTS])

    def of(self, column: int, room: int) -> float:
        return float(self.weights[room, column]) / self.total()
