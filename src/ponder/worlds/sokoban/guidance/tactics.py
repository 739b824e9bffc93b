"""Which search to try next, and for how long.

A search that suits a level tends to solve it at once, and one that does not can run for hours. So many short
tries of different kinds beat one long one. A few long ones are kept for levels that yield only to sheer work.
"""

import random
from typing import NamedTuple

from ponder.worlds.sokoban.guidance.advisors import EVERY_ADVISOR
from ponder.worlds.sokoban.guidance.game import Style
from ponder.worlds.sokoban.guidance.planning import Recipe, Sinks
from ponder.worlds.sokoban.guidance.styles import CELLS, FLUNG, NEAT, OPEN, SPREAD, TIES, shuffled

SHORT_TRY, LONG_TRY = 3_500, 12_000  # nodes
LONG_EVERY, GROWTH = 6, 1.6  # each long try is that much longer than the last
USUAL_WORK = 20_000  # squares times boxes, which is about what a node costs


class Attempt(NamedTuple):
    style: Style
    recipe: Recipe | None
    """How to make the packing plan. Without one, the targets may be filled in any order."""
    pulls: bool
    """Whether to search backward, from the solved position."""
    nodes: int = SHORT_TRY
    seed: int = 0

    @property
    def uses_triples(self) -> bool:
        """Only a level that outlasts the first round repays their table."""
        return self.seed >= LONG_EVERY


USUAL, HOMING = Style(CELLS[0], TIES[0], EVERY_ADVISOR), Style(CELLS[1], TIES[1], EVERY_ADVISOR)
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
    if number < LONG_EVERY:
        return Attempt(HOMING if number % 2 else USUAL, recipe, pulls, SHORT_TRY, number)
    style = shuffled(Style(draw.choice(CELLS), draw.choice(TIES), EVERY_ADVISOR))
    return Attempt(style, recipe._replace(style=shuffled(recipe.style)), pulls, SHORT_TRY, number)


def fitted_attempt(number: int, has_goal_room: bool, squares: int, boxes: int) -> Attempt:
    """On a big level a node is dear, so tries get fewer. And many big ones are easy, and need no plan."""
    if squares * boxes <= USUAL_WORK:
        return attempt(number, has_goal_room)
    each = attempt(number - 1, has_goal_room) if number else PLANLESS._replace(nodes=0)
    return each._replace(nodes=max(each.nodes * USUAL_WORK // (squares * boxes), 3 * boxes))
