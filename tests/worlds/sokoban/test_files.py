import re
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ponder.core.errors import InputError
from ponder.worlds.sokoban.files import parse_levels, read_levels
from ponder.worlds.sokoban.level import Level
from ponder.worlds.sokoban.lurd import replay

FOLDER = Path(__file__).parent / "samples"
SAMPLES = sorted(FOLDER.glob("[!.]*"))

# Every sample holds these two.
HALL = "######\n#@$ .#\n######"
CAFE = "  ####\n###  #\n#+$  #\n#   *#\n######"


def parse(text):
    return parse_levels(text.replace("BOARD", HALL), "in.txt")


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
def test_every_format_gives_the_same_levels(path):
    entries = read_levels(path)
    assert [entry.level for entry in entries] == [Level.parse(HALL, "Hall"), Level.parse(CAFE, "Café #2")]
    assert [(entry.number, entry.title, entry.message) for entry in entries] == [
        (1, "Hall", ""),
        (2, "Café #2", ""),
    ]


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ("BOARD\n\nBOARD", ["1", "2"]),
        ("; 0\nBOARD\n; 1\nBOARD", ["0", "1"]),
        ("BOARD\n; a\nBOARD\n; b", ["a", "b"]),
        ("; header\n\nBOARD\n\n; 7\n\nBOARD\n\n; 8", ["7", "8"]),
        ("; 7\n\nBOARD\n\n; 8\n\nBOARD\n\n; the end", ["7", "8"]),
        ("; 7\n\nBOARD\n; a remark\n\n; 8\n\nBOARD\n; another", ["7", "8"]),
        ("; 20 rooms\n; by us\n; 7\n'Nickname'\nBOARD", ["7"]),
        ("; a\nBOARD\n\nBOARD\n\n; c\nBOARD", ["a", "2", "c"]),
        ("Title: The set\n\n; a\nBOARD\n\n; b\nBOARD", ["a", "b"]),
        ("Level 3: The trap\nAuthor: us\nBOARD", ["Level 3: The trap"]),
        ("Two lines of prose\nare no title.\n\nBOARD", ["1"]),
        ("#7\nBOARD\n## 8\nBOARD\n-- #9 --\nBOARD", ["#7", "## 8", "-- #9 --"]),
        ("BOARD\n\nDull\n\nBOARD\n\nRudd\n\nBOARD", ["1", "Dull", "Rudd"]),
        ("BOARD\n\nSolution\nRR\n\nBOARD", ["1", "2"]),
        ("#########\n# Rooms #\n#########\n\n; a\nBOARD\n\n##########\n\n; b\nBOARD", ["a", "b"]),
        ("; #####\n; #@$.#\n; #####\n\n; a\n...\nBOARD\n-", ["a"]),
        ("BOARD\nTITLE:  a\x1b[2J\tb ", ["a [2J b"]),
    ],
)
def test_titles(text, titles):
    entries = parse(text)
    assert [entry.title for entry in entries] == titles
    assert [entry.level for entry in entries] == [Level.parse(HALL, title) for title in titles]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("title", ["é", "© Größe", "“ÀÉÎÕÜ” €"])
def test_short_files_keep_their_accents(encoding, title):
    assert parse_levels(f"{title}\n{HALL}".encode(encoding), "in.txt")[0].title == title


def test_solutions_are_decoded_and_saved_games_left_out():
    assert [entry.solutions for entry in read_levels(FOLDER / "solutions.sok")] == [("RR",), ("drrul",)]


@pytest.mark.parametrize(
    ("notes", "solutions"),
    [
        ("Solution: 2r", ("rr",)),
        ("; Solution (moves 2)\n; R\n; R", ("RR",)),
        ("RR", ("RR",)),
        ("R", ()),
        ("savegame\nRR", ()),
        ("Solution\n[]LL\n\nSolution\nL", ("L",)),
    ],
)
def test_ways_to_write_a_solution(notes, solutions):
    assert parse(f"BOARD\n{notes}")[0].solutions == solutions


def test_plain_and_encoded_rows_mix():
    assert parse("6#\n#@$ .#\n######")[0].level.text() == HALL


def test_a_bad_level_leaves_the_others_alone():
    first, bad, last = parse("; a\nBOARD\n\n; b\n######\n#@$$.#\n######\n\n; c\nBOARD")
    assert (bad.number, bad.title, bad.level) == (2, "b", None)
    assert bad.message == "in.txt, line 7: level 2: it has 2 boxes but 1 goal."
    assert (first.level, last.level) == (Level.parse(HALL, "a"), Level.parse(HALL, "c"))


