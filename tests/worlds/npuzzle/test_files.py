import csv
import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ponder.core.errors import InputError
from ponder.worlds.npuzzle.board import Board, can_reach, scramble, usual_goal
from ponder.worlds.npuzzle.files import Entry, parse_board, parse_boards, parse_goal, parse_size, read_boards

FIRST = Board(3, 3, (1, 2, 3, 4, 5, 6, 7, 8, 0))
SECOND = Board(3, 3, (0, 1, 2, 4, 6, 5, 8, 3, 7))
WIDE = Board(2, 3, (1, 2, 3, 4, 5, 0))
TALL = Board(3, 2, (1, 2, 3, 4, 5, 0))
TINY = Board(2, 2, (1, 2, 3, 0))
FIFTEEN = usual_goal("blank-first", 4, 4)


def flat(board, separator=" "):
    return separator.join(map(str, board.tiles))


def fill(template):
    """A file's text: A and B are two boards as flat lists, a and b the same with commas, G and H as grids."""
    forms = {"A": flat(FIRST), "a": flat(FIRST, ","), "G": FIRST.text()}
    return template.format(**forms, B=flat(SECOND), b=flat(SECOND, ","), H=SECOND.text())


def boards_in(text, size=None):
    return [entry.board for entry in parse_boards(text, "boards.txt", size)]


@pytest.mark.parametrize(("text", "size"), [("3x4", (3, 4)), ("4", (4, 4)), (" 2 X 8 ", (2, 8))])
def test_sizes(text, size):
    assert parse_size(text) == size


