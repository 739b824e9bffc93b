"""A picture of a state, as data that any view can draw."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple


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


class Target(NamedTuple):
    """A tile on which a click or a touch takes an action, if that is legal."""

    row: int
    column: int
    action: str


@dataclass(frozen=True)
class Tiles:
    """The ground of a large picture, which is quicker to make as an array than as rows of text."""

    kinds: tuple[str, ...]
    codes: Any
    """A 2D array of positions in `kinds`."""

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int) -> tuple[str, ...]:
        return tuple(self.kinds[code] for code in self.codes[row].tolist())

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        return map(self.__getitem__, range(len(self)))


@dataclass(frozen=True)
class Picture:
    """docs/games.md lists the kinds of tiles and pieces that have art of their own."""

    tiles: Sequence[Sequence[str]] | Tiles
    """The ground, row by row from the top. With none, the picture is its caption alone."""
    pieces: tuple[Piece, ...] = ()
    labels: tuple[Label, ...] = ()
    heat: Any = ()
    """Rows or a 2D array: from 0 to 1 for each tile, such as its danger."""
    row_names: tuple[str, ...] = ()
    column_names: tuple[str, ...] = ()
    legend: str = ""
    """For a terminal's symbols."""
    caption: str = ""
    targets: tuple[Target, ...] = ()
    truth: "Picture | None" = None
    """In a partly hidden world: how things really are."""
    panels: tuple["Picture", ...] = ()
    """Small pictures to show beside this one, under their captions."""
