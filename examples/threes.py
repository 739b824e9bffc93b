"""Threes: roll five dice, keep at least one, and roll the rest until all are kept. A 3 counts as 0."""

from collections import Counter
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import ponder

DICE, POINTS = 5, (1, 2, 0, 4, 5, 6)
UNROLLED = (-1,) * DICE  # a state's tuples keep their length, so a roll of fewer dice is padded


def odds(count):
    """Each roll of some dice, as points from the lowest up, with its probability."""
    rolls = Counter(tuple(sorted(roll)) for roll in product(POINTS, repeat=count))
    return {roll + UNROLLED[count:]: ways / 6**count for roll, ways in rolls.items()}


ODDS = {count: odds(count) for count in range(1, DICE + 1)}


class Table(NamedTuple):
    totals: tuple[int, ...]
    mover: int = 0
    left: int = DICE
    roll: tuple[int, ...] = UNROLLED


@ponder.compiled
@dataclass(frozen=True)
class Threes:
    """A dice game in which the lowest total wins."""

    players: int = 3

    def start(self):
        return Table((0,) * self.players)

    def player(self, table):
        return ponder.CHANCE if table.roll == UNROLLED else table.mover

    def outcomes(self, table):
        return ODDS[table.left].items()

    def actions(self, table):
        """How many of the lowest dice to keep."""
        return range(1, table.left + 1)

    def result(self, table, move):
        if table.roll == UNROLLED:
            return table._replace(roll=move)
        totals = ponder.replace(table.totals, table.mover, table.totals[table.mover] + sum(table.roll[:move]))
        if move == table.left:
            return Table(totals, table.mover + 1)
        return Table(totals, table.mover, table.left - move)

    def is_over(self, table):
        return table.mover == self.players

    def score(self, table, player):
        """The winners share 1."""
        best = min(table.totals)
        return (table.totals[player] == best) / table.totals.count(best)

    def name(self, move):
        if isinstance(move, int):
            return f"keep {move}"
        return " ".join(str(points or 3) for points in move if points >= 0)

    def show(self, table):
        rolled = "" if table.roll == UNROLLED else f"\nPlayer {table.mover} rolled {self.name(table.roll)}"
        return f"Totals: {', '.join(map(str, table.totals))}{rolled}"
