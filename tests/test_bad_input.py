"""What holds for every reader: files as people save them, damaged files, and input past a limit."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ponder
from ponder import InputError
from ponder.arena.judging import judge
from ponder.arena.sessions import sessions
from ponder.arena.sweeps import points_of, values_of
from ponder.core import workers
from ponder.core.limits import Limits
from ponder.core.settings import parse_options, resolve
from ponder.grading.rubric import read_rubric
from ponder.worlds.catalog import BUILT_IN, find_world
from ponder.worlds.connect4.files import read_positions
from ponder.worlds.npuzzle.files import read_boards
from ponder.worlds.ship import files as ships
from ponder.worlds.sokoban.files import parse_levels, read_levels

LEVEL = "#####\n#@$.#\n#####\n"
SHIP = "F...#\n.#...\n.#@#B\n"


def maps_of(world):
    maps = find_world(world).episodes.maps
    return lambda path: [maps.write(each.content) for each in maps.read(str(path))]


def positions(path):
    return [each.message or each.name for each in read_positions(str(path))]


READERS = {
    "npuzzle": (lambda path: [each.board for each in read_boards(path)], "1 2\n3 0\n\n0 1\n2 3\n"),
    "sokoban": (read_levels, f"A b\n{LEVEL}\nSolution\nR\n"),
    "connect4": (positions, "4453 -2\n4433 18\n"),
    "ship": (maps_of("ship"), SHIP),
    "tensor-wumpus": (maps_of("tensor-wumpus"), "@ . P\n. # .\n. W G\n"),
    "wumpus": (maps_of("wumpus"), "4 4\n0 2\n1 2\n1\n2 0\n"),
    "wampa": (maps_of("wampa"), '{"grid": [4, 4], "wampa": [0, 2],\n"pits": [[2, 0]], "luke": [1, 2]}\n'),
    "rubric": (read_rubric, "fault_score = -5\n[mean]\nthresholds = [[0, 5], [1, 10]]\n"),
}
PIECES = [*"019 \n\t,;:|\"'#@$.-()[]{}=xé²", "9" * 5000, "9" * 400 + "+1j", "1e999", "nan", "[" * 2000]
DAMAGE = st.lists(st.sampled_from(PIECES), max_size=3).map("".join)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "in.txt"

    def save(text, encoding="utf-8"):
        path.write_bytes(text.encode(encoding))
        return path

    return save


@pytest.mark.parametrize("kind", READERS)
def test_what_cannot_be_seen_changes_nothing(saved, kind):
    read, text = READERS[kind]
    expected = read(saved(text))
    for end in "\r\n", "\r", "\r\r\n", "\u2028", "\u200b\n", "\n\ufeff", "  \n":
        assert read(saved(text.replace("\n", end))) == expected, repr(end)
    for encoding in "utf-8-sig", "utf-16", "cp1252":
        assert read(saved(text.replace(" ", "\xa0") + "\x1a", encoding)) == expected, encoding


@pytest.mark.parametrize("kind", ["npuzzle", "connect4", "ship", "tensor-wumpus", "wumpus"])
def test_titles_and_remarks_are_passed_over(saved, kind):
    read, text = READERS[kind]
    framed = f"## Map\nHomework 2\n=====\n```text\n{text}```\nMade by hand, see page 98.\n"
    assert read(saved(framed)) == read(saved(text))


@pytest.mark.parametrize("kind", READERS)
@given(at=st.integers(0, 70), dropped=st.integers(0, 3), added=DAMAGE)
def test_a_damaged_file_is_read_or_named(saved, kind, at, dropped, added):
    read, text = READERS[kind]
    at %= len(text)
    path = saved(text[:at] + added + text[at + dropped :])
    try:
        outcome = read(path)
    except InputError as error:
        outcome = str(error).startswith(str(path))
    assert outcome


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("4453,-2,a sharp opening", "4453"),
        ("4453 (\N{MINUS SIGN}2)", "4453"),
        ("Game A: 44", "put the moves first"),
        ("opening,4453", "put the moves first"),
        ("4453 and 4433", "put the moves first"),
        ("3 positions", "put the moves first"),
        ("1,44", "at most a score"),
        ("3.27516E+13,-3", "a spreadsheet has rounded"),
        ("225257625346224000000", "a spreadsheet has rounded"),
    ],
)
def test_no_connect_four_line_is_lost_or_guessed_at(saved, line, expected):
    first, second = positions(saved(f"{line}\n4433\n"))
    assert first == expected if expected.isdigit() else "line 1: " in first and expected in first
    assert second == "4433"


def test_no_row_of_a_map_passes_for_a_title():
    wide = "......\nF@B..#\n"
    assert ships.write(ships.parse(wide.replace("...", "…"), "in.txt")) == wide
    assert ships.write(ships.parse(str(SHIP.split()).replace(" ", "\n"), "in.txt")) == SHIP
    with pytest.raises(InputError, match="line 1, cell 1: '_' is not one of"):
        ships.parse("__#__\n" + SHIP, "in.txt")


def test_a_solution_may_come_with_a_byte_order_mark(saved):
    [(_, verdict)] = judge("sokoban", saved(LEVEL), "\ufeffR\r\n")
    assert verdict.solved


def test_python_in_utf_16_is_named(tmp_path):
    (tmp_path / "game.py").write_text("class Game: ...", "utf-16")
    with pytest.raises(InputError, match=r"game.py: Python cannot read this. Save it .* UTF-8"):
        find_world(tmp_path / "game.py")


def test_play_names_the_levels_that_it_leaves_out(saved):
    skipped = []
    games = sessions("sokoban", str(saved(LEVEL.replace("@", " ") + "\n" + LEVEL)), skipped=skipped)
    assert [title for title, _ in games] == ["2"]
    assert ["line 1: level 1: there is no player" in each for each in skipped] == [True]


@pytest.mark.parametrize(
    "head",
    ['<!DOCTYPE a [<!ATTLIST Level Id CDATA "{}">]><a>', '<?xml version="1.0"?><a xmlns="{}">'],
)
def test_xml_cannot_multiply_its_text(head):
    with pytest.raises(InputError, match="line 1: the file expands to more than"):
        parse_levels(head.format("x" * 10_000) + "<Level/>" * 1000 + "</a>", "in.slc")


def test_xml_has_as_many_elements_as_text_has_lines(monkeypatch):
    monkeypatch.setattr("ponder.worlds.sokoban.slc.MOST_LINES", 3)
    assert len(parse_levels("<SokobanLevels><Level/><Level/></SokobanLevels>", "in.slc")) == 2
    with pytest.raises(InputError, match="limit of 3 XML elements"):
        parse_levels("<SokobanLevels><Level/><Level/><Level/></SokobanLevels>", "in.slc")


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda saved: read_boards(saved("\n" + "12 " * 40_000)), "line 2: .* limit of 100,000 characters"),
        (lambda saved: read_rubric(saved("a." * 10_000 + "a = 1")), "limit of 20,000 characters"),
        (lambda saved: read_rubric(saved("format = " + "9" * 5000)), "in.txt: not valid TOML"),
        (lambda saved: values_of("q", range(10**15)), "from 1 to 10,000 values"),
        (lambda saved: values_of("q", "1:9999," * 20_000), "from 1 to 10,000 values"),
        (lambda saved: values_of("reward", "10,000"), "Write a number without them"),
        (lambda saved: parse_options("depth=2,depth=3"), "depth is given twice"),
        (lambda saved: sessions("npuzzle", settings={"scramble": 10**12}), "from 0 to 100,000"),
        (lambda saved: sessions("sokoban", settings={"optimal": "push"}), "Did you mean 'pushes'"),
        (lambda saved: ponder.Minimax(depth=10**30), "up to 1,000,000,000,000"),
        (lambda saved: ponder.AStar(weight=1e308), "from 0 to 1,000,000,000,000"),
    ],
)
def test_refusals(saved, attempt, cause):
    with pytest.raises(InputError, match=cause):
        attempt(saved)


def test_a_bound_may_be_as_large_as_one_likes():
    assert Limits(nodes=10**400).reached(1.0, 10**18) == ""
    assert workers.cores(10**6) == 8 * workers.cores(None)


@pytest.mark.parametrize("world", [each for each in BUILT_IN if each != "2048"])
@given(data=st.data(), text=DAMAGE)
def test_any_text_for_a_setting_gives_a_value_or_names_the_setting(world, data, text):
    setting = data.draw(st.sampled_from(find_world(world).settings))
    try:
        outcome = [resolve([setting], each, world) for each in points_of([setting], {setting.name: text})]
    except InputError as error:
        outcome = setting.name in str(error)
    assert outcome
