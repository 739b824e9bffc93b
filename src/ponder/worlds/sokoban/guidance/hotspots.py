"""Hotspots: boxes that stand in the way of others."""

import numpy as np

from ponder.worlds.sokoban.floor import FAR, Floor, Table
from ponder.worlds.sokoban.guidance.reach import distances

MOST_WORK = 2_000_000  # squares squared, times the targets that are sampled


def obstructions(floor: Floor, targets: Table, dead: Table, pulls: bool) -> Table:
    """Whether a wall on the row's square would cost a box on the column's some target. Empty if too large."""
    blockers, origins = np.flatnonzero((dead | targets) == 0), np.flatnonzero(targets)
    sampled = min(MOST_WORK // (floor.wall * (len(blockers) + 1)), len(origins), 16)
    if not sampled:
        return np.zeros((0, 0), np.uint8)
    walls = np.zeros((len(blockers) + 1, floor.wall + 1), np.uint8)
    walls[np.arange(len(blockers)), blockers] = 1
    sample = origins[np.linspace(0, len(origins) - 1, sampled).round().astype(int)]
    reached = distances(floor, walls, sample, not pulls) != FAR
    table = np.zeros((floor.wall + 1, floor.wall + 1), np.uint8)
    table[blockers] = (reached[-1] & ~reached[:-1]).any(axis=1) & (targets == 0)
    np.fill_diagonal(table, 0)
    return table