@pytest.mark.parametrize("typo", "xO,'%>é\t2348(")
def test_a_typo_anywhere_names_its_line(typo):
    rows = CAFE.split("\n")
    for index, row in enumerate(rows):
        for column in range(len(row) - (typo == "\t")):
            damaged = [*rows[:index], row[:column] + typo + row[column + 1 :], *rows[index + 1 :]]
            bad, good = parse("\n".join(["; a", *damaged, "", "; b", HALL]))
            assert bad.message.startswith(f"in.txt, line {index + 2}: level 1: "), damaged
            assert good.level == Level.parse(HALL, "b")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("; a\n6#|#@$x.#|6#", "line 2: .* unknown symbol 'x'"),
        ("######\n#@oops here$.#\n######", "line 2: .* unknown symbol 'o'"),
        ("**x*\nBOARD", "line 1: .* unknown symbol 'x'"),
        ("6#|#@$-.#|2(3#", "line 1: .* never closed"),
        ("6#|#@$-.#|999(999(999#))", "line 1: .* limit of 80,000"),
        ("201#|#@$-.#|6#", "line 1: .* limit is 200"),
        ("<SokobanLevels><Level>\n<L>###</L>\n<L>#x#</L></Level></SokobanLevels>", "line 3: .* symbol 'x'"),
        ("<SokobanLevels>\n<Level/></SokobanLevels>", "line 2: .* empty"),
    ],
)
def test_bad_levels_are_placed(text, message):
    [entry] = parse(text)
    assert entry.level is None
    assert re.match(f"in.txt, {message}", entry.message)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no Sokoban board"),
        (b"Room #1\n...\n#######\n", "no Sokoban board"),
        (b"PK\x03\x04\x00\x00\xff", "not a text file"),
        (b"<SokobanLevels/>", "no Sokoban board"),
        (b"<SokobanLevels>\n<Level></L>", "line 2: broken XML .mismatched tag"),
        (b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "line 1: XML entities"),
        (b'<?xml version="1.0" encoding="none"?><a/>', "encoding cannot be read"),
        pytest.param(b"#@|300(200#|)\n\n" * 100, r"line \d+: .* limit for a file of this size", id="boards"),
        pytest.param(b"3#|#@#|3#\nSolution\n9999999l", "line 2: .* limit for a file", id="moves"),
    ],
)
def test_unreadable_files_are_refused(content, message):
    with pytest.raises(InputError, match=f"^in.txt.*{message}"):
        parse_levels(content, "in.txt")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.xsb"):
        read_levels(tmp_path / "absent.xsb")


def test_many_levels():
    entries = parse("".join(f"; room {number}\nBOARD\n\n" for number in range(10_000)))
    assert [entry.level.title for entry in entries] == [f"room {number}" for number in range(10_000)]


def test_the_largest_board():
    [entry] = parse("200#|#@197-#|110(#50($.)50*48-#|)87(#198-#|)200#")
    level = entry.level
    assert (level.height, level.width, len(level.boxes), len(level.floor)) == (200, 200, 11_000, 198 * 198)
    assert parse(level.text())[0].level == level


@settings(max_examples=300)
@given(st.sampled_from(SAMPLES), st.integers(0, 400), st.integers(0, 9), st.text("#@$.*|(9)\n\t<>&;:é\0"))
def test_damage_gives_levels_or_messages_but_no_crash(path, start, length, insert):
    content = path.read_bytes()
    with suppress(InputError):
        for entry in parse_levels(content[:start] + insert.encode() + content[start + length :], "in.txt"):
            assert (entry.level is None) == entry.message.startswith("in.txt, line ")


def test_the_built_in_levels_are_solved_by_their_solutions():
    entries = parse_levels(files("ponder.worlds.sokoban").joinpath("levels.sok").read_bytes(), "levels.sok")
    results = [replay(entry.level, entry.solutions[0]) for entry in entries]
    assert all(result.solved for result in results)
    assert [result.pushes for result in results] == [3, 5, 4, 9, 9, 7, 17, 25, 19, 28]
    assert (entries[0].title, entries[-1].title) == ("First Push", "Moving Day")


def numbered(pattern, last, first=1):
    return [pattern.format(number) for number in range(first, last + 1)]


