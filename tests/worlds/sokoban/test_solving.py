import csv
import heapq
import itertools
import math
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ponder
from ponder.agents import agreement
from ponder.native.bitsets import members
from ponder.worlds.sokoban import Level, Pushes, Sokoban, matching, read_levels, replay
from ponder.worlds.sokoban.floor import FAR
from ponder.worlds.sokoban.freeze import is_frozen_off_goal
from ponder.worlds.sokoban.world import WORLD
from ponder.worlds.world import Request

STEPS = {"u": (-1, 0), "d": (1, 0), "l": (0, -1), "r": (0, 1)}


def least(level, walk_cost):
    """Dijkstra's algorithm on plain sets, with no pruning."""
    queue, done = [(0, level.player, tuple(sorted(level.boxes)))], set()
    while queue:
        cost, (row, column), boxes = entry = heapq.heappop(queue)
        if set(boxes) == level.goals:
            return cost
        if entry[1:] not in done:
            done.add(entry[1:])
            for down, right in STEPS.values():
                ahead, beyond = (row + down, column + right), (row + 2 * down, column + 2 * right)
                if ahead not in level.walls and ahead not in boxes:
                    heapq.heappush(queue, (cost + walk_cost, ahead, boxes))
                elif ahead in boxes and beyond not in level.walls and beyond not in boxes:
                    heapq.heappush(queue, (cost + 1, ahead, tuple(sorted({*boxes, beyond} - {ahead}))))
    return None


def random_level(seed, most_boxes=3):
    draw = random.Random(seed)
    height, width, count = draw.randint(3, 5), draw.randint(4, 5), draw.randint(1, most_boxes)
    cells = list(itertools.product(range(height), range(width)))
    floor = draw.sample(cells, len(cells) - draw.randint(0, 3))
    inner = sorted(
        floor[1:],
        key=lambda cell: draw.random() + 0.8 * (cell[0] in (0, height - 1) or cell[1] in (0, width - 1)),
    )
    boxes, goals = inner[:count], draw.sample(floor, count)

    def symbol(cell):
        pair = "@+" if cell == floor[0] else "$*" if cell in boxes else " ." if cell in floor else "##"
        return pair[cell in goals]

    return Level.parse(
        "".join(symbol((row, column)) for column in range(-1, width + 1)) for row in range(-1, height + 1)
    )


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


def test_no_position_on_a_known_solution_is_pruned(data):
    sets = data / "sokoban" / "sets"
    rows = [
        row
        for row in csv.DictReader((sets / "festival_10s.csv").read_text().splitlines())
        if row["solved"] == "1"
    ]
    levels = {name: read_levels(sets / name) for name in {row["set"] for row in rows}}
    assert len(rows) > 250
    for row in rows:
        game = Sokoban(levels[row["set"]][int(row["level"]) - 1].level)
        position = game.start()
        for letter in row["lurd"]:
            direction = "udlr".index(letter.lower())
            position = game.result(position, direction)
            if letter.isupper():
                box = int(game.floor.beside[position.player, direction])
                assert not game.floor.is_dead(box)
                assert not is_frozen_off_goal(game.floor, position.boxes, box)
        assert game.is_goal(position)
