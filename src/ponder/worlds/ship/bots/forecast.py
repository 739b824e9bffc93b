"""The ideal bot: it takes the move that wins most often in fires that it imagines from the present one.

`outlook.py` imagines the fires and `race.py` keeps the score. This file decides when to think, and for how
long. This code runs both compiled and interpreted.
"""

import math
from typing import Any

import numpy as np

from ponder.core import chance
from ponder.native.kernels import always_compiled
from ponder.worlds.ship import fire
from ponder.worlds.ship.bots.outlook import ANY_MOVE, Outlook, distances_from, outlook_of
from ponder.worlds.ship.bots.paths import Walk
from ponder.worlds.ship.bots.race import ROUTES_A_MOVE, Race, new_race
from ponder.worlds.ship.bots.sight import Sight
from ponder.worlds.ship.bots.simple import Bot
from ponder.worlds.ship.chart import NEVER, steps_of
from ponder.worlds.ship.rules import Ship

FEWEST_FIRES, MOST_FIRES = 64, 512  # for one choice
BATCH = 16  # fires between looks at the score
NEGLIGIBLE = 0.01  # a gain in the chance of success that is not worth more fires
PLAN_LASTS = 12  # steps at most, since the imagined fires may have missed a fork that matters
DETOUR = 12  # it tries routes that add as many steps as the fire needs for this many cells
LONG_ROUTE = 100  # in steps
SLOWEST_FIRE = 0.01  # a slower one is given no wider berth
MAP_FIRES, MAP_HORIZON = 64, 200


class Forecast(Bot):
    def __init__(self, game: Ship, fires: int = MOST_FIRES) -> None:
        super().__init__()
        self.q, self.waits, self.certain = float(game.q), game.waits, fire.waits_for(1)
        self.fires, self.seed = fires, 0
        self.chance, self.imagined, self.burning, self.next_plan = 0.0, 0, 0, 0

    def begin(self, seed: int) -> None:
        Bot.begin(self, seed)
        self.seed = seed

    def act(self, sight: Sight) -> int:
        if not self.path.is_allowed_by(Walk(sight, False)):
            self.path.length = 0
        if self.path.length == 0 or sight.step >= self.next_plan:
            self.look_ahead(sight)
        return self.path.advance(sight)

    @always_compiled("the forecast")
    def look_ahead(self, sight: Sight) -> None:
        """Choose a path, and the step at which to think again."""
        outlook = outlook_of(sight, self.certain)
        shortest, burning = int(outlook.distances[sight.bot]), outlook.burning
        # Far from the button it passes forks by, so that a large ship needs few more plans than a small one.
        fewest_steps = max((shortest - LONG_ROUTE) // 4, 1)
        self.next_plan = sight.step + fewest_steps
        if self.path.length and burning == self.burning:
            return  # only news may change its mind, so it cannot go round in circles
        self.planned_at, self.burning, self.imagined = sight.step, burning, 0

        outlook.limit_routes(shortest)
        direct, fire_distance = outlook.way_through(ANY_MOVE), outlook.fire_distance()
        if shortest < fire_distance or self.q == 0:  # no fire can catch it
            self.path.follow(direct)
            self.chance, self.next_plan = 1.0, NEVER
            return

        longest = max(self.longest_detour(shortest, fire_distance), shortest, self.path.length)
        outlook.limit_routes(longest)
        race = new_race(longest)
        best = self.run(race, outlook)
        self.chance = race.worth(best) / self.imagined
        if race.wins[best]:
            self.path.follow(race.route(best))
            steps = min(race.steps_to_fork(best), PLAN_LASTS)
        else:
            self.path.follow(direct)
            steps = PLAN_LASTS
        self.next_plan = sight.step + max(steps, fewest_steps)

    def longest_detour(self, shortest: int, fire_distance: int) -> int:
        """The longest route worth trying. The button seldom outlasts a fire that comes straight for it."""
        q = max(self.q, SLOWEST_FIRE)
        button_lasts = (fire_distance + math.sqrt(fire_distance * (1 - q))) / q
        return int(min(shortest + DETOUR / q, button_lasts))

    def run(self, race: Race, outlook: Outlook) -> int:
        """Imagine fires until one move is left, or one route has missed no win. Returns the best slot."""
        sight, old_move = outlook.sight, ANY_MOVE
        if self.path.length:
            old_plan = self.path.cells[: self.path.length][::-1]
            old_move = steps_of(sight.stride).index(int(old_plan[0]) - sight.bot)
            race.add(old_move, old_plan, 0)
        seed, best, winnable = chance.word(self.seed, sight.step), 0, 0
        while self.imagined < self.fires:
            for _ in range(min(BATCH, self.fires - self.imagined)):
                outlook.imagine(self.waits, chance.word(seed, self.imagined))
                winnable += race.score(outlook)
                self.imagined += 1
            best = race.leader(old_move)
            rivals = race.drop_losers(best // ROUTES_A_MOVE, NEGLIGIBLE * self.imagined)
            if self.imagined >= FEWEST_FIRES and (rivals == 0 or race.wins[best] == winnable):
                break
        return best

    def explain(self, sight: Sight) -> str:
        route = f"its route of {self.path.length + 1} step{'s' * (self.path.length > 0)}"
        if self.imagined == 0:
            reason = "The fire cannot spread" if self.q == 0 else "Even a fire with q = 1 would be too slow"
            return f"{reason}, so {route} is sure to win."
        when = "now" if self.planned_at == sight.step else f"after step {self.planned_at}"
        fires = f"{self.imagined:,} fire{'s' * (self.imagined > 1)} imagined {when}"
        if self.chance == 0:
            return f"It found no way to win in {fires}, so {route} is the shortest."
        return f"From {fires}, it puts its chance at {self.chance:.0%}, and does best on {route}."

    def danger_map(self, sight: Sight) -> Any:
        """For each cell, the chance that it burns by the time the bot could get there."""
        burnt = np.zeros(sight.cell_count(), np.int32)
        self.count_burnt(sight, burnt)
        return burnt / MAP_FIRES

    @always_compiled("the danger map")
    def count_burnt(self, sight: Sight, burnt: Any) -> None:
        present, edge = sight.present()
        wheel = fire.new_wheel(len(present))
        arrivals = distances_from(sight.bot, present, sight.stride, self.certain, wheel)
        arrivals[sight.button] -= 1  # it is pressed before that step's fire spreads
        for number in range(MAP_FIRES):
            seed = chance.word(self.seed, ~number)
            for cell, step in fire.spread(
                present.copy(), edge, sight.stride, self.waits, seed, MAP_HORIZON, wheel
            ):
                burnt[cell] += step <= arrivals[cell]
        for cell in range(len(present)):
            if present[cell] == 0:
                burnt[cell] = MAP_FIRES
