"""Elo ratings from a round robin, in which a lead of 400 means winning ten games for each one lost."""

import math
from collections.abc import Sequence

from ponder.arena.statistics import Interval, edge

WIDEST = 4000.0


def ratings(
    shares: Sequence[float], intervals: Sequence[Interval], games: int
) -> list[tuple[float, Interval]]:
    """Each agent's rating, around a mean of 0, from its share of the points and that share's interval.

    They are the likeliest under the Bradley-Terry model, with one drawn game added so that none is infinite.
    """
    count = len(shares)
    tempered, found = [(share * games + 0.5) / (games + 1) for share in shares], [0.0] * count
    for _ in range(200):
        moved = [_rating_for(tempered[agent], found[:agent] + found[agent + 1 :]) for agent in range(count)]
        halfway = [(old + new) / 2 for old, new in zip(found, moved, strict=True)]
        before, found = found, [each - sum(halfway) / count for each in halfway]
        if max(abs(old - new) for old, new in zip(before, found, strict=True)) < 1e-3:
            break

    def rating_if(agent: int, share: float) -> float:
        """What one agent gains the others lose, so only part of the change is its own."""
        change = _rating_for(share, found[:agent] + found[agent + 1 :]) - found[agent]
        return found[agent] + change * (count - 1) / count

    ends = [[rating_if(agent, share) for share in interval] for agent, interval in enumerate(intervals)]
    return [(own, (min(low, own), max(high, own))) for own, (low, high) in zip(found, ends, strict=True)]


def _rating_for(share: float, others: Sequence[float]) -> float:
    """The rating that is expected to take this share of the points from these opponents."""
    if not 0 < share < 1:
        return math.copysign(math.inf, share - 0.5)

    def falls_short(rating: float) -> bool:
        return sum(1 / (1 + 10 ** ((other - rating) / 400)) for other in others) < share * len(others)

    return edge(falls_short, -WIDEST, WIDEST)
