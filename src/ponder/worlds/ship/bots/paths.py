"""A bot's way to the button, as a puzzle for the generic solvers.

This code runs both compiled and interpreted.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ponder.native.marks import stateful
from ponder.worlds.ship.bots.sight import Sight
from ponder.worlds.ship.chart import MOST_CELLS, steps_of


@dataclass(frozen=True)
class Walk:
    """A state is a cell, and an action the next cell."""

    sight: Sight
    keeps_away: bool
    """From the cells next to the fire, too."""

    def allows(self, cell: int) -> bool:
        return self.sight.is_clear(cell) and not (self.keeps_away and self.sight.touches_fire(cell))

    def start(self) -> int:
        return self.sight.bot

    def actions(self, cell: int) -> Iterator[int]:
        for step in steps_of(self.sight.stride):
            if self.allows(cell + step):
                yield cell + step

    def result(self, cell: int, following: int) -> int:
        return following

    def is_goal(self, cell: int) -> bool:
        return cell == self.sight.button

    def state_count(self) -> int:
        return self.sight.cell_count()

    def state_number(self, cell: int) -> int:
        return cell


@stateful
class Path:
    """The cells still to enter, the next one last."""

    def __init__(self) -> None:
        self.cells, self.length = np.empty(MOST_CELLS, np.int32), 0

    def follow(self, cells: Any) -> bool:
        """Take these cells, in the order of entering them. Returns whether there are any."""
        self.length = len(cells)
        for at in range(self.length):
            self.cells[at] = cells[self.length - 1 - at]
        return self.length > 0

    def is_allowed_by(self, walk: Walk) -> bool:
        return self.length > 0 and all(walk.allows(int(self.cells[at])) for at in range(self.length))

    def advance(self, sight: Sight) -> int:
        """The action that enters the next cell."""
        self.length -= 1
        return steps_of(sight.stride).index(int(self.cells[self.length]) - sight.bot)
