"""Keeps the score of moves and routes over imagined fires. This code runs both compiled and interpreted."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ponder.worlds.ship.bots.outlook import Outlook
from ponder.worlds.ship.chart import Times

ROUTES_A_MOVE = 8
ROUTES = 4 * ROUTES_A_MOVE


@dataclass(frozen=True)
class Routes:
    """Each move has a block of slots, for the routes that start with it."""

    cells: Times  # [slot, step]
    lengths: Times  # [slot], 0 if it is empty
    wins: Times  # [slot]
    tries: Times  # [slot]: the fires since the route was found in which its move could win
    move_wins: Times  # [move]: the fires in which some route that starts with it wins
    only_wins: Times  # [move, other]: those of them in which the other move cannot win

    def route(self, slot: int) -> Times:
        return self.cells[slot, : self.lengths[slot]]

    def reliability(self, slot: int) -> float:
        """The share of its move's wins that the route gets. The extra try distrusts a short record."""
        return int(self.wins[slot]) / (int(self.tries[slot]) + 1)

    def add(self, move: int, cells: Any, wins: int) -> None:
        """It takes an empty slot, or else the least reliable route's."""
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

    def try_move(self, move: int, outlook: Outlook) -> bool:
        """Whether the move can win in the fire last imagined. It searches only if no known route does."""
        can_win = False
        for slot in slots_of(move):
            if self.lengths[slot] and outlook.spares(self.route(slot)):
                self.wins[slot] += 1
                can_win = True
        if not can_win:
            found = outlook.way_through(move)
            if len(found) == 0:
                return False
        for slot in slots_of(move):
            self.tries[slot] += 1
        if not can_win:
            self.add(move, found, 1)
        self.move_wins[move] += 1
        return True

    def shared_steps(self, slot: int) -> int:
        """How far a route runs before another one that has won a fire parts from it."""
        steps = int(self.lengths[slot])
        for other in slots_of(slot // ROUTES_A_MOVE):
            if other != slot and self.wins[other]:
                at = 0
                while at < steps and self.cells[slot, at] == self.cells[other, at]:
                    at += 1
                steps = at
        return steps


def slots_of(move: int) -> range:
    return range(move * ROUTES_A_MOVE, (move + 1) * ROUTES_A_MOVE)


def no_routes(longest: int) -> Routes:
    return Routes(
        np.empty((ROUTES, longest), np.int32),
        np.zeros(ROUTES, np.int32),
        np.zeros(ROUTES, np.int32),
        np.zeros(ROUTES, np.int32),
        np.zeros(4, np.int32),
        np.zeros((4, 4), np.int32),
    )
