import itertools
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from small_levels import least, random_level

import ponder
from ponder.agents import agreement
from ponder.native.bitsets import members
from ponder.worlds.sokoban import Level, Pushes, Sokoban, matching, read_levels, replay
from ponder.worlds.sokoban.floor import FAR
from ponder.worlds.sokoban.world import WORLD
from ponder.worlds.world import Request


def solve(level, optimal=None):
    game = Sokoban(level)
    plan = WORLD.solve(game, None, Request({"optimal": optimal}))
    if plan.status == "solved":
        moves = WORLD.describe(game, plan)["moves"]
        played = replay(level, moves)
        assert (played.solved, played.lurd) == (True, moves)
        assert plan.cost == (played.moves if optimal == "moves" else played.pushes)
    return plan


@settings(max_examples=150)
@given(st.integers(0, 10**6))
def test_random_levels_against_brute_force(seed):
    level = random_level(seed)
    pushes, moves = least(level, 0), least(level, 1)
    assert solve(level, "pushes").cost == pushes
    assert solve(level, "moves").cost == moves
    assert solve(level).status == ("unsolvable" if pushes is None else "solved")
    assert ponder.AStar(matching).solve(Sokoban(level)).cost == moves


@given(st.integers(0, 10**6))
def test_matching_against_every_pairing(seed):
    game = Pushes(random_level(seed, most_boxes=5))
    table = [
        [math.inf if pushes == FAR else pushes for pushes in game.floor.to_goal[box].tolist()]
        for box in members(game.start().boxes)
    ]
    if game.is_sound:
        pairings = itertools.permutations(range(len(table)))
        assert matching(game, game.start()) == min(
            sum(map(list.__getitem__, table, each)) for each in pairings
        )


def test_a_freeze_is_pruned():
    game = Pushes(Level.parse(["#######", "#.$  .#", "#  $  #", "#  @  #", "#######"]))
    assert "(2, 3) up" not in map(game.name, game.actions(game.start()))
    assert "(2, 3) right" in map(game.name, game.actions(game.start()))


def test_a_corral_narrows_the_pushes_unless_moves_count():
    level = Level.parse(["#########", "#. $    #", "#### $ .#", "####  @ #", "#########"])
    narrowed, full = Pushes(level), Pushes(level, count_moves=True)
    assert [narrowed.name(push) for push in narrowed.actions(narrowed.start())] == ["(1, 3) left"]
    assert len(list(full.actions(full.start()))) > 1


def test_own_levels_match_the_solutions_in_their_file():
    problems = WORLD.problems(None, {"level": None})
    assert len(problems) == 10
    for problem in problems:
        level = problem.game.level
        assert solve(level, "pushes").cost == replay(level, problem.solutions[0]).pushes


def test_compiled_rules_agree_with_the_interpreter():
    level = WORLD.problems(None, {"level": 10})[0].game.level
    for game in Sokoban(level), Pushes(level), Pushes(level, count_moves=True):
        for state, _ in agreement.walks(game, game.start(), 10, 15):
            assert agreement.difference(game, matching, state) == ""


def test_the_largest_board_with_thousands_of_boxes():
    stored = ["#" + "*" * 198 + "#"] * 50
    room = ["#@$" + " " * 150 + "." + " " * 45 + "#"] + ["#" + " " * 198 + "#"] * 147
    level = Level.parse(["#" * 200, *stored, *room, "#" * 200])
    assert (level.height, level.width, len(level.boxes)) == (200, 200, 9901)
    assert solve(level).cost == 151


def test_a_weighted_solver_cannot_promise_the_fewest():
    with pytest.raises(ponder.InputError, match="cannot promise the fewest pushes"):
        list(ponder.solve("sokoban", settings={"optimal": "pushes"}, agent="astar:weight=2"))


SMALL = {
    "player_on_goal": 5,
    "standing_on_goal_is_no_win": 8,
    "box_starts_on_goal": 10,
    "starts_solved": 0,
    "no_boxes": 0,
}
SMALL |= {"ragged_boxes_outside": 1, "title_like_row": 1, "more_boxes": None, "more_goals": None}


def test_levels_that_break_other_programs(data):
    paths = (data / "sokoban" / "small").iterdir()
    found = {
        path.stem: next(ponder.solve("sokoban", path, settings={"optimal": "moves"})).record for path in paths
    }
    assert {name: record.get("cost") for name, record in found.items()} == SMALL
    assert found["more_boxes"]["status"] == "invalid"


def test_microban_records(data):
    sets = data / "sokoban" / "sets"
    records = (sets / "microban1_records.txt").read_text().splitlines()
    checked = 0
    for entry, record in zip(read_levels(sets / "Microban_155.xsb"), records, strict=True):
        if len(entry.level.boxes) <= 6:
            fewest_moves, fewest_pushes = int(record.split("/")[0]), int(record.split("/")[-1])
            assert solve(entry.level, "pushes").cost == fewest_pushes, entry.title
            if len(entry.level.boxes) <= 4:
                assert solve(entry.level, "moves").cost == fewest_moves, entry.title
            checked += 1
    assert checked >= 140


def test_the_default_solves_the_hardest_microban_levels(data):
    entries = read_levels(data / "sokoban" / "sets" / "Microban_155.xsb")
    assert [solve(entries[number - 1].level).status for number in (93, 139, 144, 153)] == ["solved"] * 4
