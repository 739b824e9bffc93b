"""For views with no art: badges become letters, and arrows are left out."""

from dataclasses import replace

from ponder.core.picture import Label, Picture

BADGES = {"breeze": "b", "stench": "s", "glitter": "g"}
PROVED = {"pit": "P", "wumpus": "W"}
ARROWS = {f"{kind} {way}" for kind in ("arrow", "best") for way in ("up", "right", "down", "left")}


def lettered(picture: Picture) -> Picture:
    """A hazard in the fog has not been seen but proved, and gets an exclamation mark."""
    texts = {(row, column): text for row, column, text in picture.labels}
    pieces = []
    for piece in picture.pieces:
        place, text = piece[:2], texts.get(piece[:2], "")
        if piece.kind in BADGES:
            texts[place] = text + BADGES[piece.kind]
        elif piece.kind in PROVED and picture.tiles[piece.row][piece.column] == "fog":
            texts[place] = f"{text.removesuffix('!')}{PROVED[piece.kind]}!"
        elif piece.kind not in ARROWS:
            pieces.append(piece)
    labels = tuple(Label(*place, text) for place, text in texts.items())
    return replace(picture, pieces=tuple(pieces), labels=labels)
