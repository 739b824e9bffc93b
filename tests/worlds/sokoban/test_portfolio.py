"""Feature-space search in Sokoban: each tactic, the deadlock tests, and the limits."""

import csv
import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from small_levels import least, random_level

import ponder
from ponder.core.limits import OUT_OF_MEMORY, Limits
from ponder.native import kernels
from ponder.native.bitsets import members
from ponder.worlds.sokoban import Level, Sokoban, portfolio, read_levels, replay
from ponder.worlds.sokoban.deadlocks import why_dead
from ponder.worlds.sokoban.floor import walk
from ponder.worlds.sokoban.freeze import is_frozen_off_goal
from ponder.worlds.sokoban.guidance.course import Course
from ponder.worlds.sokoban.guidance.race import Race
from ponder.worlds.sokoban.guidance.tactics import PLANLESS, Kind, attempt, with_sequels
from ponder.worlds.sokoban.macros import ANYWHERE
from ponder.worlds.sokoban.rules import Position
from ponder.worlds.sokoban.steps import Trail, moves_of


def solves(game, plan):
    return plan.status == "solved" and replay(game.level, moves_of(game, game.start(), plan.actions)).solved


def courses(game):
    start, end = game.start(), Position(ANYWHERE, game.floor.goals)
    return Course(game.floor, start, end, pulls=False), Course(game.floor, end, start, pulls=True)


def runner_of(game):
    (player, boxes), floor = game.start(), game.floor
    return portfolio.Runner(floor, Position(walk(floor, boxes, player)[1], boxes), Race(Limits(), 1))


@pytest.fixture
def xsokoban(data):
    return [Sokoban(entry.level) for entry in read_levels(data / "sokoban" / "sets" / "XSokoban_90.xsb")]


@settings(max_examples=150)
@given(st.integers(0, 10**6))
def test_each_tactic_alone_against_brute_force(seed):
    game = Sokoban(random_level(seed))
    if game.is_sound:
        is_solvable = least(game.level, 0) is not None
        for each in [PLANLESS, *(attempt(number, seed % 2) for number in range(seed % 50, seed % 50 + 6))]:
            plan = runner_of(game).run(iter([each._replace(nodes=10**6)]))
            assert solves(game, plan) if is_solvable else plan.status == "unsolvable"


@pytest.mark.parametrize("pulls", [False, True])
def test_two_searches_that_fail_alone_meet_halfway(xsokoban, pulls):
    game, met = xsokoban[0], 0
    for nodes in range(2, 40):
        tries = [PLANLESS._replace(pulls=each, nodes=nodes) for each in (pulls, not pulls)]
        if all(runner_of(game).run(iter([each])).status == "limit" for each in tries):
            plan = runner_of(game).run(iter(tries))
            assert plan.status == "limit" or solves(game, plan)
            met += plan.status == "solved"
    assert met


@settings(max_examples=150)
@given(st.integers(0, 10**6))
def test_sweeps_alone_against_brute_force(seed):
    """In slices, so that the two ends take turns, and after a search that has left footprints."""
    game = Sokoban(random_level(seed))
    if game.is_sound:
        sweeps = itertools.repeat(PLANLESS._replace(kind=Kind.SWEEP, nodes=1 + seed % 200), 10**4)
        plan = runner_of(game).run([attempt(seed % 5, True)._replace(nodes=2), *sweeps])
        assert solves(game, plan) if least(game.level, 0) is not None else plan.status == "unsolvable"


@settings(max_examples=100)
@given(st.integers(0, 10**6))
def test_replies_and_relays_against_brute_force(seed):
    """A relay may begin in a dead position, which says nothing of the level."""
    game = Sokoban(random_level(seed))
    if game.is_sound:
        first, reply, relay = with_sequels(attempt(seed % 17 * 3 + 1, seed % 2)._replace(nodes=4), 1, 1, 0)
        plan = runner_of(game).run([first, reply, relay._replace(nodes=10**6), PLANLESS])
        assert solves(game, plan) if least(game.level, 0) is not None else plan.status == "unsolvable"


def test_a_relay_from_a_dead_position_proves_nothing():
    game = Sokoban(Level.parse(["######", "#    #", "#@$ .#", "######"]))
    runner, relay = runner_of(game), PLANLESS._replace(kind=Kind.RELAY)
    assert runner.run([PLANLESS._replace(nodes=1)]).status == "limit"
    runner._last_path = [Position(1, game.floor.set_of({(1, 1)}))]
    assert runner.run([relay]).status == "limit"


