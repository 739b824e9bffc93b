"""Additive pattern databases.

The tiles are split into groups. A group's table gives, for each way to place its tiles, the fewest moves
*of those tiles* that bring them home. No move is counted in two groups, so the entries can be added.
"""

import functools
import math
import threading
from dataclasses import dataclass

import numpy as np

from ponder.core import cache, progress, workers
from ponder.worlds.heuristics import made_for
from ponder.worlds.npuzzle.geometry import Table
from ponder.worlds.npuzzle.packing import State, inverse, tile_at
from ponder.worlds.npuzzle.pattern_tables import build_table, extend_rank
from ponder.worlds.npuzzle.rules import NPuzzle

FORMAT = 1
LARGEST_GROUP = 7
MOST_CELL_SETS = 16_000  # that a group can occupy; the time to build its table grows with this

Group = tuple[int, ...]
_building = threading.Lock()


@dataclass(frozen=True)
class PatternDatabase:
    """The tables for one goal. The goal's mirror image, if it has one, is a second view of them."""

    entries: Table
    starts: tuple[int, ...]  # of each group's table in `entries`
    full_groups: tuple[tuple[Group, ...], ...]  # the tiles, by view
    last_groups: tuple[Group, ...]  # by view; the one group that may be smaller
    views: Table  # by view and cell: the cell whose part it plays

    def __call__(self, game: NPuzzle, state: State) -> int:
        places, best = inverse(state, game.rows * game.columns), 0
        for view in range(len(self.last_groups)):
            total = self.entry(game, places, view, self.last_groups[view], self.starts[len(self.starts) - 1])
            for number in range(len(self.starts) - 1):
                total += self.entry(game, places, view, self.full_groups[view][number], self.starts[number])
            best = max(best, total)
        return best

    def entry(self, game: NPuzzle, places: State, view: int, tiles: Group, start: int) -> int:
        rank, taken, free = 0, 0, game.rows * game.columns
        for tile in tiles:
            rank, taken = extend_rank(rank, taken, free, int(self.views[view, tile_at(places, tile)]))
            free -= 1
        return int(self.entries[start + rank])


def _for_game(game: NPuzzle) -> PatternDatabase:
    with _building:
        return _for_goal(game.rows, game.columns, game.target.tiles)


@made_for(NPuzzle, prepare=_for_game)
def pattern_database(game: NPuzzle, state: State) -> int:
    """The strongest estimate. Its tables are built on first use, and cached: 115 MB for the 15-puzzle."""
    return _for_game(game)(game, state)


@functools.lru_cache(maxsize=2)
def _for_goal(rows: int, columns: int, goal: tuple[int, ...]) -> PatternDatabase:
    blank = goal.index(0)
    groups, views = _groups(rows, columns, blank), _views(rows, columns, blank)
    # A mirror is its own inverse, so it also says which tile plays the part of each group's.
    tiles = [[tuple(goal[view[home]] for home in group) for group in groups] for view in views]
    starts = np.cumsum([0] + [math.perm(rows * columns, len(group)) for group in groups[:-1]])
    full, last = tuple(tuple(each[:-1]) for each in tiles), tuple(each[-1] for each in tiles)
    return PatternDatabase(_entries(rows, columns, blank), tuple(starts.tolist()), full, last, views)


def _groups(rows: int, columns: int, blank: int) -> list[Group]:
    """The home cells of each group: bands across the board's length, starting at the blank's end."""
    cells = rows * columns
    sizes = range(1, min(LARGEST_GROUP, cells - 2) + 1)
    size = max(size for size in sizes if math.comb(cells, size) <= MOST_CELL_SETS)
    grid = np.arange(cells).reshape(rows, columns)
    homes = (grid if rows >= columns else grid.T).flatten().tolist()
    if 2 * homes.index(blank) >= cells:
        homes.reverse()
    homes.remove(blank)
    return [tuple(homes[at : at + size]) for at in range(0, len(homes), size)]


def _views(rows: int, columns: int, blank: int) -> Table:
    """Ways to renumber the cells that keep all distances and the blank's home: none, and one mirror."""
    grid = np.arange(rows * columns, dtype=np.uint8).reshape(rows, columns)
    mirrors = [each.flatten() for each in (grid.T, grid[::-1, ::-1].T)] if rows == columns else []
    return np.stack([grid.flatten(), *[mirror for mirror in mirrors if mirror[blank] == blank][:1]])


def _entries(rows: int, columns: int, blank: int) -> Table:
    name = f"npuzzle-{rows}x{columns}-{blank}-v{FORMAT}.table"
    if saved := cache.load(name):
        return np.frombuffer(saved, np.uint8)
    groups, tables = _groups(rows, columns, blank), list[Table]()
    title = f"Building the {rows}x{columns} pattern tables, once:"
    with progress.task(title, lambda: f"{len(tables)} of {len(groups)} done"):
        for group in groups:
            tables.append(
                workers.wait(workers.start(functools.partial(build_table, rows, columns, blank, group)))
            )
    entries = np.concatenate(tables)
    cache.save(name, entries.data)
    return entries
