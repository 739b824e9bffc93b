"""A picture of a state, as data that any view can draw."""

from dataclasses import dataclass
from typing import NamedTuple


class Piece(NamedTuple):
    row: int
    column: int
    kind: str
    """Such as "player", "box", "tile", or "placed" for one that is where it belongs."""
    label: str = ""


@dataclass(frozen=True)
class Picture:
    tiles: tuple[tuple[str, ...], ...]
    """The ground, row by row from the top: "floor", "wall", "goal", or "" for nothing."""
    pieces: tuple[Piece, ...] = ()
