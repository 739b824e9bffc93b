"""What a simulation was worth to each player, and the scale of such values.

This code runs both compiled and interpreted.
"""

import math
from dataclasses import dataclass
from typing import Any

from ponder.core.errors import GameError
from ponder.native.containers import fill, lasting_vector, number

ALL_ALIKE = 1e100  # a spread that leaves the choice to the visits alone, on any scale


def worth(game: Any, ending: Any, player: int) -> float:
    """What a finished game is worth to a player."""
    if not hasattr(game, "points"):
        return _finite(game.score(ending, player))
    points = float(game.points(ending, player))
    if not 0 <= points <= 1:
        raise GameError("points() must be from 0, for a loss, to 1, for a win.")
    return points


def most_possible(game: Any) -> float:
    return 1.0 if hasattr(game, "points") else math.inf


def _finite(value: float) -> float:
    if not math.isfinite(value):
        raise GameError("MCTS takes averages, so every score and heuristic value must be a finite number.")
    return float(number(value))


@dataclass(frozen=True)
class Payoffs:
    latest: list[float]
    """For each player that the tree has met."""
    ranges: list[tuple[float, float]]
    """Each one's lowest and highest payoff in this move's search: scores may grow from move to move."""
    endings: list[tuple[float, float, bool]]
    """One item: the lowest and highest score in any ending, and whether any had a winner."""

    def clear(self) -> None:
        self.latest.clear()
        self.ranges.clear()
        fill(self.endings, 1, (math.inf, -math.inf, False))

    def forget_ranges(self) -> None:
        fill(self.ranges, len(self.latest), (math.inf, -math.inf))

    def meet(self, player: int) -> None:
        while len(self.latest) <= player:
            self.latest.append(0.0)
            self.ranges.append((math.inf, -math.inf))

    def spread(self, player: int) -> float:
        lowest, highest = self.ranges[player]
        return highest - lowest if highest > lowest else ALL_ALIKE

    def loss_and_win(self, game: Any) -> tuple[float, float]:
        """Without `points` they are presumed from the endings so far, once any has had a winner."""
        if hasattr(game, "points"):
            return 0.0, 1.0
        lowest, highest, has_winner = self.endings[0]
        return (lowest, highest) if has_winner else (-math.inf, math.inf)

    def note(self, game: Any, ending: Any) -> tuple[float, float]:
        """Find each player's worth in an ending, and return the worst and the best."""
        worst, best = math.inf, -math.inf
        for player in range(len(self.latest)):
            value = self.latest[player] = worth(game, ending, player)
            worst, best = min(worst, value), max(best, value)
        if not hasattr(game, "points"):
            lowest, highest, has_winner = self.endings[0]
            self.endings[0] = min(lowest, worst), max(highest, best), has_winner or best > worst
        return worst, best

    def score(self, game: Any, ending: Any, heuristic: Any) -> None:
        worst, best = self.note(game, ending)
        for player in range(len(self.latest)):
            value = self.latest[player]
            if heuristic is not None and best > worst:  # no estimate, on any scale, outdoes a win or a loss
                if value == best:
                    value = max(value, self.ranges[player][1])
                elif value == worst:
                    value = min(value, self.ranges[player][0])
            self._pay(player, value)

    def estimate(self, game: Any, state: Any, heuristic: Any) -> None:
        for player in range(len(self.latest)):
            if heuristic is not None:
                self._pay(player, _finite(heuristic(game, state, player)))
            elif hasattr(game, "points"):
                self._pay(player, 0.5)
            elif hasattr(game, "has_running_score") and game.has_running_score:
                self._pay(player, _finite(game.score(state, player)))
            else:
                self._pay(player, 0.0)

    def _pay(self, player: int, value: float) -> None:
        lowest, highest = self.ranges[player]
        self.latest[player], self.ranges[player] = value, (min(lowest, value), max(highest, value))


def new_payoffs() -> Payoffs:
    return Payoffs(lasting_vector(0.0), lasting_vector((0.0, 0.0)), lasting_vector((0.0, 0.0, False)))
