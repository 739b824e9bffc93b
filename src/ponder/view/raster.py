"""Draws a picture as pixels, for videos and for libraries that ask for an RGB array."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ponder.core.picture import Picture
from ponder.view.letters import lettered

LONGEST_SIDE, LARGEST_CELL, SMOOTHING = 1024, 96, 2
PAPER, INK = "#f6f4ee", "#23272e"
GROUND = {"wall": "#4a5160", "fog": "#c3c8d2", "visited": "#dcebf7", "fire": "#d55e00", "goal": "#f5e3ac"}
# A colour and a number of corners. Each piece also has its initial, so no one need tell colours apart.
PIECES = {
    "player": ("#0072b2", 32),
    "wumpus": ("#b8430a", 5),
    "pit": (INK, 32),
    "gold": ("#b07a00", 6),
    "exit": ("#007a5a", 4),
    "second": ("#b8430a", 32),
}
OTHER = "#5b6478", 4


def pixels_of(picture: Picture) -> np.ndarray:
    """An array of rows, columns and three bytes."""
    picture = lettered(picture)
    rows, columns = len(picture.tiles), max(map(len, picture.tiles))
    cell = SMOOTHING * max(min(LONGEST_SIDE // max(rows, columns), LARGEST_CELL), 2)
    image = Image.new("RGB", (columns * cell, rows * cell), "#d5d3cb")
    pen, gap = ImageDraw.Draw(image), cell // 48
    large, small = (ImageFont.load_default(max(cell * share, 1)) for share in (0.3, 0.17))
    for row, kinds in enumerate(picture.tiles):
        for column, kind in enumerate(kinds):
            box = column * cell + gap, row * cell + gap, (column + 1) * cell - gap, (row + 1) * cell - gap
            pen.rectangle(box, GROUND.get(kind, PAPER))
    taken = set()
    for row, column, kind, label in picture.pieces:
        colour, corners = PIECES.get(kind, OTHER)
        # One that shares a cell is drawn smaller, so that the other still shows.
        shift, radius = (0.68, 0.22) if (row, column) in taken else (0.5, 0.32)
        middle = (column + shift) * cell, (row + shift) * cell
        pen.regular_polygon((middle, radius * cell), corners, fill=colour, outline="white", width=gap)
        pen.text(middle, label or {"player": "@"}.get(kind, kind[:1].upper()), "white", large, "mm")
        taken.add((row, column))
    for row, column, text in picture.labels:
        pen.text(((column + 0.07) * cell, (row + 0.03) * cell), text, INK, small)
    return np.array(image.reduce(SMOOTHING))
