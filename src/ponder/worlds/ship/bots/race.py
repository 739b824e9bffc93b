"""Races a bot's moves through imagined fires. This code runs both compiled and interpreted.

A move is rated in two ways. The share of fires in which any route that starts with it wins is too hopeful,
since no bot knows which fire will come. The share that its best single route wins is too gloomy, since a bot
can change its mind on the way. The estimate is halfway between them.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ponder.worlds.ship.bots.outlook import Outlook
from ponder.worlds.ship.chart import Times

ROUTES_A_MOVE = 8
ROUTES = 4 * ROUTES_A_MOVE
DOUBT = 2  # standard errors, by which a move may be better than it looks
OLD_PLAN = 0.01  # its head start, in fires: it wins ties, so that the bot does not dither


@dataclass(frozen=True)
class Race:
    """Each move has a block of slots, for the routes that start with it."""

    is_running: Times  # [move]
    move_wins: Times  # [move]: the fires in which some route that starts with it wins
    only_wins: Times  # [move, other]: those of them in which the other move cannot win
    cells: Times  # [slot, step]
    lengths: Times  # [slot]: 0 if it is empty
    wins: Times  # [slot]
    tries: Times  # [slot]: the fires, since the route was found, in which its move could win

    def route(self, slot: int) -> Times:
        return self.cells[slot, : self.lengths[slot]]

    def reliability(self, slot: int) -> float:
        """The share of its move's wins that the route gets. The extra try distrusts a short record."""
        return int(self.wins[slot]) / (int(self.tries[slot]) + 1)

    def worth(self, slot: int) -> float:
        """In how many of the fires a bot that set out on this route would win."""
        return int(self.move_wins[slot // ROUTES_A_MOVE]) * (1 + self.reliability(slot)) / 2

    def add(self, move: int, cells: Any, wins: int) -> None:
        """The route takes an empty slot, or else the least reliable one's."""
        slot = move * ROUTES_A_MOVE
        for other in slots_of(move):
            if self.lengths[other] == 0:
                slot = other
                break
            if self.reliability(other) < self.reliability(slot):
                slot = other
        self.lengths[slot], self.wins[slot], self.tries[slot] = len(cells), wins, wins
        for at in range(len(cells)):
            self.cells[slot, at] = cells[at]

    def score(self, outlook: Outlook) -> bool:
        """Try the moves in the fire last imagined. Returns whether any can win."""
        winners = 0  # a bit for each move
        for move in range(4):
            if self.is_running[move] and not outlook.is_too_late(move) and self.try_move(move, outlook):
                winners |= 1 << move
        for move in range(4):
            self.move_wins[move] += winners >> move & 1
            for other in range(4):
                self.only_wins[move, other] += winners >> move & ~winners >> other & 1
        return winners != 0

    def try_move(self, move: int, outlook: Outlook) -> bool:
        """Whether it can win. Only a fire that stops all its known routes needs a search."""
        is_spared = False
        for slot in slots_of(move):
            self.tries[slot] += 1
            if self.lengths[slot] and outlook.spares(self.route(slot)):
                self.wins[slot] += 1
                is_spared = True
        if is_spared:
            return True
        found = outlook.way_through(move)
        if len(found):
            self.add(move, found, 1)
            return True
        for slot in slots_of(move):
            self.tries[slot] -= 1
        return False

    def leader(self, old_move: int) -> int:
        """The best route's slot. Ties go to the old plan, and then to the shorter route."""
        best, most = 0, -math.inf
        for slot in range(ROUTES):
            if self.lengths[slot] and self.is_running[slot // ROUTES_A_MOVE]:
                head_start = 1 if slot == old_move * ROUTES_A_MOVE else 1 / (1 + int(self.lengths[slot]))
                if (value := self.worth(slot) + OLD_PLAN * head_start) > most:
                    best, most = slot, value
        return best

    def drop_losers(self, leader: int, slack: float) -> int:
        """Stop the moves that can hardly beat the leader by `slack` fires. Returns how many rivals remain."""
        rivals = 0
        for move in range(4):
            if move != leader and self.is_running[move]:
                gained, lost = int(self.only_wins[move, leader]), int(self.only_wins[leader, move])
                self.is_running[move] = gained - lost + DOUBT * math.sqrt(gained + lost + 1) > slack
                rivals += int(self.is_running[move])
        return rivals

    def steps_to_fork(self, slot: int) -> int:
        """How far a route runs before another one that has won a fire parts from it."""
        steps = int(self.lengths[slot])
        for other in slots_of(slot // ROUTES_A_MOVE):
            if self.wins[other]:
                at = 0
                while at < steps and self.cells[slot, at] == self.cells[other, at]:
                    at += 1
                steps = at
        return steps


def slots_of(move: int) -> range:
    return range(move * ROUTES_A_MOVE, (move + 1) * ROUTES_A_MOVE)


def new_race(longest: int) -> Race:
    return Race(
        np.full(4, 1, np.int32),
        np.zeros(4, np.int32),
        np.zeros((4, 4), np.int32),
        np.empty((ROUTES, longest), np.int32),
        np.zeros(ROUTES, np.int32),
        np.zeros(ROUTES, np.int32),
        np.zeros(ROUTES, np.int32),
    )
