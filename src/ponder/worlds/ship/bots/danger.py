"""Bot 4: it imagines fires at the start, and takes the path whose cells burned least often.

This code runs both compiled and interpreted.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ponder.agents.astar import AStar
from ponder.core import chance
from ponder.native.kernels import always_compiled
from ponder.worlds.ship import fire
from ponder.worlds.ship.bots.paths import Walk
from ponder.worlds.ship.bots.sight import Sight
from ponder.worlds.ship.bots.simple import Bot
from ponder.worlds.ship.chart import MOST_CELLS, NEVER, Times
from ponder.worlds.ship.rules import Ship

# A slower fire takes the same course, but for rare ties, and would only take longer to draw.
SLOWEST_FIRE = 0.001


@dataclass(frozen=True)
class DangerousWalk(Walk):
    danger: Times

    def cost(self, cell: int, following: int) -> int:
        """Any difference in danger outweighs any in length."""
        return int(self.danger[following]) * self.sight.cell_count() + 1


def distance_left(walk: DangerousWalk, cell: int) -> int:
    stride, button = walk.sight.stride, walk.sight.button
    return abs(cell // stride - button // stride) + abs(cell % stride - button % stride)


class Bot4(Bot):
    def __init__(self, game: Ship, fires: int) -> None:
        super().__init__()
        self.fires, self.seed, self.danger = fires, 0, np.empty(MOST_CELLS, np.int32)
        self.waits, self.horizon = fire.waits_for(max(game.q, SLOWEST_FIRE)), NEVER if game.q else 0

    def begin(self, seed: int) -> None:
        Bot.begin(self, seed)
        self.seed = seed

    def act(self, sight: Sight) -> int:
        if self.path.length == 0:
            self.imagine_fires(sight)
        if not self.path.is_allowed_by(Walk(sight, False)):
            self.plan(AStar(distance_left), DangerousWalk(sight, False, self.danger))
        return self.path.advance(sight)

    @always_compiled("bot4's fires")
    def imagine_fires(self, sight: Sight) -> None:
        """Each runs until the bot's cell or the button burns, or it can spread no further."""
        present, burning = sight.present()
        times, wheel, danger = present.copy(), fire.new_wheel(len(present)), self.danger[: len(present)]
        danger[:] = 0
        for number in range(self.fires):
            seed, end = chance.word(self.seed, number), NEVER
            for cell in range(len(times)):
                times[cell] = present[cell]
            for cell, step in fire.spread(
                times, burning, sight.stride, self.waits, seed, self.horizon, wheel
            ):
                if step > end:
                    break
                danger[cell] += 1
                if cell == sight.bot or cell == sight.button:
                    end = step

    def explain(self, sight: Sight) -> str:
        total = int(self.danger[self.path.cells[: self.path.length + 1]].sum())
        news = "The fire has blocked its path. " * (self.had_path and self.planned_at == sight.step)
        return f"{news}Its path burned least in {self.fires} imagined fires: {total:,} cells in all."

    def danger_map(self, sight: Sight) -> Any:
        return self.danger[: sight.cell_count()] / self.fires
