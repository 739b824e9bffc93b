"""Draws a state for a terminal."""

import math
from typing import Any

from rich.text import Text

from ponder.core.game import show
from ponder.core.picture import Picture
from ponder.view.letters import lettered
from ponder.view.text import printable
from ponder.view.window import windowed

# Shapes differ as well as colours, so that no one needs to tell the colours apart.
GROUND = {
    "": ("  ", ""),
    "floor": ("  ", ""),
    "dead": ("  ", ""),
    "wall": ("██", "bright_black"),
    "goal": ("··", "bold yellow"),
    "visited": (".", ""),
    "safe": ("ok", "cyan"),
    "fire": ("▲▲", "bold red"),
    "slot": (". ", "bright_black"),
    "fog": ("░░", "bright_black"),
}
PIECES = {"player": ("@@", "bold cyan"), "box": ("[]", "bold yellow"), "placed": ("<>", "bold white on blue")}
PIECES |= {"button": ("()", "bold white on blue"), "path": ("··", "bold cyan")}
PIECES |= {"first": ("X ", "bold dark_orange"), "second": ("O ", "bold deep_sky_blue1")}
PIECES |= {"wumpus": ("W ", "bold red"), "pit": ("P ", "bold magenta"), "gold": ("G ", "bold yellow")}
PIECES |= {"exit": ("E ", "bold cyan")}
ARROWS = {"north": "^", "east": ">", "south": "v", "west": "<"}
PIECES |= {f"facing {way}": (arrow, "bold reverse") for way, arrow in ARROWS.items()}
LABELS = {"placed": "bold white on blue"}
HEAT = (("  ", ""), ("- ", "yellow"), ("= ", "dark_orange"), ("≡ ", "red"))  # for none, and then by thirds


def draw(game: Any, state: Any) -> Text:
    """The game's picture, or else what it shows as text. Neither is read as markup."""
    return (
        draw_picture(game.picture(state)) if hasattr(game, "picture") else Text(printable(show(game, state)))
    )


def draw_picture(picture: Picture) -> Text:
    picture = lettered(windowed(picture))
    cells = _cells(picture)
    width = max([2, *(len(text) + 2 * bool(picture.row_names) for row in cells for text, _ in row)])
    margin = max((len(name) + 1 for name in picture.row_names), default=0)
    names = picture.row_names or [""] * len(cells)
    lines = [
        Text.assemble((f"{name:<{margin}}", "dim"), *((_filled(text, width), style) for text, style in row))
        for name, row in zip(names, cells, strict=True)
    ]
    if picture.column_names:
        lines.append(Text(" " * margin + "".join(name.center(width) for name in picture.column_names), "dim"))
    if picture.caption:
        is_percept = not cells and picture.truth is not None
        lines.append(Text("Percept: " * is_percept + printable(picture.caption)))
    return Text("\n").join(lines)


def _cells(picture: Picture) -> list[list[tuple[str, str]]]:
    """The text and the style of each tile."""
    cells = [[GROUND.get(kind, (kind[:2], "")) for kind in row] for row in picture.tiles]
    for row, heats in enumerate(picture.heat):
        for column, heat in enumerate(heats):
            if heat and picture.tiles[row][column] in ("floor", "fog"):
                cells[row][column] = HEAT[min(math.ceil(3 * heat), 3)]
    labels = {(row, column): printable(text) for row, column, text in picture.labels}
    for (row, column), text in labels.items():
        cells[row][column] = text, cells[row][column][1].replace("bright_black", "")
    longest = max((len(piece.label) for piece in picture.pieces), default=0)
    for row, column, kind, label in picture.pieces:
        shape, style = PIECES.get(kind, (kind[:2], "bold"))
        labelled = f" {printable(label):>{longest}} ", LABELS.get(kind, "bold reverse")
        cells[row][column] = labelled if label else (shape + labels.get((row, column), ""), style)
    return cells


def _filled(text: str, width: int) -> str:
    return text[0] * width if text == GROUND["wall"][0] else text.center(width)
