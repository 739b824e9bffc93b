"""Means and their 95% intervals, from numbers that arrive in blocks."""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np

LEVEL = 0.95
Z = NormalDist().inv_cdf((1 + LEVEL) / 2)
MOST_EXACT_FREEDOM = 200
GROUPS = 128
Numbers = np.ndarray[Any, Any]
Interval = tuple[float, float]


@dataclass
class Moments:
    count: int = 0
    total: float = 0.0
    squares: float = 0.0
    """Of the distances from the mean."""
    is_rate: bool = True
    """Whether every number was 0 or 1."""
    groups: Any = 0
    """Where there are groups: each one's total, and each one's count."""

    @property
    def mean(self) -> float:
        return self.total / self.count if self.count else math.nan

    @property
    def sd(self) -> float:
        """Of these numbers as a population."""
        return math.sqrt(self.squares / self.count) if self.count else math.nan

    def add(self, block: Numbers, groups: Numbers | None = None) -> None:
        """Merge a block in, leaving out NaNs. Numbers of one group may be related."""
        if groups is not None:
            weights = np.nan_to_num(block), ~np.isnan(block)
            self.groups = self.groups + np.array([np.bincount(groups, each, GROUPS) for each in weights])
        total = float(block.sum())
        if math.isnan(total):
            block = block[~np.isnan(block)]
            total = float(block.sum())
        if count := len(block):
            self.squares += float(np.square(block - total / count).sum())
            if self.count:
                self.squares += (total / count - self.mean) ** 2 * count * self.count / (count + self.count)
            self.count, self.total = self.count + count, self.total + total
            self.is_rate = self.is_rate and bool(((block == 0) | (block == 1)).all())


def interval(moments: Moments, method: Callable[[Moments], Interval]) -> Interval:
    """The method's interval, widened if the spread between groups shows their numbers to be related."""
    low, high = method(moments)
    if np.ndim(moments.groups) == 0 or not moments.count:
        return low, high
    totals, counts = moments.groups
    if (used := int(np.count_nonzero(counts))) < 2:
        return -math.inf, math.inf
    spread = math.sqrt(np.square(totals - counts * moments.mean).sum() * used / (used - 1)) / moments.count
    half = student(used - 1) * spread
    floor, ceiling = (0.0, 1.0) if method is rate_interval else (-math.inf, math.inf)
    return max(min(low, moments.mean - half), floor), min(max(high, moments.mean + half), ceiling)


def mean_interval(moments: Moments) -> Interval:
    """Student's."""
    if moments.count < 2:
        return -math.inf, math.inf
    half = student(moments.count - 1) * moments.sd / math.sqrt(moments.count - 1)
    return moments.mean - half, moments.mean + half


def rate_interval(moments: Moments) -> Interval:
    """Wilson's, which stays honest at 0 and 100%."""
    count, wins = moments.count, moments.total
    centre, half = wins + Z**2 / 2, Z * math.sqrt(wins * (count - wins) / count + Z**2 / 4)
    low, high = (centre - half) / (count + Z**2), (centre + half) / (count + Z**2)
    return low if wins else 0.0, high if wins < count else 1.0


def paired_rate_interval(differences: Moments) -> Interval:
    """Tango's, for differences of -1, 0 or 1: it does for a gap what Wilson's does for one rate."""
    count, lead = differences.count, differences.total
    unequal = round(differences.squares + lead * differences.mean)
    losses = (unequal - lead) / 2

    def is_plausible(gap: float) -> bool:
        linear = (2 * count - lead) * gap - unequal
        root = math.sqrt(max(linear**2 + 8 * count * losses * gap * (1 - gap), 0))
        loss_rate = (root - linear) / (4 * count)  # the likeliest, if this were the true gap
        return (lead - count * gap) ** 2 <= Z**2 * count * (2 * loss_rate + gap * (1 - gap))

    return edge(is_plausible, differences.mean, -1.0), edge(is_plausible, differences.mean, 1.0)


def edge(holds: Callable[[float], bool], inside: float, outside: float) -> float:
    """Where a condition stops holding, by halving."""
    for _ in range(50):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if holds(middle) else (inside, middle)
    return inside


@functools.cache
def student(freedom: int) -> float:
    """How many standard errors the interval reaches to each side."""
    if freedom > MOST_EXACT_FREEDOM:  # Cornish and Fisher's series
        return Z + (Z**3 + Z) / (4 * freedom) + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * freedom**2)
    angle = edge(lambda angle: _within(angle, freedom) < LEVEL, 0.0, math.pi / 2)
    return math.sqrt(freedom) * math.tan(angle)


def _within(angle: float, freedom: int) -> float:
    """The chance that |t| is below sqrt(freedom) * tan(angle), which is a finite sum."""
    total, term = 0.0, math.cos(angle) ** (freedom % 2)
    for power in range(freedom % 2, freedom - 1, 2):
        total, term = total + term, term * math.cos(angle) ** 2 * (power + 1) / (power + 2)
    return (angle + math.sin(angle) * total) * 2 / math.pi if freedom % 2 else math.sin(angle) * total