@pytest.mark.parametrize(("text", "cause"), [("big", "not a size"), ("3x", "not a size"), ("9", "not 9x9")])
def test_bad_sizes(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_size(text)


@pytest.mark.parametrize(
    ("text", "board"),
    [
        ("1 2 3 4 5 6 7 8 0", FIRST),
        ("1, 2, 3, 4, 5, 6, 7, 8, _,", FIRST),
        ("1;2;3;4\t5\t6\u00a07 8 0", FIRST),
        ("1/2/3/4/5/6/7/8/0", FIRST),
        ("(1, 2, 3, 4, 5, 6, 7, 8, 0)", FIRST),
        ("123456780", FIRST),
        ("012465837", SECOND),
        ("123/456/78_", FIRST),
        ("123 456 780", FIRST),
        ("123\r\n456\r\n780\r\n", FIRST),
        ("1 2 3 / 4 5 _", WIDE),
        ("1 2|3 4|5 0", TALL),
        ("12/34/50", TALL),
        ("[[1, 2, 3], [4, 5, 0]]", WIDE),
        ("[['1', '2'], ['3', '_']]", TINY),
        ("01 02 03 00", TINY),
        ("1.0 2.0 3.0 0.0", TINY),
    ],
)
def test_typed_boards(text, board):
    assert parse_board(text) == board
    assert boards_in(text) == [board]


@pytest.mark.parametrize(
    ("text", "size", "cause"),
    [
        ("", None, "no tiles"),
        ("1 2 3 4 5 0", None, "mark the rows with / or give the size"),
        ("1 2 3 / 4 0", None, "row 1 has 3, row 2 has 2"),
        ("1 2 3 / 4 5 0", (3, 2), "rows make 2x3, but the size is 3x2"),
        ("1 2 3 0", (3, 3), "9 tiles with the blank, not 4"),
        ("1 2 x 0", None, "'x' is not a tile"),
        ("1 2 -3 0", None, "'-3' is not a tile"),
        ("1234567891011121314150", None, "at most 10 cells"),
    ],
)
def test_bad_typed_boards(text, size, cause):
    with pytest.raises(InputError, match=cause):
        parse_board(text, size)


def test_goals():
    assert parse_goal("Blank-First", 4, 4) == FIFTEEN
    assert parse_goal("blank_last", 3, 3) == FIRST
    assert parse_goal("1 2 3 4 5 0", 3, 2) == TALL
    with pytest.raises(InputError, match="Did you mean 'blank-first'"):
        parse_goal("blank-frist", 3, 3)
    with pytest.raises(InputError, match="goal does not fit a 3x3 board"):
        parse_goal("1 2 3 0", 3, 3)


@pytest.mark.parametrize(
    "template",
    [
        "{G}\n\n{H}\n",
        "{G}\n{H}",
        "Puzzle 1\n{G}\nPuzzle 2 (hard)\n{H}",
        "# 1 2 3 0\n{G}  # solved\n-----\n{H}",
        "3\n{G}\n3\n{H}",
        "3 3\n{G}\n3 3\n{H}",
        "123\n456\n780\n\n012\n465\n837",
        "+-+-+-+\n|1|2|3|\n+-+-+-+\n|4|5|6|\n+-+-+-+\n|7|8|_|\n+-+-+-+\n\n{B}",
        "1,2,3,\n4,5,6,\n7,8,0,\n,,,\n0,1,2,\n4,6,5,\n8,3,7,",
        "{A}\r{B}\r",
        "{A} 0\n{B} 22",
        "{a}\n{H}",
        "[\n[{a}],\n[{b}]\n]",
        "123456780\n012/465/837",
        "Korf 1985\ntiles\n{A}\n{B}",
        "8 puzzle, easy ones\n{A}\n{B}",
        "optimal,tiles\n0,{A}\n22,{B}",
        "t0,t1,t2,t3,t4,t5,t6,t7,t8\n{a}\n{b}",
    ],
)
def test_boards_without_ids_are_numbered(template):
    assert parse_boards(fill(template), "boards.txt") == [Entry("1", FIRST), Entry("2", SECOND)]


@pytest.mark.parametrize(
    "template",
    [
        "9 {A}\n7 {B}",
        "9 {A} 0\n7 {B} 9",
        " 9  {A}  0  1,000,000\n 7  {B}  22  276,361,933",
        "9: {A}\n7. {B}",
        "9 1 2 3 / 4 5 6 / 7 8 0\n7 012465837",
        "id tiles optimal\n9 {A} 0\n7 {B} 22",
        "9,{A},0\n7,{B},22",
        '9,"{a}",0\n7,"{b}",22',
        "9,{a},0\n7,{b},22",
        "id,tiles,optimal\n9,{A},0\n7,{B},",
        "\ufeffID;Tiles;Optimal;\r\n;;;\r\n9;{A};0;\r\n\r\n7;{B};22;\r\n",
        "sep=;\nid;tiles\n9;{a}\n7;{b}",
        "optimal\ttiles\tid\n0\t{A}\t9\n22\t{B}\t7",
        'My puzzles,,\n,,\n"tiles","id","optimal"\n"{a}","9","0"\n"{b}","7","22"\nChecked by search',
        "id,tiles,optimal\n9,{a},0\n7,{b},22",
        "tiles,,,,,,,,,id\n{a},9\n{b},7",
        "id,0,1,2,3,4,5,6,7,8,optimal\n9,{a},0\n7,{b},22",
        "optimal,Tile 1,Tile 2,Tile 3,Tile 4,Tile 5,Tile 6,Tile 7,Tile 8,Tile 9,id\n0,{a},9\n22,{b},7",
        'id,tiles\n9,"{G}"\n7,"{H}"',
        "Puzzle,Start state,Goal state\n9,123456780,{B}\n7,012465837,{A}",
        "id,tiles,optimal\n9.0,{A},0\n7.0,{B},22\nTotal,,22",
        "t8,t7,t6,t5,t4,t3,t2,t1,t0,id\n0,8,7,6,5,4,3,2,1,9\n7,3,8,5,6,4,2,1,0,7",
        "id,tiles\n9,{A}\nid,tiles\n7,{B}",
        "| id | tiles |\n| --- | --- |\n| 9 | {A} |\n| 7 | {B} |",
    ],
)
def test_ids_name_the_boards(template):
    assert parse_boards(fill(template), "boards.csv") == [Entry("9", FIRST), Entry("7", SECOND)]


@pytest.mark.parametrize("template", ["easy {A}\nhard 2: {B}", "easy,{A}\nhard 2,{B}"])
def test_names(template):
    assert parse_boards(fill(template), "boards.txt") == [Entry("easy", FIRST), Entry("hard 2", SECOND)]


@pytest.mark.parametrize(
    ("text", "boards"),
    [
        ("2 3\n1 2 3\n4 5 0", [WIDE]),
        ("2 3\n1 2 3 4 5 0", [WIDE]),
        ("3 2\n1 2\n3 4\n5 0", [TALL]),
        ("2 3\n\n1 2 3 4 5 0", [WIDE]),
        ("Sliding puzzle, easy\n1,2,3\n4,5,0", [WIDE]),
        ("2 2\n1 2\n3 0", [TINY]),
        ("Title\n3 2\n1 4\n5 6\n7 0", [Board(4, 2, (3, 2, 1, 4, 5, 6, 7, 0))]),
        ("1 2 3 0\n1 2 3 0", [TINY, TINY]),
        (f"{FIFTEEN.text()}\n{FIFTEEN.text()}", [FIFTEEN, FIFTEEN]),
        (f"{FIRST.text()}\n{FIFTEEN.text()}", [FIRST, FIFTEEN]),
        (f"{flat(FIRST)}\n{flat(FIFTEEN)}\n1 2 3 / 4 5 0", [FIRST, FIFTEEN, WIDE]),
    ],
)
def test_shapes(text, boards):
    assert boards_in(text) == boards


@pytest.mark.parametrize(
    ("template", "line", "cause"),
    [
        ("{A}\n1 2 3 4 5 6 7 7 0\n{B}", 2, "Missing: 8. Repeated: 7."),
        ("{A}\n1 2 3 4 x 6 7 8 0\n{B}", 2, "'x' is not a tile"),
        ("{A}\n1 1 2 3 4 5 6 7 8 0\n{B}", 2, "10 tiles do not make a square"),
        ("{A}\n1 2 3 4 5 6 7 8 0 9 10 11\n{B}", 2, "12 tiles do not make a square"),
        ("1 {A} 0\n5 1 2 3 4 6 7 8 0 20\n3 {B} 22", 2, "8 tiles do not make a square"),
        ("1,{A}\n5,1 2 3 4 6 7 8 0\n3,{B}", 2, "8 tiles do not make a square"),
        ("123456780\n123456788\n012465837", 2, "Repeated: 8."),
        ("id,tiles\n1,{A}\n2,\n3,{B}", 3, "no tiles"),
        ('id,tiles\n1,{A}\n2,"1 2 3\n3,{B}', 3, "3 tiles"),
        ("{G}\n\n0 1 2\n3 4 5\n6 7 7\n\n{H}", 5, "Repeated: 7."),
        ("{G}\n1 2 3\n4 5\n7 8 0\n{H}", 4, "row 2 has 2"),
    ],
)
def test_a_bad_board_leaves_the_others(template, line, cause):
    first, bad, last = parse_boards(fill(template), "boards.txt")
    assert (first.board, bad.board, last.board) == (FIRST, None, SECOND)
    assert bad.message.startswith(f"boards.txt, line {line}: ")
    assert cause in bad.message


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("5 1 2 3 4 0 6 7 8 5", "Either the first number is an id or the last is a length"),
        ("{A} 9", "mark the rows"),
        ("{A} {B}", "18 tiles"),
        ("{G}\n1 2 3\n7 8 0\n{H}", "do not split into equal boards"),
        ("0 1 2 3\n4 5 6 7\n8 9 10 11\n12 13 14 14", "Missing: 15."),
        ("0 1 2\n3 4 5\n6 x y", "'x' is not a tile"),
        ("3 3\n1 2 3\n4 5 0", "the size is 3x3"),
        ("\n".join(" ".join(map(str, range(at, at + 9))) for at in range(0, 81, 9)), "not 9x9"),
    ],
)
def test_doubtful_files_are_not_guessed_at(template, cause):
    (entry,) = parse_boards(fill(template), "boards.txt")
    assert entry.board is None
    assert cause in entry.message