@settings(max_examples=60)
@given(st.integers(0, 10**6))
def test_no_solvable_position_of_a_small_level_is_called_dead(seed):
    """Every position that can be reached is tried. So no optimal push count can change."""
    game = Sokoban(random_level(seed))
    positions, earlier = [game.start()], {}
    for position in positions:
        for step in game.actions(position):
            child = game.result(position, step)
            if (name := (child.player, *child.boxes)) not in earlier:
                positions.append(child)
            earlier.setdefault(name, []).append(position)
    alive = [each for each in positions if game.is_goal(each)]
    for position in alive:
        alive += earlier.pop((position.player, *position.boxes), [])
    if alive:
        distinct = {(each.player, *each.boxes): each for each in alive}.values()
        for course in courses(game):
            assert not any(found_dead(course, list(distinct)))
            course.deadlocks.use_triples()
            assert not any(found_dead(course, list(distinct)))
        if len(game.level.boxes) == 3:  # then the table of triples knows all
            forward, dead = courses(game)[0], [Position(p, np.array(boxes)) for p, *boxes in earlier]
            forward.deadlocks.use_triples()
            assert not dead or all(found_dead(forward, dead))


def found_dead(course, positions):
    players, boxes = map(np.array, zip(*positions, strict=True))
    verdicts = np.zeros(len(players), np.int64)
    kernels.run("a test", _judge, course.deadlocks, players, boxes, boxes[0].copy(), verdicts)
    return verdicts


def _judge(deadlocks, players, boxes, row, verdicts):
    for at in range(len(players)):
        for word in range(len(row)):
            row[word] = boxes[at, word]
        verdicts[at] = deadlocks.find(Position(players[at], row))


def test_no_position_on_a_known_solution_is_called_dead(data):
    sets = data / "sokoban" / "sets"
    rows = [
        row for row in csv.DictReader((sets / "festival_10s.csv").read_text().splitlines()) if row["lurd"]
    ]
    levels = {name: read_levels(sets / name) for name in {row["set"] for row in rows}}
    assert len(rows) > 250
    for row in rows:
        game = Sokoban(levels[row["set"]][int(row["level"]) - 1].level)
        trail = list(Trail(game, game.start(), row["lurd"]))
        pushed = list(itertools.compress(trail[1:], map(str.isupper, row["lurd"])))
        assert game.is_goal(trail[-1])
        for before, after in itertools.pairwise([trail[0], *pushed]):
            (box,) = members(after.boxes & ~before.boxes)
            assert not game.floor.is_dead(box)
            assert not is_frozen_off_goal(game.floor, after.boxes, box)
        for course in courses(game):
            assert not any(found_dead(course, pushed)), (row["set"], row["level"], course.pulls)
            if game.floor.wall < 100:  # larger tables take long
                course.deadlocks.use_triples()
                assert not any(found_dead(course, pushed)), (row["set"], row["level"], course.pulls)


@pytest.mark.parametrize(
    ("board", "reason"),
    [
        ("########|# $ $ .#|#      #|#@   . #|########", "has no goal left"),
        ("#########|#@ $ $..#|#########", "in each other's way"),
        ("######|#    #|# $$ #|## $ #|##$. #|#.+. #|######", "fence off"),
        ("#######|#     #|#@$ $ #|#  .. #|#######", ""),
    ],
)
def test_a_dead_position_is_explained(board, reason):
    game = Sokoban(Level.parse(board.split("|")))
    said = why_dead(game, game.start())
    assert reason in said
    assert bool(said) == (least(game.level, 0) is None)


@pytest.mark.parametrize("threads", [1, 3])
def test_real_levels_need_few_nodes_and_no_new_kernel(xsokoban, threads):
    assert solves(xsokoban[9], portfolio.solve(xsokoban[9], xsokoban[9].start(), Limits(), threads))
    loaded = kernels.loaded_count()
    for game in xsokoban[:10]:
        assert solves(game, portfolio.solve(game, game.start(), Limits(nodes=50_000), threads))
    assert kernels.loaded_count() == loaded


def test_a_search_that_is_cut_short_proves_nothing(xsokoban):
    game = xsokoban[28]
    plan = portfolio.solve(game, game.start(), Limits(nodes=2_500), 2)
    assert (plan.status, plan.message) == ("limit", "The limit of 2,500 nodes was reached.")
    assert plan.expanded == 2_500
    assert portfolio.solve(game, game.start(), Limits(memory=300_000), 2).message == OUT_OF_MEMORY


def warehouse(side):
    """Rows of boxes, each two pushes from its goal."""
    stocked = (" $ ." * ((side - 3) // 4)).ljust(side - 2)
    rows = ["@".ljust(side - 2), *(stocked if row % 3 == 0 else " " * (side - 2) for row in range(side - 3))]
    return Sokoban(Level.parse(["#" * side, *(f"#{row}#" for row in rows), "#" * side]))


def test_a_big_easy_level_takes_about_a_node_for_each_box():
    game = warehouse(40)
    assert solves(game, portfolio.solve(game, game.start(), Limits(nodes=2 * len(game.level.boxes)), 1))


def test_limits_hold_on_the_largest_board():
    game = warehouse(200)
    assert len(game.level.boxes) > 3_000
    assert "seconds" in portfolio.solve(game, game.start(), Limits(seconds=0.3), 2).message
    assert portfolio.solve(game, game.start(), Limits(memory=10**6), 2).message == OUT_OF_MEMORY


def test_fess_names_the_default_search():
    (solution,) = ponder.solve("sokoban", settings={"level": 9}, agent="fess")
    assert solution.record["status"] == "solved"
