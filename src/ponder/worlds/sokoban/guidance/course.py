"""A level from one of its two ends, with the tables that every search in that direction shares."""

from functools import cached_property

import numpy as np

from ponder.worlds.sokoban.deadlocks import Deadlocks
from ponder.worlds.sokoban.floor import FAR, Floor, Table, marks_of
from ponder.worlds.sokoban.guidance.features import Gauge
from ponder.worlds.sokoban.guidance.game import Aim, MacroGame, Style, new_offers
from ponder.worlds.sokoban.guidance.hotspots import obstructions
from ponder.worlds.sokoban.guidance.meeting import Footprints
from ponder.worlds.sokoban.guidance.packing import PackingPlan
from ponder.worlds.sokoban.guidance.reach import distances
from ponder.worlds.sokoban.guidance.rooms import links_of
from ponder.worlds.sokoban.macros import Mover
from ponder.worlds.sokoban.rules import Position

MOST_WORK = 1_000_000  # squares times boxes. A larger level is only searched forward, without a plan


def is_large(floor: Floor) -> bool:
    return floor.wall * int(marks_of(floor, floor.goals).sum()) > MOST_WORK


class Course:
    """For one thread: its searches share their scratch space and what they have learnt of deadlocks."""

    def __init__(
        self, floor: Floor, start: Position, end: Position, pulls: bool, opposite: "Course | None" = None
    ) -> None:
        self.footprints: Footprints = opposite.oncoming if opposite else Footprints(start)
        self.oncoming: Footprints = opposite.footprints if opposite else Footprints(end)
        self.floor, self.start, self.end, self.pulls = floor, start, end, pulls
        self.origins, self.targets = marks_of(floor, start.boxes), marks_of(floor, end.boxes)
        self.nothing = np.zeros_like(self.targets)
        distance, self.links = floor.to_any_goal, np.zeros(floor.wall + 1, np.int64)
        if not is_large(floor):
            to_each = distances(floor, self.nothing[None], np.flatnonzero(self.targets), not pulls)[0]
            distance, self.links = to_each.min(axis=0, initial=FAR), links_of(floor)
        self.dead = (distance == FAR).astype(np.uint8)
        self.distance = np.where(self.dead, 0, distance)
        self.obstructs = obstructions(floor, self.targets, self.dead, pulls)
        self.deadlocks = Deadlocks(floor, self.targets, self.dead, pulls)
        self.places = np.array([*floor.squares, (-99, -99)])

    @cached_property
    def basin(self) -> Table:
        """Where a box can reach one target from, with the others full: the one fed by the most boxes."""
        targets = self.targets
        feeds = distances(self.floor, targets[None], np.flatnonzero(targets), not self.pulls)[0] != FAR
        feeds &= targets == 0
        return np.asarray(feeds[(feeds & (self.origins > 0)).sum(axis=1).argmax()], np.uint8)

    def unordered(self, squares: Table) -> PackingPlan:
        """The plan of filling these squares in any order."""
        return PackingPlan(squares, np.zeros((0, 2), np.int64), self.nothing[None].copy())

    def game(
        self,
        plan: PackingPlan,
        style: Style,
        seed: int,
        aim: Aim | None = None,
        distance: Table | None = None,
    ) -> MacroGame:
        floor = self.floor
        gauge = Gauge(
            plan,
            self.links,
            self.obstructs,
            self.distance if distance is None else distance,
            self._shunned(seed),
            seed,
        )
        aim = aim or Aim(self.pulls, self.dead, self.nothing, self.end.boxes, self.end.player, True)
        offers = new_offers(floor, int(self.origins.sum()))
        tools = Mover(floor), gauge, self.deadlocks, offers, self.footprints, self.oncoming
        return MacroGame(floor, self.places, aim, style, *tools)

    def _shunned(self, seed: int) -> Table:
        """By turns, the starting squares and a random third of the floor."""
        drawn = np.random.default_rng(seed).random(len(self.origins)) < 0.3
        return np.asarray((drawn if seed // 2 % 2 else self.origins) & ~self.dead & (1 - self.targets))
