"""A picture of a state, as data that any view can draw."""

from dataclasses import dataclass
from typing import NamedTuple


class Piece(NamedTuple):
    row: int
    column: int
    kind: str
    """Such as "player", "facing north", "box", "tile", or "placed" for one that is where it belongs."""
    label: str = ""


class Label(NamedTuple):
    row: int
    column: int
    text: str


@dataclass(frozen=True)
class Picture:
    tiles: tuple[tuple[str, ...], ...]
    """The ground, row by row from the top: "floor", "wall", "goal", "visited", "safe", "fog" or ""."""
    pieces: tuple[Piece, ...] = ()
    labels: tuple[Label, ...] = ()
    heat: tuple[tuple[float, ...], ...] = ()
    """From 0 to 1 for each tile, such as its danger."""
    row_names: tuple[str, ...] = ()
    column_names: tuple[str, ...] = ()
    legend: str = ""
    caption: str = ""
