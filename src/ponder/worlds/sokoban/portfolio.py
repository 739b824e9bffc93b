"""The main solver: feature-space searches of several kinds take turns, with more nodes in each round.

A search that suits a level tends to solve it at once, and one that does not can run for hours. So many short
tries beat one long one.
"""

import functools
import itertools
from collections.abc import Iterator
from typing import NamedTuple

from ponder.agents.fess import FESS
from ponder.agents.search import LIMIT, SOLVED
from ponder.core.limits import Limits
from ponder.core.plan import Plan
from ponder.worlds.sokoban.floor import Floor, walk
from ponder.worlds.sokoban.guidance.course import Course, is_large
from ponder.worlds.sokoban.guidance.game import Style
from ponder.worlds.sokoban.guidance.packing import PackingPlan
from ponder.worlds.sokoban.guidance.planning import Recipe, Sinks, emptying, plan_along
from ponder.worlds.sokoban.guidance.race import Race
from ponder.worlds.sokoban.guidance.styles import (
    AIRY,
    EAGER,
    FLUNG,
    HOMING,
    NEAT,
    OPEN,
    SPREAD,
    TIDY,
    shuffled,
)
from ponder.worlds.sokoban.guidance.unfolding import pushes_along
from ponder.worlds.sokoban.level import Level
from ponder.worlds.sokoban.macros import ANYWHERE
from ponder.worlds.sokoban.rules import Position, Sokoban

FIRST_NODES, GROWTH = 1_000, 3


class Tactic(NamedTuple):
    style: Style
    recipe: Recipe | None = None
    """How to make the packing plan. Without one, the targets may be filled in any order."""
    pulls: bool = False
    """Whether to search backward, from the solved position."""
    favours_best: bool = True


class Attempt(NamedTuple):
    tactic: Tactic
    nodes: int
    seed: int


TACTICS = (
    Tactic(TIDY, Recipe(Sinks.BASIN, SPREAD)),
    Tactic(HOMING),
    Tactic(HOMING, Recipe(Sinks.STARTS, NEAT)),
    Tactic(EAGER, Recipe(Sinks.BASIN, FLUNG)),
    Tactic(HOMING, pulls=True),
    Tactic(AIRY, Recipe(Sinks.NOWHERE, OPEN)),
)


def solve(game: Sokoban, start: Position, limits: Limits, threads: int) -> Plan[Position, int]:
    """A plan of pushes, each `4 * the box's square + direction`, with no states."""
    _compile()
    return _race(game, start, limits, threads)


def _race(game: Sokoban, start: Position, limits: Limits, threads: int) -> Plan[Position, int]:
    floor = game.floor
    start = Position(walk(floor, start.boxes, start.player)[1], start.boxes)
    attempts = _attempts([Tactic(HOMING)] if is_large(floor) else list(TACTICS))
    return Race(limits, 1 if is_large(floor) else threads).run(
        lambda race: Runner(floor, start, race).run(attempts)
    )


@functools.cache
def _compile() -> None:
    """On a tiny level, so that compiling is no part of any real one's time."""
    game = Sokoban(Level.parse(["#######", "#@$ . #", "#######"]))
    _race(game, game.start(), Limits(), 1)


def _attempts(tactics: list[Tactic]) -> Iterator[Attempt]:
    """Built on `map`, which unlike a generator can be shared between threads."""

    def attempt(number: int) -> Attempt:
        turn, at = divmod(number, len(tactics))
        tactic = tactics[at]
        return Attempt(
            tactic._replace(style=shuffled(tactic.style)) if turn else tactic,
            FIRST_NODES * GROWTH ** min(turn, 20),
            turn,
        )

    return map(attempt, itertools.count())


class Runner:
    """One thread's part in a race."""

    def __init__(self, floor: Floor, start: Position, race: Race) -> None:
        self._floor, self._start, self._race = floor, start, race
        self._courses: dict[bool, Course] = {}
        self._plans: dict[tuple[bool, Recipe], PackingPlan] = {}

    def run(self, attempts: Iterator[Attempt]) -> Plan[Position, int]:
        for tactic, nodes, seed in attempts:
            course = self._course(tactic.pulls)
            game = course.game(self._plan(tactic, nodes, seed), tactic.style, seed)
            status, path = self._race.search(FESS(tactic.favours_best), game, course.start, nodes)
            if status == SOLVED:
                return Plan("solved", pushes_along(self._floor, path[::-1] if tactic.pulls else path))
            if status != LIMIT:  # features only order the moves, so a search that runs dry has tried them all
                return Plan("unsolvable")
        return Plan("limit")

    def _course(self, pulls: bool) -> Course:
        if pulls not in self._courses:
            start, end = self._start, Position(ANYWHERE, self._floor.goals)
            self._courses[pulls] = Course(self._floor, *((end, start) if pulls else (start, end)), pulls)
        return self._courses[pulls]

    def _plan(self, tactic: Tactic, nodes: int, seed: int) -> PackingPlan:
        course, recipe = self._course(tactic.pulls), tactic.recipe
        if recipe is None:
            return course.unordered(course.targets)
        if plan := self._plans.get((tactic.pulls, recipe)):
            return plan
        opposite = self._course(not tactic.pulls)
        game = emptying(course, opposite, recipe, seed)
        status, path = self._race.search(FESS(favours_best=False), game, opposite.start, nodes)
        plan = plan_along(course, path, recipe)
        if status != LIMIT:
            self._plans[tactic.pulls, recipe] = plan
        return plan
