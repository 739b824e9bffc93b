"""Crops a picture to the part around the player that a terminal has room for."""

from dataclasses import replace
from typing import Any

from ponder.core.picture import Picture, Tiles

WIDEST_CAVE, TALLEST_CAVE = 11, 15  # a room with its label is wide
LONGEST_SIDE = 60


def around(middle: int, whole: range, most: int) -> range:
    first = max(min(middle - most // 2, whole.stop - most), whole.start)
    return range(first, min(first + most, whole.stop))


def windowed(picture: Picture) -> Picture:
    """A puzzle has no legend, and stays whole, since all of it matters to each move."""
    tiles = picture.tiles
    player = next((each for each in picture.pieces if each.kind.startswith(("player", "facing "))), None)
    if player is None or not picture.legend:
        return picture
    if isinstance(tiles, Tiles):
        rows, columns = (
            around(at, range(side), LONGEST_SIDE)
            for at, side in zip(player[:2], tiles.codes.shape, strict=True)
        )
        return _cropped(picture, rows, columns)
    visited = [
        (row, at) for row, kinds in enumerate(tiles) for at, kind in enumerate(kinds) if kind == "visited"
    ]
    if player.kind == "player" or not visited:
        return picture
    # A cave is explored from its bottom left corner, and beyond the next room there is only fog.
    top, right = min(row for row, _ in visited) - 1, max(column for _, column in visited) + 1
    rows = around(player.row, range(max(top, 0), len(tiles)), TALLEST_CAVE)
    return _cropped(picture, rows, around(player.column, range(min(right + 1, len(tiles[0]))), WIDEST_CAVE))


def _cropped(picture: Picture, rows: range, columns: range) -> Picture:
    def grid(whole: Any) -> Any:
        return [whole[row][columns.start : columns.stop] for row in rows] if len(whole) else ()

    def marks(whole: Any) -> Any:
        return tuple(
            each._replace(row=each.row - rows.start, column=each.column - columns.start)
            for each in whole
            if each.row in rows and each.column in columns
        )

    return replace(
        picture,
        tiles=grid(picture.tiles),
        heat=grid(picture.heat),
        pieces=marks(picture.pieces),
        labels=marks(picture.labels),
        targets=marks(picture.targets),
        row_names=picture.row_names[rows.start : rows.stop],
        column_names=picture.column_names[columns.start : columns.stop],
    )
