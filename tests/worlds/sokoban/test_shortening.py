import itertools
import random
import threading
from concurrent.futures import CancelledError
from functools import reduce

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ponder
from ponder.core import workers
from ponder.native import kernels
from ponder.worlds.sokoban import Level, Pushes, Sokoban, matching, replay, shortening
from ponder.worlds.sokoban.shortening import shorten
from ponder.worlds.sokoban.steps import directions_of, moves_of, pushes_of

STEPS = {"u": (-1, 0), "d": (1, 0), "l": (0, -1), "r": (0, 1)}


def scrambled(seed, side=5, most_boxes=4, steps=200):
    """A level and a rambling solution, made by walking backwards from the goals and pulling boxes."""
    draw = random.Random(seed)
    cells = list(itertools.product(range(1, side + 1), repeat=2))
    floor = draw.sample(cells, len(cells) - draw.randint(0, len(cells) // 5))
    (row, column), goals = floor[0], set(floor[1 : 1 + draw.randint(most_boxes // 2, most_boxes)])
    floor, boxes, backwards = set(floor), set(goals), []
    for letter in draw.choices("udlr", k=steps):
        down, right = STEPS[letter]
        ahead, behind = (row + down, column + right), (row - down, column - right)
        if behind in floor and behind not in boxes:
            if ahead in boxes:
                exits = {(behind[0] + y, behind[1] + x) for y, x in STEPS.values()} & floor
                if len(exits - boxes) < 3:  # the player might be shut in
                    continue
                boxes ^= {ahead, (row, column)}
            backwards.append(letter)
            row, column = behind

    def symbol(cell):
        pair = "@+" if cell == (row, column) else "$*" if cell in boxes else " ." if cell in floor else "##"
        return pair[cell in goals]

    level = Level.parse("".join(symbol((y, x)) for x in range(side + 2)) for y in range(side + 2))
    return level, "".join(reversed(backwards))


def overshooting(rows, columns):
    """A level whose solution pushes each box past its goal, and back."""
    width = 5 * columns + 1
    inside = [" $.  " * columns + " ", " " * width] * rows + [" " * width]
    inside[0] = "@" + inside[0][1:]
    level = Level.parse(f"#{row}#" for row in ["#" * width, *inside, "#" * width])
    return level, ("RRdrruLrr" * columns + "d" + "l" * (width - 1) + "d") * rows


def lengths(level, moves, seconds=None, improve=0):
    """The pushes and moves before and after, by the independent replay."""
    game = Sokoban(level)
    pushes = pushes_of(game, game.start(), replay(level, moves).lurd)
    kept = list(pushes)
    shorter = shorten(game, game.start(), pushes, seconds, improve)
    before, after = (replay(level, moves_of(game, game.start(), each)) for each in (pushes, shorter))
    assert (before.solved, after.solved, after.pushes, pushes) == (True, True, len(shorter), kept)
    return (before.pushes, before.moves), (after.pushes, after.moves)


@given(st.integers(0, 10**9), st.integers(3, 9), st.integers(2, 12))
def test_the_result_is_a_solution_and_never_worse(seed, side, boxes):
    level, moves = scrambled(seed, side, min(boxes, side + 2))
    before, after = lengths(level, moves)
    assert after <= before


def test_rambling_solutions_come_down_to_the_fewest_pushes():
    given_pushes = quick = fewest = 0
    for seed in range(60):
        level, moves = scrambled(seed)
        best = ponder.AStar(matching).solve(Pushes(level)).cost
        before, after = lengths(level, moves)
        given_pushes, quick, fewest = given_pushes + before[0], quick + after[0], fewest + best
        if after[0] > best:
            assert lengths(level, moves, improve=60)[1][0] == best
    assert given_pushes > 1.5 * fewest
    assert fewest <= quick <= 1.05 * fewest


def test_boxes_swap_goals():
    level = Level.parse(["#######", "#     #", "# $.  #", "#     #", "#@$ . #", "#     #", "#######"])
    before, after = lengths(level, "uuRRurDD" + "llldRdrUU")
    assert (before[0], after[0]) == (7, 3)


def test_pushes_are_reordered_for_less_walking():
    level = Level.parse(["#########", "#@$  .  #", "#       #", "# $  .  #", "#########"])
    assert lengths(level, "RdldR" + "uuRdldR" * 2) == ((6, 19), (6, 11))


def test_a_start_part_way_through():
    level, moves = overshooting(rows=2, columns=2)
    game, played = Sokoban(level), "RRdr"
    position = reduce(game.result, directions_of(played), game.start())
    shorter = shorten(game, position, pushes_of(game, position, moves.removeprefix(played)), None)
    assert len(shorter) == 4
    assert replay(level, played + moves_of(game, position, shorter)).solved


def test_a_round_trip_comes_to_nothing():
    level = Level.parse(["######", "#    #", "#@*  #", "######"])
    assert lengths(level, "RurrdL") == ((2, 6), (0, 0))


def test_the_quick_pass_repeats_itself_and_needs_time():
    level, moves = scrambled(1, side=9, most_boxes=12, steps=600)
    game = Sokoban(level)
    pushes = pushes_of(game, game.start(), replay(level, moves).lurd)
    first, second = (shorten(game, game.start(), pushes, None) for _ in range(2))
    assert first == second != pushes
    assert shorten(game, game.start(), pushes, 0) == pushes


def test_a_huge_level_uses_the_same_kernel():
    lengths(*overshooting(rows=1, columns=1))
    level, moves = overshooting(rows=98, columns=39)
    assert Sokoban(level).floor.wall > 30_000
    loaded = kernels.loaded_count()
    before, after = lengths(level, moves)
    assert after[0] < before[0]
    assert kernels.loaded_count() == loaded


def test_improving_can_be_cancelled(monkeypatch):
    monkeypatch.setattr(shortening, "MOST_IMPROVING", 10**9)
    level, moves = scrambled(1)
    lengths(level, moves)
    begun, cancelled = threading.Event(), threading.Event()

    def improve():
        begun.set()
        with pytest.raises(CancelledError):
            lengths(level, moves, seconds=0, improve=120)
        cancelled.set()

    with workers.pool(1) as submit:
        submit(improve)
        assert begun.wait(60)
    assert cancelled.wait(60)
