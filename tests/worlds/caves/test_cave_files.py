import contextlib
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ponder import InputError
from ponder.worlds.caves import Wampa, Wumpus, cave_files, scenario_files
from ponder.worlds.caves.cave import build, contents
from ponder.worlds.caves.scenarios import SCENARIOS

CONTENTS = ((4, 5), (0, 2), (1, 2), ((2, 0), (3, 4)))
CAVE = "4 5\n0 2\n1 2\n2\n2 0\n3 4\n"
SCENARIO = '{"grid": [4, 5],\n"wampa": [0, 2],\n"pits": [[2, 0], [3, 4]],\n"luke": [1, 2]}\n'


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")

    def save(name, text, encoding="utf-8"):
        (folder / name).write_bytes(text.encode(encoding))
        return str(folder / name)

    return save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        CAVE,
        f"```text\n{CAVE}```",
        CAVE.replace("\n", "\r\n").replace(" ", "\t").strip(),
        CAVE.replace("\n", "\r"),
        CAVE.replace(" ", ",").replace("\n", ",,\n,,,\n"),
        "sep=;\n" + CAVE.replace(" ", ";"),
        "Höhle 12, 4x5\n=====\n\n" + CAVE,
        '# 7 7\n4x5\n(0, 2)  # wumpus\n"1","2" // gold\n2\n  2 0\n3 4\n# the end',
        "4 5\n0 2\n1 2\n5\n2 0\n4 3\n3 4\n-1 2\n2 0\n",
    ],
)
def test_caves_as_people_save_them(saved, text, encoding):
    [(name, cave)] = cave_files.read(saved("my cave.txt", text, encoding))
    assert (name, contents(cave)) == ("my cave", CONTENTS)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", ": no cave here"),
        ("Notes on the caves\n", ": no cave here"),
        ("4 5\n0 2\n", ":2: the file ends here, without the gold"),
        (CAVE[:-4], ":5: the file ends here, without pit 2 of 2"),
        (CAVE[:-2], ":6: expected two whole numbers for pit 2 of 2"),
        (CAVE.replace("4 5", "4 S"), ":2: .* Line 1, '4 S', was read as a title"),
        (CAVE + "1 1\n", ":7: extra data"),
        (CAVE.replace("0 2", "4 2"), r":2: the wumpus at \(4,2\) is outside the 4x5"),
        (CAVE.replace("1 2", "1 -2"), ":3: the gold .* outside"),
        (CAVE.replace("0 2", "0 0"), ":2: the wumpus is on the start"),
        (CAVE.replace("3 4", "0 0"), ":6: pit 2 of 2 is on the start"),
        (CAVE.replace("1 2", "1.5 2"), ":3: expected two whole numbers for the gold .* '1.5 2'"),
        (CAVE.replace("4 5", "65 5"), ":1: a cave has 1 to 64 rooms a side"),
        (CAVE.replace("4 5", "9" * 5000 + " 5"), ":1: expected two whole numbers"),
        (CAVE.replace("\n2\n", "\n1000000000\n"), ":4: the number of pits must be 0 to 4096"),
        (SCENARIO, ": this is a scenario of the world `wampa`"),
    ],
    ids=lambda text: text[:30],
)
def test_bad_caves(saved, text, message):
    with pytest.raises(InputError, match=r"bad\.txt" + message):
        cave_files.read(saved("bad.txt", text))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        SCENARIO,
        f"```json\n{SCENARIO}```",
        SCENARIO.replace("\n", "\r\n\r\n").replace(" ", "\t"),
        SCENARIO.upper(),
        "Höhle 12\n# drawn by [me]\n" + SCENARIO.replace(",\n", ", // a remark\n"),
        SCENARIO.replace("{", '{"name": "a//b", '),
        "S9 = " + SCENARIO.replace('"', "'").replace("[", "(").replace("]", ")").replace("}", ",}"),
    ],
)
def test_scenarios_as_people_save_them(saved, text, encoding):
    [(name, cave)] = scenario_files.read(saved("mine.json", text, encoding))
    assert (name, contents(cave)) == ("mine", CONTENTS)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no scenario here"),
        (SCENARIO[:-3], "4: the file ends before"),
        (SCENARIO.replace('"pits"', "\u201cpits\u201d"), "a curly quote at column"),
        (SCENARIO * 2, "5: extra data"),
        (f"[{SCENARIO}]", "a scenario is a dictionary"),
        (SCENARIO.replace("[0, 2]", "[0, 5]"), r'"wampa": the Wampa at \(0,5\) is outside'),
        (SCENARIO.replace("[3, 4]", "[4, 3]"), '"pits": pit 2 .* outside'),
        (SCENARIO.replace("[2, 0]", "[0, 0]"), "pit 1 is on the start"),
        (SCENARIO.replace("[2, 0]", "[0, 2]"), r"pit 1 shares \(0,2\) with the Wampa"),
        (SCENARIO.replace("[0, 2]", "[1, 2]"), "the Wampa shares .* with Luke"),
        (SCENARIO.replace("[1, 2]", "[true, 2]"), '"luke".* two whole numbers'),
        (SCENARIO.replace("[4, 5]", "[4.0, 5]"), '"grid".* two whole numbers'),
        (SCENARIO.replace("[4, 5]", "[4, 1000000000]"), "1 to 64 rooms a side"),
        (SCENARIO.replace("5", "5" * 5000), "far too large"),
        (SCENARIO.replace("[[2, 0], [3, 4]]", "2"), '"pits" must be a list'),
        (SCENARIO.replace("{", '{"luke": [3, 3], '), '"luke" is given twice'),
        (SCENARIO.replace("{", '{"Luke": [3, 3], '), '"luke" is given twice'),
        (SCENARIO.replace("pits", "pit"), "Did you mean 'pits'"),
        (SCENARIO.replace('"wampa": [0, 2],', ""), '"wampa" is missing'),
        ('{"grid": ' + "[" * 200_000, "nested too deeply"),
        (CAVE, "this is a cave of the world `wumpus`"),
    ],
    ids=lambda text: text[:30],
)
def test_bad_scenarios(saved, text, message):
    with pytest.raises(InputError, match=r"bad\.json:.*" + message):
        scenario_files.read(saved("bad.json", text))


