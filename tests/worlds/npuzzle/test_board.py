import random
from collections import Counter
from contextlib import suppress
from itertools import permutations

import pytest

from ponder.core.errors import InputError
from ponder.worlds.npuzzle.board import Board, can_reach, scramble, slide, usual_goal, why_unsolvable

EIGHT = usual_goal("blank-last", 3, 3)


def reachable(goal):
    """The tiles of every board that moves lead to, by exhaustive search."""
    seen, waiting = {goal.tiles}, [goal]
    while waiting:
        board = waiting.pop()
        for move in "UDLR":
            with suppress(InputError):
                if (after := slide(board, move)).tiles not in seen:
                    seen.add(after.tiles)
                    waiting.append(after)
    return seen


@pytest.mark.parametrize(("rows", "columns", "goals"), [(2, 2, 6), (2, 3, 4), (3, 2, 4), (2, 4, 1)])
def test_parity_agrees_with_search(rows, columns, goals):
    cells, rng = rows * columns, random.Random(1)
    for _ in range(goals):
        goal = Board(rows, columns, tuple(rng.sample(range(cells), cells)))
        boards = (Board(rows, columns, tiles) for tiles in permutations(range(cells)))
        assert {board.tiles for board in boards if can_reach(board, goal)} == reachable(goal)


def test_known_boards():
    goal = usual_goal("blank-first", 3, 3)
    assert can_reach(Board(3, 3, (0, 1, 2, 4, 6, 5, 8, 3, 7)), goal)
    assert not can_reach(Board(3, 3, (1, 8, 7, 4, 3, 2, 6, 5, 0)), goal)


def test_a_goal_of_another_shape_is_refused():
    with pytest.raises(InputError, match="board is 2x3, but the goal is 3x2"):
        can_reach(usual_goal("blank-last", 2, 3), usual_goal("blank-last", 3, 2))


@pytest.mark.parametrize(
    ("rows", "columns", "tiles", "cause"),
    [
        (1, 4, (1, 2, 3, 0), "2 to 8 rows and columns, not 1x4"),
        (2, 9, tuple(range(18)), "not 2x9"),
        (2, 2, (1, 2, 0), "4 tiles with the blank, not 3"),
        (2, 2, (1, 1, 3, 0), "Missing: 2. Repeated: 1."),
        (2, 2, (1, 2, 3, 4), "Missing: the blank. Out of range: 4."),
    ],
)
def test_invalid_boards(rows, columns, tiles, cause):
    with pytest.raises(InputError, match=cause):
        Board(rows, columns, tiles)


def test_text_is_aligned():
    assert usual_goal("blank-first", 3, 4).text() == " _  1  2  3\n 4  5  6  7\n 8  9 10 11"


def test_the_message_names_the_usual_goals_in_reach():
    message = why_unsolvable(usual_goal("blank-first", 4, 4), usual_goal("blank-last", 4, 4))
    assert "cannot reach the goal blank-last" in message
    assert message.endswith("It can reach the goal blank-first.")
    spiral = Board(3, 3, (1, 2, 3, 8, 0, 4, 7, 6, 5))
    assert "neither usual goal" in why_unsolvable(spiral, EIGHT)
    assert why_unsolvable(EIGHT, spiral).endswith("It can reach the goal blank-last or blank-first.")


def test_moves_are_the_way_the_blank_goes():
    assert slide(EIGHT, "UL").text() == "1 2 3\n4 _ 5\n7 8 6"


@pytest.mark.parametrize(
    ("moves", "cause"), [("UR", r"Move 2 \(R\) takes the blank off"), ("Ux", "2 is 'x'")]
)
def test_illegal_moves(moves, cause):
    with pytest.raises(InputError, match=cause):
        slide(EIGHT, moves)


def test_scrambles_are_uniform_over_solvable_boards():
    goal = Board(2, 2, (2, 0, 1, 3))
    counts = Counter(scramble(goal, seed).tiles for seed in range(6000))
    assert set(counts) == reachable(goal)
    assert all(420 < count < 580 for count in counts.values())


@pytest.mark.parametrize("moves", [None, 0, 1, 99])
def test_scrambles_of_every_size_are_solvable(moves):
    goals = [usual_goal("blank-last", rows, columns) for rows in range(2, 9) for columns in range(2, 9)]
    assert all(can_reach(scramble(goal, seed, moves), goal) for seed, goal in enumerate(goals))


def test_a_walk_never_turns_back():
    # The twelve 2x2 boards form one ring, so only a walk that keeps its direction is back after twelve.
    goal = usual_goal("blank-last", 2, 2)
    for seed in range(10):
        assert [moves for moves in range(13) if scramble(goal, seed, moves) == goal] == [0, 12]


def test_a_negative_walk_is_refused():
    with pytest.raises(InputError, match="0 moves or more"):
        scramble(EIGHT, 1, -1)


def test_a_seed_always_gives_the_same_board():
    assert scramble(EIGHT, 1).tiles == (1, 5, 4, 8, 3, 0, 6, 7, 2)
    assert scramble(EIGHT, 1, moves=20).tiles == (2, 5, 0, 8, 7, 4, 1, 6, 3)
