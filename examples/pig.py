"""Pig, for two: roll a die as often as you dare, then hold to keep the points. A 1 loses them."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import ponder

ROLL, HOLD = 0, -1  # chance's actions are the faces, 1 to 6


class Table(NamedTuple):
    mover: int
    mine: int  # the points that the mover has kept
    theirs: int
    at_stake: int
    is_rolling: bool


@ponder.compiled
@dataclass(frozen=True)
class Pig:
    target: int = 30

    def start(self):
        return Table(0, 0, 0, 0, False)

    def player(self, table):
        return ponder.CHANCE if table.is_rolling else table.mover

    def actions(self, table):
        yield ROLL
        if table.at_stake:
            yield HOLD

    def outcomes(self, table):
        for face in range(1, 7):
            yield face, 1 / 6

    def result(self, table, action):
        mover, mine, theirs, at_stake, _ = table
        if action == ROLL:
            return table._replace(is_rolling=True)
        if action == HOLD:
            return Table(1 - mover, theirs, mine + at_stake, 0, False)
        if action == 1:
            return Table(1 - mover, theirs, mine, 0, False)
        return Table(mover, mine, theirs, at_stake + action, False)

    def is_over(self, table):
        return table.mine + table.at_stake >= self.target

    def score(self, table, player):
        return 1 if player == table.mover else -1

    def name(self, action):
        return {ROLL: "roll", HOLD: "hold"}.get(action, f"a {action}")

    def show(self, table):
        return (
            f"Player {table.mover} has {table.mine} against {table.theirs}, with {table.at_stake} at stake."
        )


def lead(game, table, player):
    """The lead in points, squeezed between a loss and a win. A roll is taken at its average."""
    at_stake = (5 * table.at_stake + 20) / 6 if table.is_rolling else table.at_stake
    worth = math.tanh((table.mine + at_stake - table.theirs + 4) / game.target)  # the move is worth about 4
    return worth if player == table.mover else -worth
