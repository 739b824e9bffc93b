"""The bot that tries its moves against imagined fires. This code runs both compiled and interpreted."""

import math

import numpy as np

from ponder.core import chance
from ponder.native.kernels import always_compiled
from ponder.worlds.ship import fire
from ponder.worlds.ship.bots.outlook import ANY_MOVE, Outlook, outlook_of
from ponder.worlds.ship.bots.paths import Walk
from ponder.worlds.ship.bots.routes import ROUTES, ROUTES_A_MOVE, Routes, no_routes
from ponder.worlds.ship.bots.sight import Sight
from ponder.worlds.ship.bots.simple import Bot
from ponder.worlds.ship.chart import NEVER, steps_of
from ponder.worlds.ship.rules import Ship

FIRES = 256
BATCH = 16
MAP_FIRES, MAP_HORIZON = 64, 200


class Forecast(Bot):
    def __init__(self, game: Ship, fires: int = FIRES) -> None:
        super().__init__()
        self.q, self.waits, self.certain = float(game.q), game.waits, fire.waits_for(1)
        self.fires, self.seed = fires, 0
        self.chance, self.imagined, self.next_plan, self.burning = 0.0, 0, 0, 0
        self.hope, self.sure, self.enough, self.detour, self.gap, self.least = 0.5, 2.5, 64, 10.0, 8, 16
        self.plans = self.total = 0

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
        outlook = outlook_of(sight, self.certain)
        burning = int(np.count_nonzero(outlook.times == 0))
        if self.path.length and burning == self.burning:
            self.next_plan = sight.step + 1 + self.path.length // 32
            return
        self.planned_at, self.burning, self.imagined = sight.step, burning, 0
        shortest, lead = int(outlook.distances[sight.bot]), outlook.fire_distance()
        outlook.limit_routes(shortest)
        direct = outlook.way_through(ANY_MOVE)
        if shortest <= lead or self.q == 0:
            self.path.follow(direct)
            self.chance, self.next_plan = 1.0, NEVER
            return
        longest = self.longest_route(shortest, lead)
        outlook.limit_routes(longest)
        routes = no_routes(longest)
        held = -1
        if self.path.length:
            cells = self.path.cells[: self.path.length][::-1]
            held = steps_of(sight.stride).index(int(cells[0]) - sight.bot)
            routes.add(held, cells, 0)
        best = self.race(outlook, routes, held * ROUTES_A_MOVE)
        self.plans += 1
        self.total += self.imagined
        self.chance = self.worth(routes, best) / self.imagined
        if routes.wins[best]:
            self.path.follow(routes.route(best))
            steps = min(routes.shared_steps(best), self.gap)
        else:
            self.path.follow(direct)
            steps = self.gap
        self.next_plan = sight.step + max(steps, self.path.length // 32)

    def longest_route(self, shortest: int, lead: int) -> int:
        q = max(self.q, 0.01)
        button_lasts = (lead + math.sqrt(lead * (1 - q))) / q
        return max(int(min(shortest + self.detour / q, button_lasts)), shortest, self.path.length)

    def worth(self, routes: Routes, slot: int) -> float:
        return int(routes.move_wins[slot // ROUTES_A_MOVE]) * (
            self.hope + (1 - self.hope) * routes.reliability(slot)
        )

    def race(self, outlook: Outlook, routes: Routes, held: int) -> int:
        sight = outlook.sight
        seed, running, best, winnable = chance.word(self.seed, sight.step), 0, 0, 0
        for move in range(4):
            running |= int(sight.is_clear(sight.bot + steps_of(sight.stride)[move])) << move
        while self.imagined < self.fires:
            outlook.imagine(self.waits, chance.word(seed, self.imagined))
            self.imagined += 1
            winners = 0
            for move in range(4):
                if running >> move & 1 and routes.try_move(move, outlook):
                    winners |= 1 << move
            winnable += winners > 0
            for move in range(4):
                for other in range(4):
                    routes.only_wins[move, other] += winners >> move & ~winners >> other & 1
            if self.imagined % 8 and self.imagined < self.fires:
                continue
            top = -1.0
            for slot in range(ROUTES):
                if routes.lengths[slot] and running >> (slot // ROUTES_A_MOVE) & 1:
                    value = self.worth(routes, slot) + 0.01 * (slot == held) - 1e-7 * routes.lengths[slot]
                    if value > top:
                        best, top = slot, value
            leader = best // ROUTES_A_MOVE
            for move in range(4):
                ahead, behind = int(routes.only_wins[leader, move]), int(routes.only_wins[move, leader])
                if ahead - behind > self.sure * math.sqrt(ahead + behind):
                    running &= ~(1 << move)
            if running == 1 << leader and self.imagined >= self.least:
                break
            if self.imagined >= self.enough and routes.wins[best] == winnable:
                break
        return best

    def explain(self, sight: Sight) -> str:
        return f"It puts its chance at {self.chance:.0%}."
