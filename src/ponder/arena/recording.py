"""Follows an episode for a page, within limits on time and memory."""

import math
import time
from typing import Any

from ponder.agents.players import Player
from ponder.arena.batch import Allowance
from ponder.arena.watching import TooSlowError, Watcher
from ponder.worlds.episodes import Narrator

FIRST_STEPS, LAST_STEPS = 1500, 500  # what a page keeps of a long game


def kept_places(steps: int) -> list[int]:
    return [*range(min(steps, FIRST_STEPS)), *range(max(FIRST_STEPS, steps - LAST_STEPS), steps)]


class Recorder(Watcher):
    def __init__(
        self, player: Player, narrator: Narrator | None, allowance: Allowance, deadline: float = math.inf
    ) -> None:
        super().__init__(player, narrator, deadline)
        self._allowance, self._due = allowance, math.inf

    def choose(self, game: Any, state: Any) -> Any:
        if time.perf_counter() > self._due:
            raise TooSlowError
        action = super().choose(game, state)
        self._due = min(self._due, time.perf_counter() + self._allowance.seconds)
        if self._allowance.abridges:
            del self.steps[FIRST_STEPS:-LAST_STEPS]
        return action
