"""Bots 1 to 3, which plan around the fire as it is. This code runs both compiled and interpreted.

Bots 2 and 3 are described as planning at every step. The fire only grows, so a path that is still allowed is
the one that the search would find again, and they search only when it is not.
"""

from typing import Any

from ponder.agents.breadth_first import BreadthFirst
from ponder.native.marks import stateful
from ponder.worlds.ship.bots.paths import Path, Walk
from ponder.worlds.ship.bots.sight import Sight


@stateful
class Bot:
    def __init__(self) -> None:
        self.path, self.planned_at = Path(), 0
        self.had_path = False
        """When it last planned. With none, it has just begun, perhaps in the middle of a game."""

    def begin(self, seed: int) -> None:
        self.path.length = 0

    def plan(self, solver: Any, walk: Walk) -> bool:
        self.planned_at, self.had_path = walk.sight.step, self.path.length > 0
        return self.path.follow(solver.solve(walk).actions)


class Bot1(Bot):
    def __init__(self, solver: Any) -> None:
        super().__init__()
        self.solver = solver

    def act(self, sight: Sight) -> int:
        if self.path.length == 0:
            self.plan(self.solver, Walk(sight, False))
        return self.path.advance(sight)

    def explain(self, sight: Sight) -> str:
        return "It follows its first plan, whatever the fire does."


class Bot2(Bot):
    def act(self, sight: Sight) -> int:
        if not self.path.is_allowed_by(Walk(sight, False)):
            self.plan(BreadthFirst(), Walk(sight, False))
        return self.path.advance(sight)

    def explain(self, sight: Sight) -> str:
        news = "The fire has blocked its path. " * (self.had_path and self.planned_at == sight.step)
        return f"{news}It takes the shortest path that does not burn yet."


class Bot3(Bot):
    def __init__(self) -> None:
        super().__init__()
        self.keeps_away = self.was_near_fire = False

    def act(self, sight: Sight) -> int:
        wary, bold = Walk(sight, True), Walk(sight, False)
        # Where there was no path away from the fire, only passing close to it can lead to one.
        is_near_fire = sight.touches_fire(sight.bot)
        may_keep_away = self.path.length == 0 or self.keeps_away or self.was_near_fire or is_near_fire
        self.was_near_fire = is_near_fire
        if may_keep_away and not (self.keeps_away and self.path.is_allowed_by(wary)):
            self.keeps_away = wary.allows(sight.button) and self.plan(BreadthFirst(), wary)
            if not self.keeps_away:
                self.path.length = 0
        if not self.keeps_away and not self.path.is_allowed_by(bold):
            self.plan(BreadthFirst(), bold)
        return self.path.advance(sight)

    def explain(self, sight: Sight) -> str:
        if self.keeps_away:
            return "It takes the shortest path that does not touch the fire."
        return "Every path touches the fire, so it takes the shortest that does not burn yet."
