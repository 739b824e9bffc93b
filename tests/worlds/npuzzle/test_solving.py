import csv
import functools
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ponder
from ponder.agents import agreement
from ponder.worlds.npuzzle import (
    Board,
    NPuzzle,
    linear_conflict,
    manhattan,
    misplaced,
    pattern_database,
    scramble,
    slide,
    usual_goal,
)

HEURISTICS = [misplaced, manhattan, linear_conflict, pattern_database]
SMALL_GOALS = [
    usual_goal("blank-first", 3, 3),
    Board(3, 3, (1, 2, 3, 8, 0, 4, 7, 6, 5)),
    Board(3, 3, (4, 7, 0, 1, 5, 8, 2, 3, 6)),
    Board(2, 4, (3, 5, 0, 1, 7, 2, 4, 6)),
    usual_goal("blank-last", 3, 2),
    usual_goal("blank-last", 2, 2),
]


@functools.cache
def distances_from(goal):
    """Breadth-first search on plain tuples."""
    found, queue = {goal.tiles: 0}, [goal.tiles]
    for tiles in queue:
        blank = tiles.index(0)
        row, column = divmod(blank, goal.columns)
        for r, c in (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1):
            if 0 <= r < goal.rows and 0 <= c < goal.columns:
                moved = list(tiles)
                moved[blank], moved[r * goal.columns + c] = moved[r * goal.columns + c], 0
                if tuple(moved) not in found:
                    found[tuple(moved)] = found[tiles] + 1
                    queue.append(tuple(moved))
    return found


def solve(board, **settings):
    (solution,) = ponder.solve("npuzzle", board, settings=settings)
    return solution.record


@pytest.mark.parametrize("goal", SMALL_GOALS, ids=lambda goal: "".join(map(str, goal.tiles)))
def test_every_heuristic_is_admissible_and_gives_shortest_plans(goal):
    for seed in range(40):
        game = NPuzzle(scramble(goal, seed), goal)
        least = distances_from(goal)[game.board.tiles]
        estimates = [heuristic(game, game.start()) for heuristic in HEURISTICS]
        assert estimates[0] <= estimates[1] <= min(estimates[2:])
        assert max(estimates) <= least
        for heuristic in HEURISTICS[seed >= 3 :]:
            plan = ponder.IDAStar(heuristic).solve(game)
            assert (plan.cost, plan.optimal) == (least, True)
            assert slide(game.board, "".join(map(game.name, plan.actions))) == goal
        assert ponder.AStar(manhattan).solve(game).cost == least


def test_a_table_of_all_but_one_tile_is_all_but_exact():
    goal = SMALL_GOALS[0]
    games = [NPuzzle(scramble(goal, seed), goal) for seed in range(200)]
    gaps = [distances_from(goal)[game.board.tiles] - pattern_database(game, game.start()) for game in games]
    assert sum(gaps) / len(gaps) < 2


def test_two_known_boards():
    assert solve("0 1 2 4 6 5 8 3 7", goal="blank-first")["cost"] == 18
    hopeless = solve("1 8 7 4 3 2 6 5 0", goal="blank-first")
    assert (hopeless["status"], hopeless["expanded"]) == ("unsolvable", 0)


def test_parity_names_the_goal_in_reach():
    record = solve("0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15")
    assert record["status"] == "unsolvable"
    assert "It can reach the goal blank-first" in record["message"]


@pytest.mark.parametrize("size", [(3, 4), (4, 4), (5, 5), (3, 8), (8, 8)])
def test_compiled_rules_hooks_and_heuristics_agree_with_the_interpreter(size):
    tiles = list(range(size[0] * size[1]))
    random.Random(1).shuffle(tiles)
    goal = Board(*size, tuple(tiles))
    game = NPuzzle(scramble(goal, 2, moves=30), goal)
    for heuristic in manhattan, linear_conflict:
        assert ponder.check(game, heuristic, states=150).faults == []
    for seed in range(20):
        assert agreement.difference(game, linear_conflict, NPuzzle(scramble(goal, seed), goal).start()) == ""


@given(st.integers(2, 8), st.integers(2, 8), st.integers(0, 10**6))
def test_packed_moves_match_moves_on_a_list(rows, columns, seed):
    game = NPuzzle(scramble(usual_goal("blank-last", rows, columns), seed))
    for action in game.actions(game.start()):
        assert game.board_of(game.result(game.start(), action)) == slide(game.board, game.name(action))


@pytest.mark.parametrize("size", ["5x5", "3x7", "8x8"])
def test_large_boards_get_a_plan_that_is_not_called_optimal(size):
    (solution,) = ponder.solve("npuzzle", settings={"size": size, "seed": 3})
    assert solution.record["optimal"] is False
    assert slide(solution.game.board, solution.record["moves"]) == solution.game.target


def test_pattern_tables_for_a_large_board():
    goal = usual_goal("blank-last", 4, 5)
    for seed in range(5):
        game = NPuzzle(scramble(goal, seed, moves=30), goal)
        assert ponder.IDAStar(pattern_database).solve(game).cost == ponder.IDAStar(manhattan).solve(game).cost


def test_a_heuristic_refuses_another_world():
    from endless import Endless

    with pytest.raises(ponder.GameError, match="manhattan is for NPuzzle, not Endless"):
        ponder.AStar(manhattan).solve(Endless())


def test_all_of_korfs_lengths(data):
    path = data / "npuzzle" / "korf100.csv"
    published = list(csv.DictReader(path.read_text().splitlines()))
    solutions = list(ponder.solve("npuzzle", path, settings={"goal": "blank-first"}))
    assert [(each.name, each.plan.cost) for each in solutions] == [
        (row["id"], int(row["optimal"])) for row in published
    ]
    assert all(
        each.plan.optimal and slide(each.game.board, each.record["moves"]) == each.game.target
        for each in solutions
    )
