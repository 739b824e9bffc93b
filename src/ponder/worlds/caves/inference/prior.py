"""What an agent expects of a cave's size, and how it widens that when the cave proves otherwise."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ponder.worlds.caves.cave import LONGEST_SIDE
from ponder.worlds.caves.inference.grid import Grid
from ponder.worlds.caves.inference.knowledge import Knowledge
from ponder.worlds.caves.rules import CaveGame

# Four more rooms, even in a corridor, hold a pit behind a breeze, the wumpus and the gold, with one to spare.
# So a still larger cave makes nothing else possible.
WIDENING = 4


class Span(NamedTuple):
    least: int
    most: int
    is_widened: bool


@dataclass(frozen=True)
class Prior:
    weights: Grid
    """By width and height: how often the generator draws that size."""
    widths: Span
    heights: Span

    def spans(self, known: Knowledge, is_widest: bool) -> tuple[Span, Span]:
        """The widths and the heights that are still in question."""
        if known.game.is_size_known():
            return self.widths, self.heights
        return (
            _span(self.widths, known.least_width, known.most_width, is_widest),
            _span(self.heights, known.least_height, known.most_height, is_widest),
        )


def _span(expected: Span, least: int, most: int, is_widest: bool) -> Span:
    if is_widest or least > expected.most or most < expected.least:
        return Span(least, min(most, least + WIDENING), True)
    return Span(max(least, expected.least), min(most, expected.most), False)


def prior_of(game: CaveGame) -> Prior:
    weights = np.zeros((LONGEST_SIDE + 1, LONGEST_SIDE + 1))
    for size in game.sizes():
        weights[size] += 1
    widths, heights = zip(*game.sizes(), strict=True)
    return Prior(weights, Span(min(widths), max(widths), False), Span(min(heights), max(heights), False))


def wall_odds(game: CaveGame, axis: int) -> Grid:
    """By x or by y: the prior chance that the cave ends there, if it reaches that far."""
    sides = np.array([size[axis] for size in game.sizes()])
    odds = np.full(LONGEST_SIDE + 1, 1 / (1 + WIDENING))
    for side in range(sides.max() + 1):
        odds[side] = np.mean(sides[sides >= side] == side)
    return odds