PUBLIC_TITLES = {
    "formats/bom_Sven_Egevad_20.sok": numbered("SE {}", 1911, 1901),
    "formats/dash_floor_picolevels.txt": numbered("Level {}", 45),
    "formats/jsoko_inactive_boxes.sok": ["Level"],
    "formats/jsoko_title_test.sok": ["Title 1", "Title 2", "Title 3", "#50 (3)"],
    "formats/sourcecode_se_Dimitri-Yorick.txt": numbered("{}", 61),
    "formats/underscore_dash_floor.txt": ["Modified Thinking Rabbit #1"],
    "formats/yasc_with_solutions_ExtremelyEasy.sok": numbered('ExtremelyEasy, "Easy #{:02}"', 10),
    "sets/Microban_155.xsb": numbered("{}", 155),
    "sets/Sasquatch_50.xsb": numbered("{}", 50),
    "sets/XSokoban_90.xsb": numbered("screen.{:02}", 90),
    "sets/boxoban_hard_000.txt": numbered("{}", 999, 0),
    "small/box_starts_on_goal.xsb": ["1"],
    "small/no_boxes.xsb": ["1"],
    "small/player_on_goal.xsb": ["1"],
    "small/ragged_boxes_outside.xsb": ["1"],
    "small/standing_on_goal_is_no_win.xsb": ["1"],
    "small/starts_solved.xsb": ["1"],
    "small/title_like_row.xsb": ["room #1"],
}


@pytest.mark.parametrize("name", PUBLIC_TITLES)
def test_public_titles(data, name):
    assert [entry.level.title for entry in read_levels(data / "sokoban" / name)] == PUBLIC_TITLES[name]


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("latin1_hash_in_title_dh2.sok", 10),
        ("slc_boxes_outside_Perka.slc", 4),
        ("slc_latin1_doctype_ExtremelyEasy.slc", 10),
        ("slc_starts_solved_Escapology.slc", 15),
    ],
)
def test_public_titles_that_the_file_labels(data, name, count):
    path = data / "sokoban" / "formats" / name
    titles = re.findall(r'(?:Title: |<Level Id=")([^"\n]+)', path.read_text("latin-1"))
    assert len(titles) == count
    assert [entry.level.title for entry in read_levels(path)] == titles


def test_public_unequal_counts(data):
    small = data / "sokoban" / "small"
    assert "2 boxes but 1 goal" in read_levels(small / "more_boxes.xsb")[0].message
    assert "1 box but 2 goals" in read_levels(small / "more_goals.xsb")[0].message


def test_public_parser_torture_file(data):
    entries = read_levels(data / "sokoban" / "formats" / "jsoko_rle_solutions_Parsing.sok")
    assert [entry.title[:12] for entry in entries] == [
        *("Level 1", "level 2 (exp", "Title very l", "4", "level 05", "xxx", "Original 1"),
        *("Sasquatch VI", "Maximal size", "Invalid", "Too huge", "Steaming Hot"),
    ]
    assert [entry.number for entry in entries if not entry.level] == [10]
    assert "line 228" in entries[9].message
    assert entries[0].solutions == ("R", "R", "D", "RRRDD")
    results = [replay(entry.level, moves) for entry in entries[6:] for moves in entry.solutions]
    assert [(result.solved, result.moves, result.pushes) for result in results] == [
        (True, 230, 97),
        (True, 96, 25),
        (True, 116, 19),
    ]


def test_public_solutions_match_their_captions(data):
    path = data / "sokoban" / "formats" / "yasc_with_solutions_ExtremelyEasy.sok"
    results = [replay(entry.level, moves) for entry in read_levels(path) for moves in entry.solutions]
    assert all(result.solved for result in results)
    captions = re.findall(r"Solution (\d+/\d+)", path.read_text("latin-1"))
    assert [f"{result.moves}/{result.pushes}" for result in results] == captions


def test_double_spaced_boards():
    text = f"; Hall\n{HALL}\n\n; Café\n{CAFE}\n".replace("\n", "\n\n")
    assert [each.level for each in parse(text)] == [Level.parse(HALL, "Hall"), Level.parse(CAFE, "Café")]


def test_encoded_boards_with_a_line_between_them_stay_apart():
    assert [each.level.text() for each in parse("6#|#@$ .#|6#\n\n6#|#@$ .#|6#")] == [
        Level.parse(HALL).text()
    ] * 2
