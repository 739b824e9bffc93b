"""Caves as text: `@` the adventurer, `W` the wumpus, `G` gold, `P` a pit, `#` a wall and `.` nothing."""

from pathlib import Path

import numpy as np

from ponder.core import bits, files
from ponder.core.errors import InputError
from ponder.core.grids import parse_grid
from ponder.worlds.episodes import Map
from ponder.worlds.tensor_wumpus.game import ADVENTURER, GOLD, PITS, SEED, SIZE, WALLS, WUMPUS, TensorWumpus
from ponder.worlds.tensor_wumpus.planes import Array
from ponder.worlds.tensor_wumpus.settings import LONGEST_SIDE, SMALLEST_SIDE

MARKS = {ADVENTURER: "@", WUMPUS: "W", GOLD: "G", PITS: "P", WALLS: "#"}
SINGLES = {ADVENTURER: "adventurer", WUMPUS: "wumpus", GOLD: "heap of gold"}


def read(reference: str) -> list[Map]:
    path = Path(reference)
    return [Map(path.stem, parse(files.read_rows(path), reference))]


def parse(text: str, source: str) -> Array:
    marks = parse_grid(text, source, "".join(MARKS.values()) + ".", "cave", LONGEST_SIDE)
    rows, columns = marks.shape
    if rows != columns or rows < SMALLEST_SIDE:
        raise InputError(
            f"{source}: a cave is a square of {SMALLEST_SIDE} a side or more, not {rows}x{columns}."
        )
    layout = np.zeros((1, SEED + 1), np.int64)
    layout[0, SIZE] = rows
    for column, mark in MARKS.items():
        cells = np.flatnonzero(marks == mark).tolist()
        if column in SINGLES and len(cells) != 1:
            raise InputError(
                f"{source}: a cave needs one {SINGLES[column]} ({mark}), but this has {len(cells)}."
            )
        layout[0, column] = bits.word(sum(1 << cell for cell in cells))
    return layout


def write(layout: Array) -> str:
    size = int(layout[0, SIZE])
    marks = [
        next((mark for column, mark in MARKS.items() if int(layout[0, column]) >> cell & 1), ".")
        for cell in range(size**2)
    ]
    return "".join(" ".join(marks[first : first + size]) + "\n" for first in range(0, size**2, size))


def mismatch(game: TensorWumpus, layout: Array) -> str:
    size = int(layout[0, SIZE])
    return "" if size == game.size else f"has {size} cells a side. Add --set size={size}."