@pytest.mark.parametrize("text", ["", "Dear diary,\nit rained in 1985.", "id,tiles,optimal\n"])
def test_a_file_without_boards(text):
    with pytest.raises(InputError, match=r"notes\.txt: no boards found"):
        parse_boards(text, "notes.txt")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_encodings(tmp_path, encoding):
    path = tmp_path / "boards.csv"
    path.write_bytes(fill("id,tiles\r\ncafé,{A}\r\n").encode(encoding))
    assert read_boards(path) == [Entry("café", FIRST)]


@pytest.mark.parametrize(("name", "side"), [("korf100.csv", 4), ("korf_felner_24puzzle50.csv", 5)])
def test_public_sets(data, name, side):
    path = data / "npuzzle" / name
    text = path.read_text()
    rows = csv.DictReader(text.splitlines())
    wanted = [Entry(row["id"], Board(side, side, tuple(map(int, row["tiles"].split())))) for row in rows]
    assert read_boards(path) == wanted
    for form in (text.partition("\n")[2], text.replace(",", " "), text.replace(" ", ",")):
        assert parse_boards(form, name) == wanted
    assert all(can_reach(entry.board, usual_goal("blank-first", side, side)) for entry in wanted)


@given(st.integers(2, 8), st.integers(2, 8), st.lists(st.integers(0, 10**6), min_size=1, max_size=5))
def test_round_trips(rows, columns, seeds):
    boards = [scramble(usual_goal("blank-last", rows, columns), seed) for seed in seeds]
    assert [parse_board(board.text()) for board in boards] == boards
    for gap in ("\n", "\n\n", "\nNext\n"):
        assert boards_in(gap.join(board.text() for board in boards)) == boards
    assert boards_in("\n".join(board.text().replace("\n", "/") for board in boards)) == boards
    assert boards_in("\n".join(map(flat, boards)), (rows, columns)) == boards
    assert boards_in("\n".join(f"7,{flat(board)},30" for board in boards), (rows, columns)) == boards


