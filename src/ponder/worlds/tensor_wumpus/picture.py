"""Draws a cave, as far as the observation shows it."""

from ponder.core.picture import Label, Picture, Piece
from ponder.worlds.tensor_wumpus.planes import NAMES, planes_of
from ponder.worlds.tensor_wumpus.rules import Cave, Rules

PIECES = {"exit": "exit", "pits": "pit", "gold": "gold", "wumpus": "wumpus", "adventurer": "player"}
SENSES = {"stench": "s", "breeze": "b", "glitter": "g"}
LEGEND = "@@ the adventurer, W wumpus, P pit, G gold, E exit; s stench, b breeze, g glitter"


def picture_of(rules: Rules, cave: Cave, score: float | None = None) -> Picture:
    planes, line = dict(zip(NAMES, planes_of(rules, cave), strict=True)), range(rules.size)

    def has(name: str, row: int, column: int) -> bool:
        return bool(planes[name] >> row * rules.size + column & 1)

    def ground(*place: int) -> str:
        unknown = "fog" if rules.is_sensed else "floor"
        return "wall" if has("walls", *place) else "visited" if has("visited", *place) else unknown

    places = [(row, column) for row in line for column in line]
    pieces = [Piece(*place, kind) for name, kind in PIECES.items() for place in places if has(name, *place)]
    senses = {
        place: "".join(letter for name, letter in SENSES.items() if has(name, *place))
        for place in places
        if not has("walls", *place)
    }
    return Picture(
        tiles=tuple(tuple(ground(row, column) for column in line) for row in line),
        pieces=tuple(pieces),
        labels=tuple(Label(*place, text) for place, text in senses.items() if text),
        row_names=tuple(map(str, line)),
        column_names=tuple(map(str, line)),
        legend=LEGEND,
        caption=f"After step {cave.steps}." if score is None else f"Score {score:g} after step {cave.steps}.",
    )
