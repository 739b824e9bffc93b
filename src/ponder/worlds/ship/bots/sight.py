"""What a built-in bot is shown. This code runs both compiled and interpreted.

It tells what a percept does, cell by cell, so that no grid is copied at each step.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ponder.worlds.ship.chart import BUTTON, IGNITION, NEVER, STRIDE, Chart, Times, steps_of
from ponder.worlds.ship.rules import Ship, State


@dataclass(frozen=True)
class Sight:
    _chart: Chart
    stride: int
    bot: int
    button: int
    step: int

    def cell_count(self) -> int:
        return len(self._chart)

    def is_clear(self, cell: int) -> bool:
        """Open, and not burning."""
        return bool(self._chart[cell, IGNITION] > self.step)

    def is_burning(self, cell: int) -> bool:
        return bool(0 <= self._chart[cell, IGNITION] <= self.step)

    def touches_fire(self, cell: int) -> bool:
        return any(self.is_burning(cell + step) for step in steps_of(self.stride))

    def present(self) -> tuple[Times, Times]:
        """What `fire.spread` starts from: each cell as 0, NEVER or BLOCKED, and the edge of the fire."""
        times = np.empty(len(self._chart), np.int32)
        for cell in range(len(times)):
            times[cell] = NEVER if self.is_clear(cell) else min(self._chart[cell, IGNITION], 0)
        edge = [
            cell
            for cell in range(len(times))
            if times[cell] == 0 and any(times[cell + step] == NEVER for step in steps_of(self.stride))
        ]
        return times, np.array(edge, np.int32)


def sight_of(state: State) -> Sight:
    chart = state.chart
    return Sight(chart, int(chart[STRIDE]), state.bot, int(chart[BUTTON]), state.step)


@dataclass(frozen=True)
class Looking:
    """The player that shows a bot the present. A bot has `begin(seed)`, `act(sight)` and `explain(sight)`."""

    bot: Any

    def begin(self, game: Ship, state: State, seed: int) -> None:
        self.bot.begin(seed)

    def choose(self, game: Ship, state: State) -> int:
        action: int = self.bot.act(sight_of(state))
        return action
