"""Estimates of the moves left, from weakest to strongest. None overestimates."""

from ponder.core import bits
from ponder.core.heuristics import incremental
from ponder.worlds.heuristics import made_for
from ponder.worlds.npuzzle.geometry import ROW
from ponder.worlds.npuzzle.packing import State, blank_of, tile_at
from ponder.worlds.npuzzle.rules import NPuzzle


def _distance(game: NPuzzle, tile: int, cell: int) -> int:
    return int(game.geometry.distances[tile * ROW + cell])


@made_for(NPuzzle)
def misplaced(game: NPuzzle, state: State) -> int:
    """Each tile that is not at home must move."""
    return sum(_distance(game, tile_at(state, cell), cell) > 0 for cell in range(game.rows * game.columns))


def _manhattan_after(game: NPuzzle, state: State, estimate: int, child: State) -> int:
    source, target = blank_of(child), blank_of(state)
    tile = tile_at(child, target)
    return estimate + _distance(game, tile, target) - _distance(game, tile, source)


@made_for(NPuzzle)
@incremental(_manhattan_after)
def manhattan(game: NPuzzle, state: State) -> int:
    """Each tile must walk home, as if no other were in its way."""
    return sum(_distance(game, tile_at(state, cell), cell) for cell in range(game.rows * game.columns))


def _must_leave(game: NPuzzle, state: State, line: int) -> int:
    """How many tiles must step out of a row or column that is their home, to let the others pass.

    Those that may stay are a longest run in the right order, found by patience sorting on a set of bits.
    """
    geometry, present, tops = game.geometry, 0, 0
    for along in range(game.columns if line < game.rows else game.rows):
        position = int(geometry.positions[line, tile_at(state, int(geometry.lines[line, along]))])
        present += position != 0
        larger = tops & -position
        tops = tops ^ (larger & -larger) | position
    return present - bits.count(tops)


def _linear_conflict_after(game: NPuzzle, state: State, estimate: int, child: State) -> int:
    """Only a line that the tile enters or leaves can change, and only if it is the tile's home."""
    source, target = blank_of(child), blank_of(state)
    is_sideways = abs(source - target) == 1
    line = int(game.geometry.home_lines[tile_at(child, target), int(is_sideways)])
    estimate += 2 * (_must_leave(game, child, line) - _must_leave(game, state, line))
    return _manhattan_after(game, state, estimate, child)


@made_for(NPuzzle)
@incremental(_linear_conflict_after)
def linear_conflict(game: NPuzzle, state: State) -> int:
    """Manhattan, and two moves more for each tile that must make way in its home row or column."""
    conflicts = sum(_must_leave(game, state, line) for line in range(game.rows + game.columns))
    return manhattan(game, state) + 2 * conflicts
