"""Imagines how the present fire may go on, and finds a way through one such fire.

This code runs both compiled and interpreted. Steps are counted from the present.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ponder.agents.breadth_first import BreadthFirst
from ponder.worlds.ship import fire
from ponder.worlds.ship.bots.sight import Sight
from ponder.worlds.ship.chart import NEVER, Times, steps_of

ANY_MOVE = -1


@dataclass(frozen=True)
class Outlook:
    sight: Sight
    burning: int
    """How many cells burn."""
    edge: Times
    """The burning cells that can spread."""
    distances: Times
    """From each cell to the button, around the present fire; NEVER if there is no way."""
    limits: Times
    """The step from which a cell no longer matters, to the bot or as a way for the fire."""
    times: Times
    """The ignition times in the fire last imagined, or the limits where those are sooner."""
    wheel: fire.Wheel

    def fire_distance(self) -> int:
        """The fewest steps in which the fire could reach the button."""
        fewest = NEVER
        for cell in self.edge:
            for step in steps_of(self.sight.stride):
                fewest = min(fewest, int(self.distances[cell + step]) + 1)
        return fewest

    def limit_routes(self, longest: int) -> None:
        """A fire that is too late to reach the button in `longest` steps is too late to cut such a route.

        So it need not be followed there, which spares most of the work.
        """
        for cell in range(len(self.limits)):
            self.limits[cell] = self.times[cell] = max(longest + 1 - int(self.distances[cell]), 0)
        self.times[self.sight.button] += 1

    def imagine(self, waits: fire.Waits, seed: int) -> None:
        times, limits, button = self.times, self.limits, self.sight.button
        for cell in range(len(times)):
            times[cell] = limits[cell]
        for cell, _ in fire.spread(
            times, self.edge, self.sight.stride, waits, seed, int(limits[button]), self.wheel
        ):
            if cell == button:
                break
        times[button] += 1  # it is pressed before that step's fire spreads

    def is_too_late(self, move: int) -> bool:
        """Whether the button burns, in the fire last imagined, before any route with this move gets there."""
        ahead = self.sight.bot + steps_of(self.sight.stride)[move]
        return bool(self.times[self.sight.button] <= 1 + int(self.distances[ahead]))

    def spares(self, route: Times) -> bool:
        """Whether a bot on this route would win, in the fire last imagined."""
        at = len(route)
        while at and self.times[route[at - 1]] > at:
            at -= 1
        return at == 0

    def way_through(self, move: int) -> Any:
        """The cells of a shortest route that starts with this move and wins in that fire, or none."""
        return BreadthFirst().solve(Dash(self.sight, self.times, self.distances, move)).actions


def outlook_of(sight: Sight, certain: fire.Waits) -> Outlook:
    present, edge = sight.present()
    wheel = fire.new_wheel(len(present))
    distances = distances_from(sight.button, present, sight.stride, certain, wheel)
    burning = sum(int(time == 0) for time in present)
    return Outlook(sight, burning, edge, distances, np.empty_like(present), present, wheel)


def distances_from(source: int, present: Times, stride: int, certain: fire.Waits, wheel: fire.Wheel) -> Times:
    """A cell's distance is the step at which a fire with q = 1, lit at the source, would reach it."""
    times, distances = present.copy(), np.full(len(present), NEVER, np.int32)
    times[source] = 0
    for cell, step in fire.spread(times, np.full(1, source, np.int32), stride, certain, 0, NEVER, wheel):
        distances[cell] = step
    return distances


@dataclass(frozen=True)
class Dash:
    """The way to the button through a known fire. A state is a cell and a step, an action the next cell."""

    sight: Sight
    times: Times
    distances: Times
    first_move: int

    def start(self) -> tuple[int, int]:
        return self.sight.bot, 0

    def actions(self, state: tuple[int, int]) -> Iterator[int]:
        cell, now = state
        for move in range(4):
            near = cell + steps_of(self.sight.stride)[move]
            if (
                self.times[near] > now + 1
                and self.times[self.sight.button] > now + 1 + int(self.distances[near])
                and near != self.sight.bot
                and (now > 0 or self.first_move == move or self.first_move == ANY_MOVE)
            ):
                yield near

    def result(self, state: tuple[int, int], following: int) -> tuple[int, int]:
        return following, state[1] + 1

    def is_goal(self, state: tuple[int, int]) -> bool:
        return state[0] == self.sight.button

    def state_count(self) -> int:
        return len(self.times)

    def state_number(self, state: tuple[int, int]) -> int:
        """Breadth-first search reaches a cell as early as it can, and to be there later is never better."""
        return state[0]