def test_a_python_file_is_read_and_not_run(saved):
    text = f"raise SystemExit\nA = {SCENARIO}B: dict = dict(grid=(2, 1), wampa=None, pits=[], luke=(1, 0))\n"
    file = saved("scenarios.py", text + "ALL = {'A': A}\n")
    found = {name: contents(cave) for name, cave in scenario_files.read(file)}
    assert found == {"A": CONTENTS, "B": ((2, 1), None, (1, 0), ())}
    assert [name for name, _ in scenario_files.read(file + ":B")] == ["B"]
    with pytest.raises(InputError, match=r"no scenario 'C'.* A, B"):
        scenario_files.read(file + ":C")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A = " + SCENARIO[:-3], "not valid Python"),
        ("A = " + SCENARIO.replace("[1, 2]", "somewhere()"), '1: A: "luke" must be written out'),
        (f"A = {SCENARIO}B = {{**A, 'luke': [1, 1]}}", "5: B: each key must be written out"),
        (f"A = {SCENARIO}A['pits'].append([1, 1])", "5: this line changes A"),
        ("A = " + "-" * 100_000 + "1", "nested too deeply|not valid Python"),
        ("x = 1", "no scenario here"),
    ],
    ids=lambda text: text[:30],
)
def test_bad_python_files(saved, text, message):
    with pytest.raises(InputError, match=rf"bad\.py:.*({message})"):
        scenario_files.read(saved("bad.py", text))


@given(st.integers(0, 2**32))
def test_what_is_written_reads_back(saved, seed):
    for files, cave in (cave_files, Wumpus().draw(seed)), (scenario_files, Wampa().draw(seed)):
        assert np.array_equal(files.read(saved("again", files.write(cave)))[0].content, cave)


def test_a_cave_that_a_format_cannot_hold_is_not_written():
    with pytest.raises(InputError, match="no wumpus"):
        cave_files.write(build((2, 2), None, (1, 1)))
    with pytest.raises(InputError, match="one feature"):
        scenario_files.write(build((2, 2), (1, 1), (1, 1)))


@given(st.integers(0, 80), st.integers(0, 5), st.text("0129-.,[]{}()\"'\\\n #*xe=", max_size=4))
def test_damage_gives_a_cave_or_a_message(saved, at, dropped, added):
    for files, name, text in (
        (cave_files, "c.txt", CAVE),
        (scenario_files, "s.json", SCENARIO),
        (scenario_files, "s.py", "S = " + SCENARIO),
    ):
        cut = at % len(text)
        with contextlib.suppress(InputError):
            files.read(saved(name, text[:cut] + added + text[cut + dropped :]))


def test_the_courses_files(data):
    for file in (data / "wumpus" / "caves").iterdir():
        width, height, *numbers = map(int, file.read_text().split())
        pits = {(x, y) for x, y in zip(numbers[5::2], numbers[6::2], strict=True) if x < width and y < height}
        found = contents(cave_files.read(str(file))[0].content)
        assert (*found.size, *found.wumpus, *found.gold) == (width, height, *numbers[:4])
        assert set(found.pits) == pits
    for file in (data / "wampa").iterdir():
        expected = json.loads(file.read_text())
        expected["pits"].sort()
        assert scenario_files.cave_to_scenario(scenario_files.read(str(file))[0].content) == expected
    assert SCENARIOS["S1"] == json.loads((data / "wampa" / "S1.json").read_text())


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_scenario_from_a_word_processor(saved, encoding):
    text = SCENARIO.replace('":', "\u201d:").replace('"', "\u201c")
    assert contents(scenario_files.read(saved("mine.json", text, encoding))[0][1]) == CONTENTS
