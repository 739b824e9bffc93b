"""Draws a state for a terminal."""

from typing import Any

from rich.text import Text

from ponder.core.game import show
from ponder.core.picture import Picture
from ponder.view.text import printable

# Shapes differ as well as colours, so that no one needs to tell the colours apart.
GROUND = {"": ("  ", ""), "floor": ("  ", ""), "wall": ("██", "bright_black"), "goal": ("··", "bold yellow")}
PIECES = {"player": ("@@", "bold cyan"), "box": ("[]", "bold yellow"), "placed": ("<>", "bold white on blue")}
LABELS = {"placed": "bold white on blue"}


def draw(game: Any, state: Any) -> Text:
    """The game's picture, or else what it shows as text. Neither is read as markup."""
    return (
        draw_picture(game.picture(state)) if hasattr(game, "picture") else Text(printable(show(game, state)))
    )


def draw_picture(picture: Picture) -> Text:
    longest = max((len(piece.label) for piece in picture.pieces), default=0)
    width = longest + 2 if longest else 2
    cells = [[GROUND.get(kind, (kind[:2], "")) for kind in row] for row in picture.tiles]
    for piece in picture.pieces:
        labelled = f" {printable(piece.label):>{longest}} ", LABELS.get(piece.kind, "bold reverse")
        cells[piece.row][piece.column] = (
            labelled if piece.label else PIECES.get(piece.kind, (piece.kind[:2], "bold"))
        )
    rows = (Text.assemble(*((text.center(width), style) for text, style in row)) for row in cells)
    return Text("\n").join(rows)
