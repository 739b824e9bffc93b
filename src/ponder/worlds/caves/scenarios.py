"""The built-in scenarios of `wampa`. S1 is the course's first, and each of the others teaches one thing."""

from typing import Any

DRAWINGS = {
    "S1": """
        . . . P
        W L P .
        . . . .
        . . P .""",
    # Two rooms' percepts together clear a room that neither clears alone.
    "S2": """
        . . . . .
        . . . . P
        . W . L P
        . . . . .""",
    # The Wampa blocks the only safe way, so it must be shot.
    "S3": """
        . . . P .
        . . . P .
        . . . . L
        . . W . .""",
    # A large cave, where routes matter and possible worlds are too many to list without care.
    "S4": """
        . . . . . . . . . . . . . .
        P . . . . P . . . . . . . .
        . . . . . . . . . P . . . L
        . . . P . . P . . . . . . .
        . . . . . . . . . . . . . .
        . . . P . . . . . . . . . .
        . . . W . . . . . . . . . .
        . . . . . . . . . . . . . .
        . . . . . . . . . P . . . .
        . . . . . . . . . . . . . .
        . . . . . . P . . . . . . .
        . . . . . . . . . . . . P .""",
    # There need be no Wampa, and the walls are found only by bumping into them.
    "S5": """
        . . . P .
        P . . L .
        . . . . .
        . . . P .""",
    # A room holds one feature at most. No calm room clears (2,0) of a pit, but the Wampa is there.
    "S6": """
        . . . .
        . P . P
        . . W L""",
}


def _scenario(drawing: str) -> dict[str, Any]:
    rows = [line.split() for line in drawing.strip().splitlines()][::-1]
    rooms = {
        mark: [[x, y] for y, row in enumerate(rows) for x, each in enumerate(row) if each == mark]
        for mark in "WPL"
    }
    wampa = next(iter(rooms["W"]), None)
    return {"grid": [len(rows[0]), len(rows)], "wampa": wampa, "pits": rooms["P"], "luke": rooms["L"][0]}


SCENARIOS = {name: _scenario(drawing) for name, drawing in DRAWINGS.items()}
