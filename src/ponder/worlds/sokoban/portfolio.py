"""The main solver: feature-space searches of many kinds take turns, on all threads."""

import functools
import itertools
import math
import random
from collections.abc import Iterable, Iterator

from ponder.agents.fess import FESS
from ponder.agents.search import LIMIT, SOLVED
from ponder.core.limits import OUT_OF_MEMORY, Limits
from ponder.core.plan import Plan
from ponder.worlds.sokoban.floor import Floor, Squares, marks_of, walk
from ponder.worlds.sokoban.guidance.course import Course, is_large
from ponder.worlds.sokoban.guidance.meeting import MOST_BYTES
from ponder.worlds.sokoban.guidance.packing import PackingPlan
from ponder.worlds.sokoban.guidance.planning import Sinks, emptying, plan_along
from ponder.worlds.sokoban.guidance.race import Race
from ponder.worlds.sokoban.guidance.tactics import PLANLESS, Attempt, Kind, fitted_attempt, with_sequels
from ponder.worlds.sokoban.guidance.unfolding import pushes_along
from ponder.worlds.sokoban.level import Level
from ponder.worlds.sokoban.macros import ANYWHERE
from ponder.worlds.sokoban.rules import Position, Sokoban


def solve(game: Sokoban, start: Position, limits: Limits, threads: int) -> Plan[Position, int]:
    """A plan of pushes, each `4 * the box's square + direction`, with no states."""
    _compile()
    return _race(game, start, limits, threads)


def _race(game: Sokoban, start: Position, limits: Limits, threads: int) -> Plan[Position, int]:
    floor = game.floor
    start = Position(walk(floor, start.boxes, start.player)[1], start.boxes)
    has_goal_room = _crowding(floor, floor.goals) > 1.5 * _crowding(floor, start.boxes)
    boxes = len(game.level.boxes)
    if is_large(floor):
        return Race(limits, 1).run(lambda race: Runner(floor, start, race).run([PLANLESS]))
    numbers = itertools.count()  # the threads share it, which they could not do with a generator
    sweep_shares = iter([threads] * limits.allows_memory(0, 2 * MOST_BYTES))

    def attempts(sweep_share: int) -> Iterator[Attempt]:
        for number in numbers:
            first = fitted_attempt(number, has_goal_room, floor.wall, boxes)
            yield from with_sequels(first, floor.wall, boxes, sweep_share)

    return Race(limits, threads).run(
        lambda race: Runner(floor, start, race).run(attempts(next(sweep_shares, 0)))
    )


@functools.cache
def _compile() -> None:
    """On a tiny level, so that compiling is no part of any real one's time."""
    game = Sokoban(Level.parse(["#######", "#@$ . #", "#######"]))
    _race(game, game.start(), Limits(), 1)


def _crowding(floor: Floor, squares: Squares) -> int:
    """How often two of the squares are neighbours."""
    marks = marks_of(floor, squares)
    return int(marks[floor.beside[marks > 0]].sum())


class Runner:
    """One thread's part in a race."""

    def __init__(self, floor: Floor, start: Position, race: Race) -> None:
        self._floor, self._start, self._race = floor, start, race
        self._courses: dict[bool, Course] = {}
        self._last_plan: PackingPlan
        self._last_path: list[Position]

    def run(self, attempts: Iterable[Attempt]) -> Plan[Position, int]:
        for each in attempts:
            for pulls in (False, True) * each.uses_triples:
                self._course(pulls).deadlocks.use_triples()
            course, status, path = self._sweep(each) if each.kind is Kind.SWEEP else self._search(each)
            if status == SOLVED:
                path += course.oncoming.way_back(path[-1])
                return Plan("solved", pushes_along(self._floor, path[::-1] if course.pulls else path))
            # Features only order the moves, so a search from the start that runs dry has tried them all.
            if status != LIMIT and each.kind is not Kind.RELAY:
                return Plan("unsolvable")
        return Plan("limit", message=OUT_OF_MEMORY)

    def _search(self, attempt: Attempt) -> tuple[Course, int, list[Position]]:
        course = self._course(attempt.pulls)
        if attempt.kind is Kind.RELAY:
            share = random.Random(attempt.seed).uniform(0.5, 1)
            *earlier, start = self._last_path[: math.ceil(share * len(self._last_path))]
        else:
            earlier, start, self._last_plan = [], course.start, self._plan(attempt)
        game = course.game(self._last_plan, attempt.style, attempt.seed)
        status, path = self._race.search(FESS(), game, start, attempt.nodes)
        self._last_path = earlier + path
        return course, status, self._last_path

    def _sweep(self, attempt: Attempt) -> tuple[Course, int, list[Position]]:
        courses = self._course(False), self._course(True)
        course = min(courses, key=lambda each: (each.footprints.is_full(), each.footprints.backlog()))
        if course.footprints.is_full():
            return course, LIMIT, []
        game = course.game(course.unordered(course.targets), attempt.style, attempt.seed)
        status, (met,) = self._race.search(FESS(), game, course.start, attempt.nodes, sweeps=True)
        return course, status, [*course.footprints.way_back(met)[::-1], met] if status == SOLVED else []

    def _course(self, pulls: bool) -> Course:
        if pulls not in self._courses:
            start, end = self._start, Position(ANYWHERE, self._floor.goals)
            ends = (end, start) if pulls else (start, end)
            self._courses[pulls] = Course(self._floor, *ends, pulls, self._courses.get(not pulls))
        return self._courses[pulls]

    def _plan(self, attempt: Attempt) -> PackingPlan:
        course, recipe = self._course(attempt.pulls), attempt.recipe
        if attempt.kind is Kind.REPLY:
            return plan_along(course, self._last_path, Sinks.NOWHERE)
        if recipe is None:
            return course.unordered(course.targets)
        opposite = self._course(not attempt.pulls)
        game, nodes = emptying(course, opposite, recipe, attempt.seed), attempt.nodes // 2
        return plan_along(
            course, self._race.search(FESS(favours_best=False), game, opposite.start, nodes)[1], recipe.sinks
        )
