import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ponder.agents import agreement
from ponder.agents.expectimax import Expectimax
from ponder.core.errors import GameError, InputError
from ponder.core.game import CHANCE, moves_of
from ponder.worlds.game2048 import Game2048, orderliness
from ponder.worlds.npuzzle import NPuzzle

GAME = Game2048()
TILES = [0] + [2**rank for rank in range(1, 16)]


def boards_of(tiles):
    row = st.lists(st.sampled_from(tiles), min_size=4, max_size=4)
    return st.lists(row, min_size=4, max_size=4).filter(lambda rows: any(map(any, rows)))


BOARDS = boards_of([0, 2, 4]) | boards_of(TILES) | boards_of(TILES[1:]) | boards_of([0, 16384, 32768])
STUCK = [[2, 4, 2, 4], [4, 2, 4, 2], [2, 4, 2, 4], [4, 2, 32768, 32768]]


def plain_move(rows, name):
    """The rows after a move, and what it scores."""
    grid, gain = [[0] * 4 for _ in range(4)], 0
    for line in range(4):
        along = range(4) if name in ("up", "left") else range(3, -1, -1)
        cells = [(line, at) if name in ("left", "right") else (at, line) for at in along]
        tiles = [rows[row][column] for row, column in cells if rows[row][column]]
        for row, column in cells:
            if len(tiles) > 1 and tiles[0] == tiles[1] < 32768:
                tiles[:2] = [2 * tiles[0]]
                gain += tiles[0]
            grid[row][column] = tiles.pop(0) if tiles else 0
    return grid, gain


@given(BOARDS)
def test_moves_agree_with_plain_lists(rows):
    position = GAME.position(rows)
    moves = {name: plain_move(rows, name) for name in ("up", "down", "left", "right")}
    results = {GAME.name(action): GAME.result(position, action) for action in GAME.actions(position)}
    found = {name: (GAME.rows(after), GAME.score(after, 0)) for name, after in results.items()}
    assert found == {name: move for name, move in moves.items() if move[0] != rows}
    assert list(GAME.successors(position)) == list(results.values())
    assert GAME.is_over(position) == (not results)
    assert all(GAME.player(after) == CHANCE for after in results.values())


@given(BOARDS)
def test_compiled_rules_agree_with_interpreted_ones(rows):
    position = GAME.position(rows)
    for each in position, *GAME.successors(position):
        assert not agreement.difference(GAME, orderliness, each, in_play=True)


def test_chance_puts_a_two_or_a_four_on_any_empty_cell():
    position = GAME.result(GAME.position([[2, 2, 4, 8], [4, 8, 2, 4], [8, 2, 4, 8], [2, 4, 8, 0]]), 2)
    assert {GAME.name(outcome): chance for outcome, chance in GAME.outcomes(position)} == {
        "2 in row 1, column 4": 0.45,
        "4 in row 1, column 4": 0.05,
        "2 in row 4, column 4": 0.45,
        "4 in row 4, column 4": 0.05,
    }
    last, _ = list(GAME.outcomes(position))[-1]
    assert GAME.rows(GAME.result(position, last))[3] == [2, 4, 8, 4]


@pytest.mark.parametrize("seed", range(5))
def test_a_game_starts_with_two_tiles_and_scores_its_merges(seed):
    chooser, position, score, movers = random.Random(seed), GAME.start(), 0, []
    while not GAME.is_over(position):
        assert GAME.ending(position) == -1
        action = chooser.choice(moves_of(GAME, position))
        movers.append(GAME.player(position))
        score += 0 if movers[-1] == CHANCE else plain_move(GAME.rows(position), GAME.name(action))[1]
        position = GAME.result(position, action)
    assert movers == [CHANCE, CHANCE] + [0, CHANCE] * (len(movers) // 2 - 1)
    assert GAME.score(position, 0) == score
    assert (
        GAME.outcome(position)
        == GAME.ENDINGS[GAME.ending(position)]
        == str(max(map(max, GAME.rows(position))))
    )


def test_the_largest_tiles_do_not_merge():
    assert GAME.is_over(GAME.position(STUCK))
    assert GAME.outcome(GAME.position(STUCK)) == "32768"


def test_a_board_is_shown_and_pictured():
    position = GAME.position([[0, 0, 0, 0], [0, 2, 0, 0], [0, 0, 0, 0], [1024, 0, 0, 0]])
    assert GAME.show(position).splitlines()[1::2] == ["    .     2     .     .", " 1024     .     .     ."]
    assert GAME.picture(position).pieces == ((1, 1, "tile", "2"), (3, 0, "tile", "1024"))


@pytest.mark.parametrize("rows", [[[2] * 4] * 3, [[3] * 4] * 4, [[0] * 4] * 4, [[65536] * 4] * 4])
def test_a_bad_board_is_refused(rows):
    with pytest.raises(InputError, match="four rows of four"):
        GAME.position(rows)


def test_the_heuristic_likes_order_and_refuses_other_games():
    ordered, mixed = ([row, *[[0] * 4] * 3] for row in ([64, 32, 16, 8], [32, 8, 64, 16]))
    assert orderliness(GAME, GAME.position(ordered), 0) > orderliness(GAME, GAME.position(mixed), 0)
    with pytest.raises(GameError, match="is for Game2048"):
        orderliness.prepare(NPuzzle("1 2 3 0"))


def test_expectimax_chooses_alike_compiled_and_interpreted():
    class Interpreted(Game2048):
        pass

    position = GAME.position([[2, 0, 4, 2], [8, 4, 0, 16], [32, 16, 8, 4], [512, 256, 64, 2]])
    fast, slow = (Expectimax(orderliness, 3).decide(game, position) for game in (GAME, Interpreted()))
    assert fast.action == slow.action
    assert [each.value for each in fast.options] == pytest.approx([each.value for each in slow.options])
