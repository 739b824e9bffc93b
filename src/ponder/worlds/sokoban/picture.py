"""Draws a position. The ground of a level is made once."""

import functools

import numpy as np

from ponder.core.picture import Picture, Piece, Tiles
from ponder.worlds.sokoban.floor import DIRECTIONS, floor_of
from ponder.worlds.sokoban.level import Level, Square
from ponder.worlds.targets import targets_around


@functools.lru_cache(maxsize=8)
def ground_of(level: Level) -> Tiles:
    floor = floor_of(level)
    dead = [square for number, square in enumerate(floor.squares) if floor.is_dead(number)]
    layers = {"floor": floor.squares, "dead": dead, "goal": level.goals, "wall": level.walls}
    codes = np.zeros((level.height, level.width), np.uint8)
    for code, squares in enumerate(layers.values(), 1):
        for square in squares:
            codes[square] = code
    codes.flags.writeable = False
    return Tiles(("", *layers), codes)


def picture_of(level: Level, player: Square, boxes: frozenset[Square]) -> Picture:
    pieces = [Piece(*box, "placed" if box in level.goals else "box") for box in sorted(boxes)]
    targets = targets_around(player, (level.height, level.width), DIRECTIONS)
    return Picture(
        ground_of(level),
        (*pieces, Piece(*player, "player")),
        targets=tuple(each for each in targets if each[:2] not in level.walls),
    )
