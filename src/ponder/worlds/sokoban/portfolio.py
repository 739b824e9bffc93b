"""The main solver: feature-space searches of many kinds take turns, on all threads."""

import functools
import itertools
from collections.abc import Iterator

from ponder.agents.fess import FESS
from ponder.agents.search import LIMIT, SOLVED
from ponder.core.limits import OUT_OF_MEMORY, Limits
from ponder.core.plan import Plan
from ponder.worlds.sokoban.floor import Floor, Squares, marks_of, walk
from ponder.worlds.sokoban.guidance.course import Course, is_large
from ponder.worlds.sokoban.guidance.packing import PackingPlan
from ponder.worlds.sokoban.guidance.planning import emptying, plan_along
from ponder.worlds.sokoban.guidance.race import Race
from ponder.worlds.sokoban.guidance.tactics import PLANLESS, Attempt, fitted_attempt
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
    attempt = functools.partial(fitted_attempt, has_goal_room=has_goal_room, squares=floor.wall, boxes=boxes)
    attempts: Iterator[Attempt] = map(attempt, itertools.count())  # threads could not share a generator
    if is_large(floor):
        attempts, threads = iter([PLANLESS]), 1
    return Race(limits, threads).run(lambda race: Runner(floor, start, race).run(attempts))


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

    def run(self, attempts: Iterator[Attempt]) -> Plan[Position, int]:
        for each in attempts:
            course = self._course(each.pulls)
            for pulls in (False, True) * each.uses_triples:
                self._course(pulls).deadlocks.use_triples()
            game = course.game(self._plan(each), each.style, each.seed)
            status, path = self._race.search(FESS(), game, course.start, each.nodes)
            if status == SOLVED:
                path += course.oncoming.way_back(path[-1])
                return Plan("solved", pushes_along(self._floor, path[::-1] if each.pulls else path))
            if status != LIMIT:  # features only order the moves, so a search that runs dry has tried them all
                return Plan("unsolvable")
        return Plan("limit", message=OUT_OF_MEMORY)

    def _course(self, pulls: bool) -> Course:
        if pulls not in self._courses:
            start, end = self._start, Position(ANYWHERE, self._floor.goals)
            ends = (end, start) if pulls else (start, end)
            self._courses[pulls] = Course(self._floor, *ends, pulls, self._courses.get(not pulls))
        return self._courses[pulls]

    def _plan(self, attempt: Attempt) -> PackingPlan:
        course, recipe = self._course(attempt.pulls), attempt.recipe
        if recipe is None:
            return course.unordered(course.targets)
        opposite = self._course(not attempt.pulls)
        game, nodes = emptying(course, opposite, recipe, attempt.seed), attempt.nodes // 2
        return plan_along(
            course, self._race.search(FESS(favours_best=False), game, opposite.start, nodes)[1], recipe
        )
