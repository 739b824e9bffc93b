"""The agent of expected utility: once nothing safe is left, it takes a risk if that is expected to pay.

This code runs both compiled and interpreted.
"""

from math import inf
from typing import NamedTuple

import numpy as np

from ponder.native.marks import stateful
from ponder.worlds.caves.agents.logic import DECLINING, NO_LEAD, RISKING, Logic
from ponder.worlds.caves.agents.routes import room_ahead
from ponder.worlds.caves.inference.cases import least_pit_chance
from ponder.worlds.caves.inference.grid import STEPS, new_grid
from ponder.worlds.caves.inference.knowledge import SEEN, VISITED
from ponder.worlds.caves.inference.odds import DEATH, EXISTS, GOLD, PIT, Odds
from ponder.worlds.caves.rules import CaveGame

FAINT = 0.01  # a chance of getting somewhere that is too small to follow further
# The flood leaves out the later risks that a first one leads to, and takes rooms to be independent. These
# factors, for the room itself and for those beyond, were fitted to the rollouts of `lookahead.py`.
NEAR, BEYOND = 1.25, 0.75


class Gamble(NamedTuple):
    risk: float
    """The chance of death."""
    prospect: float
    """The chance of the gold, once in the room alive."""
    gain: float
    """The expected points over leaving now."""


@stateful
class ExpectedUtility(Logic):
    def __init__(self, game: CaveGame) -> None:
        super().__init__(game)
        self.odds, self.weighed = Odds(game), new_grid(np.bool_)
        self.reach, self.flooded = new_grid(np.float64), new_grid(np.int64)
        self.prospect = self.gain = 0.0
        """Of the best risk."""

    def search(self) -> bool:
        game = self.known.game
        if self.worth_of_a_room() < game.step_cost:
            self.aim = DECLINING
            return False
        if Logic.search(self):
            return True
        lead = self.best_risk()
        if self.gain > 0:
            self.approach(lead, RISKING)
        return self.gain > 0

    def worth_of_a_room(self) -> float:
        """The most that the gold in an unvisited room is expected to bring."""
        widths, heights = self.odds.prior.spans(self.known, False)
        return self.known.game.reward / max(widths.least * heights.least - self.known.visited_count, 1)

    def may_shoot(self) -> bool:
        """A shot that costs more than the room that it opens is left to be weighed like a risk."""
        return self.known.has_arrow() and self.known.game.arrow_cost < self.worth_of_a_room()

    def best_risk(self) -> int:
        """The pose that faces the room whose trial is expected to gain most."""
        known, game, best = self.known, self.known.game, NO_LEAD
        self.gain = -inf
        if least_pit_chance(known, self.odds.counter) * (game.reward + game.death_cost) >= game.reward:
            return best  # not even if it were sure to find the gold
        self.odds.update(known)
        self.weighed[: known.rooms().stop] = False
        for pose, cost in self.routes.spread(known):
            room = room_ahead(pose)
            if known.notes[room] & (SEEN | VISITED) == SEEN and not self.weighed[room]:
                self.weighed[room] = True
                gamble = self.weigh(pose, cost)
                if gamble.gain > self.gain:
                    best, self.prospect, self.gain = pose, gamble.prospect, gamble.gain
        return best

    def weigh(self, pose: int, cost: int) -> Gamble:
        game, room = self.known.game, room_ahead(pose)
        risk = self.odds.of(PIT if self.would_shoot(room) else DEATH, room)
        entry = self.odds.of(EXISTS, room) - risk
        if entry * game.reward <= risk * game.death_cost:
            return Gamble(risk, 0.0, -inf)
        prospect = self.prospect_at(room)
        price = (cost + 2) * game.step_cost + game.arrow_cost * self.would_shoot(room)  # in, and out
        return Gamble(risk, prospect, entry * prospect * game.reward - risk * game.death_cost - price)

    def prospect_at(self, first: int) -> float:
        """The chance of the gold in a room, or in those that it opens up: each calm room opens the next."""
        odds, reach, flooded = self.odds, self.reach, self.flooded
        hazard = PIT if self.known.has_arrow() else DEATH
        reach[first], flooded[0] = 1.0, first
        prospect, at, count = 0.0, 0, 1
        while at < count:
            room, at = int(flooded[at]), at + 1
            onward = float(reach[room])
            prospect += onward * odds.of(GOLD, room) * (NEAR if room == first else BEYOND)
            for step in STEPS:
                onward *= 1 - odds.of(hazard, room + step)
            for step in STEPS:
                if onward > FAINT and odds.of(GOLD, room + step) > 0:
                    if reach[room + step] == 0:
                        flooded[count], count = room + step, count + 1
                    reach[room + step] += (1 - reach[room + step]) * onward
        for at in range(count):
            reach[flooded[at]] = 0.0
        return min(prospect / odds.of(EXISTS, first), 1.0)