PIECES = [*'0123_ ,;/|[]"#\t\n\r\0', "id,tiles\n", "1 2 3 0", "\n3 3\n", "9" * 30, flat(FIRST)]


@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_text_gives_boards_or_messages(text):
    with suppress(InputError):
        assert isinstance(parse_board(text), Board)
    with suppress(InputError):
        assert parse_goal(text, 2, 2).rows == 2
    with suppress(InputError):
        assert all((entry.board is None) == bool(entry.message) for entry in parse_boards(text, "noise"))


@pytest.mark.parametrize("boards", [[FIRST, SECOND], [WIDE, WIDE, WIDE], [FIFTEEN, FIFTEEN], [TINY, TINY]])
@pytest.mark.parametrize("between", ["\n", "\n\n", "\n\nThe next\n\n"])
def test_double_spaced_grids(boards, between):
    assert boards_in(between.join(each.text().strip("\n") for each in boards).replace("\n", "\n\n")) == boards


@pytest.mark.parametrize("indent", [None, 0, 2])
@pytest.mark.parametrize("by_rows", [False, True])
def test_a_json_list_of_boards(indent, by_rows):
    def listed(tiles):
        return [tiles[at : at + 3] for at in (0, 3, 6)] if by_rows else tiles

    text = json.dumps([listed(each) for each in (FIRST.tiles, (1,) * 9, SECOND.tiles)], indent=indent)
    first, bad, second = parse_boards(text, "boards.json")
    assert (first.board, bad.board, second.board) == (FIRST, None, SECOND)
    assert f"line {1 if indent is None else 19 if by_rows else 13}:" in bad.message
