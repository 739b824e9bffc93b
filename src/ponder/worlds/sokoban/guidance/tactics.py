"""Which search to try next, and for how long.

A search that suits a level tends to solve it at once, and one that does not can run for hours. So many short
tries of different kinds beat one long one. A few long ones are kept for levels that yield only to sheer work.
"""

import math
import random
from enum import Enum, auto
from typing import NamedTuple

from ponder.worlds.sokoban.guidance.advisors import EVERY_ADVISOR
from ponder.worlds.sokoban.guidance.game import Style
from ponder.worlds.sokoban.guidance.planning import Recipe, Sinks
from ponder.worlds.sokoban.guidance.styles import CELLS, FLUNG, NEAT, OPEN, SPREAD, TIES, shuffled

SHORT_TRY, LONG_TRY = 3_500, 12_000  # nodes
LONG_EVERY, GROWTH = 6, 1.6  # each long try is that much longer than the last
USUAL_WORK = 20_000  # squares times boxes, which is about what a node costs
SWEEPS = {10**11: 6, 10**14: 2}  # up to so many ways to place the boxes: a sweep's nodes for each of a try's
MOST_SWEEPS = 300  # times that share, after one try: more would not fit among the footprints


class Kind(Enum):
    FRESH = auto()
    """From the start, with a plan of its own."""
    REPLY = auto()
    """From the other end. Its plan is the last search's best path, read backwards."""
    RELAY = auto()
    """From the later half of that path, where the departures from advice so far no longer count."""
    SWEEP = auto()
    """Breadth first, from whichever end has fewer positions waiting."""


class Attempt(NamedTuple):
    style: Style
    recipe: Recipe | None
    """How to make the packing plan. Without one, the targets may be filled in any order."""
    pulls: bool
    """Whether to search backward, from the solved position."""
    nodes: int = SHORT_TRY
    seed: int = 0
    kind: Kind = Kind.FRESH

    @property
    def uses_triples(self) -> bool:
        """Only a level that outlasts the first tries repays their table."""
        return self.seed >= LONG_EVERY or self.kind is Kind.SWEEP


USUAL, HOMING = Style(CELLS[0], TIES[0], EVERY_ADVISOR), Style(CELLS[1], TIES[1], EVERY_ADVISOR)
STIRRING = shuffled(Style(CELLS[6], TIES[4], EVERY_ADVISOR))  # it moves boxes that the others leave alone
PLANLESS = Attempt(HOMING, None, False, 2**62)
FOR_GOAL_ROOMS = [
    (Recipe(Sinks.BASIN, SPREAD), False),
    (Recipe(Sinks.STARTS, NEAT), False),
    (Recipe(Sinks.BASIN, FLUNG), False),
    (Recipe(Sinks.STARTS, SPREAD), False),
    (Recipe(Sinks.BASIN, SPREAD), False),
]
FOR_OTHERS = [
    (Recipe(Sinks.STARTS, SPREAD), True),
    (Recipe(Sinks.NOWHERE, SPREAD), False),
    (Recipe(Sinks.BASIN, NEAT), True),
    (Recipe(Sinks.NOWHERE, OPEN), False),
    (Recipe(Sinks.STARTS, FLUNG), True),
    (Recipe(Sinks.NOWHERE, SPREAD), True),
]
LONG_FOR_GOAL_ROOMS = [FOR_GOAL_ROOMS[0], FOR_GOAL_ROOMS[1], FOR_OTHERS[3]]
LONG_FOR_OTHERS = [FOR_GOAL_ROOMS[0], FOR_OTHERS[3], FOR_OTHERS[0]]


def attempt(number: int, has_goal_room: bool) -> Attempt:
    """Three short tries in four are of the kind that suits the level's looks."""
    draw = random.Random(number)
    suited, other = (FOR_GOAL_ROOMS, FOR_OTHERS) if has_goal_room else (FOR_OTHERS, FOR_GOAL_ROOMS)
    longs, place = divmod(number, LONG_EVERY)
    if place == LONG_EVERY - 1:
        recipe, pulls = (LONG_FOR_GOAL_ROOMS if has_goal_room else LONG_FOR_OTHERS)[longs % 3]
        return Attempt(HOMING, recipe, pulls, int(LONG_TRY * GROWTH ** min(longs, 60)), number)
    turn, part = divmod(number - longs, 4)
    recipe, pulls = other[turn % len(other)] if part == 2 else suited[(3 * turn + min(part, 2)) % len(suited)]
    style = HOMING if number % 2 else USUAL
    if number >= LONG_EVERY:
        style, recipe = _drawn_style(draw), recipe._replace(style=shuffled(recipe.style))
    return Attempt(STIRRING if place == LONG_EVERY - 2 else style, recipe, pulls, SHORT_TRY, number)


def _drawn_style(draw: random.Random) -> Style:
    return shuffled(Style(draw.choice(CELLS), draw.choice(TIES), EVERY_ADVISOR))


def fitted_attempt(number: int, has_goal_room: bool, squares: int, boxes: int) -> Attempt:
    """On a big level a node is dear, so tries get fewer. And many big ones are easy, and need no plan."""
    if squares * boxes <= USUAL_WORK:
        return attempt(number, has_goal_room)
    each = attempt(number - 1, has_goal_room) if number else PLANLESS._replace(nodes=0)
    return each._replace(nodes=max(each.nodes * USUAL_WORK // (squares * boxes), 3 * boxes))


def with_sequels(first: Attempt, squares: int, boxes: int, sweep_share: int) -> list[Attempt]:
    """A try, and those that build on what it reached. One thread sweeps for all, so it takes their shares."""
    reply = first._replace(kind=Kind.REPLY, pulls=not first.pulls, nodes=min(first.nodes, SHORT_TRY) // 2)
    relay = reply._replace(kind=Kind.RELAY, style=_drawn_style(random.Random(f"relay {first.seed}")))
    share = next((share for ways, share in SWEEPS.items() if math.comb(squares, boxes) <= ways), 0)
    sweep = first._replace(kind=Kind.SWEEP, nodes=SHORT_TRY)
    sweeps = [sweep] * (sweep_share * share * min(first.nodes // SHORT_TRY, MOST_SWEEPS))
    sequels = [reply, relay] if first.seed < LONG_EVERY or first.seed % 3 == 1 else []  # they pay best early
    return [first, *sequels, *sweeps] if first.recipe else [first]
