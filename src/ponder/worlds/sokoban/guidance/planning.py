"""Makes a packing plan: search from the far end of the level, and read the path backwards."""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from ponder.worlds.sokoban.floor import marks_of
from ponder.worlds.sokoban.guidance.course import Course
from ponder.worlds.sokoban.guidance.game import Aim, MacroGame, Style
from ponder.worlds.sokoban.guidance.packing import OUTSIDE, PackingPlan
from ponder.worlds.sokoban.macros import ANYWHERE
from ponder.worlds.sokoban.rules import Position


class Sinks(Enum):
    """Where a box that is taken away from the targets is gone."""

    BASIN = auto()
    """On the starting squares within the basin. For levels with one goal room."""
    STARTS = auto()
    """On any starting square."""
    NOWHERE = auto()
    """The plan is to reach an open arrangement of all the boxes, and then go on. For dense levels."""


class Recipe(NamedTuple):
    sinks: Sinks
    style: Style


def emptying(course: Course, opposite: Course, recipe: Recipe, seed: int) -> MacroGame:
    """The game of taking the boxes off the targets of `course`."""
    sinks, left = course.origins & (1 - course.targets), course.start.boxes
    if recipe.sinks is Sinks.NOWHERE:
        sinks = course.nothing
    elif recipe.sinks is Sinks.BASIN:
        near = sinks & course.basin
        sinks, left = near if near.any() else sinks, np.zeros_like(left)
    aim = Aim(opposite.pulls, opposite.dead, sinks, left, ANYWHERE)
    return opposite.game(opposite.unordered(course.targets), recipe.style, seed, aim, course.distance)


def plan_along(course: Course, path: list[Position], sinks: Sinks) -> PackingPlan:
    """From a path from the other end. Boxes that it left on the floor make up the plan's first stage."""
    stages, steps = [marks_of(course.floor, path[-1].boxes)], []
    for position in reversed(path[:-1]):
        stage = marks_of(course.floor, position.boxes)
        if (stage > stages[-1]).any():
            sources = np.flatnonzero(stage < stages[-1])
            steps.append((sources[0] if len(sources) else OUTSIDE, (stage > stages[-1]).argmax()))
            stages.append(stage)
    astray = np.zeros((len(stages), course.floor.wall + 1), np.uint8)
    if sinks is not Sinks.NOWHERE:
        astray[:, :-1] = ((np.array(stages) | course.basin) == 0)[:, :-1]
    return PackingPlan(stages[0], np.array(steps, np.int64).reshape(-1, 2), astray)
