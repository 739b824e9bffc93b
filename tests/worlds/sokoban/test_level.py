import pytest
from hypothesis import given
from hypothesis import strategies as st

from ponder.core.errors import InputError
from ponder.worlds.sokoban.level import Level


def test_every_symbol_lands_on_its_square():
    level = Level.parse(["#####", "#+$*#", "#$. #", "#####"], "All")
    assert (level.title, level.height, level.width, level.player) == ("All", 4, 5, (1, 1))
    assert level.boxes == {(1, 2), (1, 3), (2, 1)}
    assert level.goals == {(1, 1), (1, 3), (2, 2)}
    assert len(level.walls) == 14


def test_margins_and_other_spellings_make_no_difference():
    assert Level.parse("\n\t-######\r\n\t_#pb-.#  \r\n\t ######\n\n") == Level.parse("######\n#@$ .#\n######")


def test_floor_runs_under_boxes_but_not_into_closed_rooms():
    level = Level.parse(" *\n########\n#@$.#$.#\n########")
    assert level.floor == {(2, 1), (2, 2), (2, 3)}
    assert level.boxes - level.floor == {(0, 1), (2, 5)}


def test_text_keeps_an_empty_row_from_ending_the_board():
    assert Level.parse("*\n\n###\n#@#\n###").text() == "*\n-\n###\n#@#\n###"


@pytest.mark.parametrize(
    ("board", "message"),
    [
        (" \n", "empty"),
        ("####\n#$.#\n####", "no player"),
        ("####\n#@ #\n#$+#\n####", "row 3: there are 2 players"),
        ("######\n#@$$.#\n######", "2 boxes but 1 goal"),
        ("######\n#@$..#\n######", "1 box but 2 goals"),
        ("## ##\n#@$.#\n#####", "row 1: the wall has a gap"),
        ("#####\n#@$.#\n#  \n#####", "row 3: the wall has a gap"),
        ("#####\n#@$.*\n#####", "row 2: the wall has a gap"),
        ("#####\n @$.#\n#####", "row 2: the wall has a gap"),
        ("#####\n#@S.#\n#####", "row 2: column 3 holds the unknown symbol 'S'"),
        ("#####\n#@\t#\n#####", "row 2: column 3 holds a tab"),
        ("#" * 201 + "\n#@#\n###", "201 wide and 3 high, and the limit is 200"),
        ("###\n#@#\n" + "###\n" * 199, "3 wide and 201 high"),
    ],
)
def test_a_bad_board_is_refused_with_its_cause(board, message):
    with pytest.raises(InputError, match=message):
        Level.parse(board)


@given(st.lists(st.text(" #*", min_size=4, max_size=4), max_size=5))
def test_text_gives_back_the_board(rows):
    board = "\n".join(["######", "#@$ .#", *(f"#{row}#" for row in rows), "######"])
    assert Level.parse(board).text() == board
