"""Means and their 95% intervals, from numbers that arrive in blocks."""

import functools
import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np

LEVEL = 0.95
Z = NormalDist().inv_cdf((1 + LEVEL) / 2)
MOST_EXACT_FREEDOM = 200
Interval = tuple[float, float]


@dataclass
class Moments:
    count: int = 0
    total: float = 0.0
    squares: float = 0.0
    """Of the distances from the mean."""
    is_rate: bool = True
    """Whether every number was 0 or 1."""

    @property
    def mean(self) -> float:
        return self.total / self.count if self.count else math.nan

    @property
    def sd(self) -> float:
        """Of these numbers as a population."""
        return math.sqrt(self.squares / self.count) if self.count else math.nan

    def add(self, block: np.ndarray[Any, Any]) -> None:
        """Merge a block in (Chan, Golub and LeVeque), leaving out NaNs."""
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
    """Agresti and Min's, for differences of -1, 0 or 1: half a trial is added to each kind of pair."""
    count = differences.count + 2
    unequal = differences.squares + differences.total * differences.mean + 1
    centre, half = differences.total / count, Z * math.sqrt(unequal - differences.total**2 / count) / count
    return max(centre - half, -1.0), min(centre + half, 1.0)


@functools.cache
def student(freedom: int) -> float:
    """How many standard errors the interval reaches to each side."""
    if freedom > MOST_EXACT_FREEDOM:  # Cornish and Fisher's series
        return Z + (Z**3 + Z) / (4 * freedom) + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * freedom**2)
    low, high = 0.0, math.pi / 2
    for _ in range(50):
        angle = (low + high) / 2
        low, high = (angle, high) if _within(angle, freedom) < LEVEL else (low, angle)
    return math.sqrt(freedom) * math.tan(low)


def _within(angle: float, freedom: int) -> float:
    """The chance that |t| is below sqrt(freedom) * tan(angle), which is a finite sum."""
    total, term = 0.0, math.cos(angle) ** (freedom % 2)
    for power in range(freedom % 2, freedom - 1, 2):
        total, term = total + term, term * math.cos(angle) ** 2 * (power + 1) / (power + 2)
    return (angle + math.sin(angle) * total) * 2 / math.pi if freedom % 2 else math.sin(angle) * total
