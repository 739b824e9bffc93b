"""Orders a class by mean score, and compares its submissions trial by trial."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from ponder.arena.batch import Column
from ponder.arena.statistics import Interval, Moments, mean_interval, paired_rate_interval

MOST_FOR_ALL_PAIRS, NEIGHBOURS = 250, 10
NUMBERS_AT_ONCE = 2**20
Record = dict[str, Any]


def rank(records: Sequence[Record], scores: Sequence[Column]) -> None:
    """Gives each record its `rank`, `group` and `versus`. A group is within noise of its first member."""
    order = sorted(range(len(records)), key=lambda at: standing(records[at]))
    reach = len(order) if len(order) <= MOST_FOR_ALL_PAIRS else NEIGHBOURS
    pairs, leader, group = _Pairs(records, scores), 0, 1
    for place, at in enumerate(order):
        record, above = records[at], records[order[place - 1]]
        pairs.compare(at, order[max(place - reach, 0) : place])
        if place - leader > reach:
            pairs.compare(at, [order[leader]])
        gap = record["versus"].get(records[order[leader]]["submission"])
        is_tied = place > 0 and record["mean"] == above["mean"]
        if place and not is_tied and not (gap and gap["within_noise"]):
            leader, group = place, group + 1
        record |= {"rank": above["rank"] if is_tied else place + 1, "group": group}


def standing(record: Record) -> tuple[float, str]:
    return -record["mean"] if record["trials"] else np.inf, record["submission"]


class _Pairs:
    def __init__(self, records: Sequence[Record], scores: Sequence[Column]) -> None:
        self._records, self._scores = records, scores

    def compare(self, at: int, others: Sequence[int]) -> None:
        own = self._scores[at]
        if not (trials := len(own)):
            return
        others = [each for each in others if len(self._scores[each]) == trials]
        step = max(NUMBERS_AT_ONCE // trials, 1)
        for some in (others[first : first + step] for first in range(0, len(others), step)):
            gaps = own - np.array([self._scores[each] for each in some])
            totals = gaps.sum(axis=1)
            squares = np.square(gaps - totals[:, None] / trials).sum(axis=1)
            for other, total, square in zip(some, totals.tolist(), squares.tolist(), strict=True):
                self._enter(self._records[at], self._records[other], Moments(trials, total, square))

    def _enter(self, first: Record, second: Record, gaps: Moments) -> None:
        if first["is_rate"] and second["is_rate"]:
            unequal = round(gaps.squares + gaps.total * gaps.mean)
            low, high = _rate_gap(gaps.count, gaps.total, unequal)
        else:
            low, high = mean_interval(gaps)
        noise = {"within_noise": low <= 0 <= high}
        first["versus"][second["submission"]] = {"difference": gaps.mean, "ci": [low, high], **noise}
        second["versus"][first["submission"]] = {
            "difference": 0 - gaps.mean,
            "ci": [0 - high, 0 - low],
            **noise,
        }


@functools.lru_cache(2**15)
def _rate_gap(trials: int, lead: float, unequal: int) -> Interval:
    """Tango's interval is slow, and many pairs share their counts."""
    return paired_rate_interval(Moments(trials, lead, unequal - lead * lead / trials))
