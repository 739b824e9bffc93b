"""Draws a cave, as far as the observation shows it."""

from dataclasses import replace

from ponder.core.picture import Picture, Piece
from ponder.worlds.targets import targets_around
from ponder.worlds.tensor_wumpus.planes import EXIT, NAMES, planes_of
from ponder.worlds.tensor_wumpus.rules import PLAYING, Cave, Rules, around

PIECES = {"exit": "exit", "pits": "pit", "gold": "gold", "wumpus": "wumpus", "adventurer": "player"}
SENSES = ("stench", "breeze", "glitter")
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
    open_places = [place for place in places if not has("walls", *place)]
    badges = [Piece(*place, name) for name in SENSES for place in open_places if has(name, *place)]
    targets = targets_around(pieces[-1][:2], (rules.size, rules.size)) if cave.ending == PLAYING else ()
    return Picture(
        tiles=tuple(tuple(ground(row, column) for column in line) for row in line),
        pieces=(*pieces, *badges),
        targets=targets,
        row_names=tuple(map(str, line)),
        column_names=tuple(map(str, line)),
        legend=LEGEND,
        caption=f"After step {cave.steps}." if score is None else f"Score {score:g} after step {cave.steps}.",
    )


def full_picture_of(rules: Rules, cave: Cave, score: float) -> Picture:
    """With the observation's planes, and with the truth if they hide some of it."""
    truth = None
    if rules.is_sensed:
        truth = picture_of(
            rules._replace(is_sensed=False), cave._replace(stench=around(rules, cave.wumpus)), score
        )
    planes = list(zip(NAMES, planes_of(rules, cave), strict=True))[: EXIT + rules.has_exit]
    panels = tuple(_panel(name, cells, rules.size) for name, cells in planes)
    return replace(picture_of(rules, cave, score), truth=truth, panels=panels)


def _panel(name: str, cells: int, size: int) -> Picture:
    kinds = ["on" if cells >> cell & 1 else "off" for cell in range(size**2)]
    return Picture(
        tuple(tuple(kinds[first : first + size]) for first in range(0, size**2, size)), caption=name
    )
