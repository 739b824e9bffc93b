import csv
from itertools import groupby

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ponder.core.errors import InputError
from ponder.worlds.sokoban.files import read_levels
from ponder.worlds.sokoban.level import Level
from ponder.worlds.sokoban.lurd import Replay, decode_moves, replay

ROOM = Level.parse("""
#######
#@$ . #
# $ . #
#     #
#######
""")


@pytest.mark.parametrize(
    ("text", "moves"),
    [
        ("", ""),
        (" l U\r\n\tr D ", "lUrD"),
        ("3l2R", "lllRR"),
        ("2(u2(lR))d", "ulRlRulRlRd"),
        ("u1\n2r", "u" + "r" * 12),
        ("lu*rd", "lurd"),
    ],
)
def test_decoding(text, moves):
    assert decode_moves(text) == moves


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[]Ud", "reverse play"),
        ("l{rr}u", "change of player"),
        ("lur\ndlx", "Line 2, column 3 of the moves: 'x' is not a move"),
        ("2(lu", "never closed"),
        ("lu)", "closes no group"),
        ("lu3", "count 3 has nothing to repeat"),
        ("(l3)", "count 3 has nothing to repeat"),
        ("0l", "count is 0"),
        ("9999(9999(9999l))", "limit of 10,000,000"),
        pytest.param("9" * 5000 + "l", "limit of 10,000,000", id="long count"),
        ("(" * 33 + "l" + ")" * 33, "limit of 32"),
    ],
)
def test_unreadable_moves_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        decode_moves(text)


@given(st.text("lurdLURD"))
def test_run_length_round_trip(moves):
    assert decode_moves("".join(f"{len(list(run))}{move}" for move, run in groupby(moves))) == moves


@pytest.mark.parametrize("moves", ["RRlldRR", "rrlldrr", "RRLLDRR", "2r2ld2r"])
def test_pushes_come_from_the_board_not_the_case(moves):
    assert replay(ROOM, moves) == Replay(True, 7, 4, "RRlldRR", "")


@pytest.mark.parametrize(
    ("moves", "legal", "message"),
    [
        ("", "", "2 boxes are still off goal after 0 moves."),
        ("rr", "RR", "1 box is still off goal after 2 moves."),
        ("dl", "d", "Move 2 (left, from row 3, column 2) walks into a wall."),
        ("rrrr", "RRR", "Move 4 (right, from row 2, column 5) pushes a box into a wall."),
        ("ddru", "ddr", "Move 4 (up, from row 4, column 3) pushes a box into another box."),
        ("rrlldrrr", "RRlldRRR", "1 box is still off goal after 8 moves."),
        ("rrlldrruu", "RRlldRRu", "Move 9 (up, from row 2, column 4) walks into a wall."),
    ],
)
def test_a_failure_is_explained(moves, legal, message):
    result = replay(ROOM, moves)
    assert (result.solved, result.lurd, result.message) == (False, legal, message)


def test_a_stroll_after_the_win_does_no_harm():
    assert replay(ROOM, "rrlldrr" + "lld").solved


def test_standing_on_the_goal_is_no_win():
    assert not replay(Level.parse("######\n#@.$ #\n######"), "r").solved


def test_festival_solutions_replay(data):
    folder = data / "sokoban" / "sets"
    rows = list(csv.DictReader((folder / "festival_10s.csv").read_text().splitlines()))
    sets = {name: read_levels(folder / name) for name in {row["set"] for row in rows}}
    solved = [row for row in rows if row["solved"] == "1"]
    assert len(solved) > 250
    for row in solved:
        level = sets[row["set"]][int(row["level"]) - 1].level
        assert len(level.boxes) == int(row["boxes"])
        expected = Replay(True, int(row["moves"]), int(row["pushes"]), row["lurd"], "")
        assert replay(level, row["lurd"].lower()) == expected
