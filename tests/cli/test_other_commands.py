import subprocess
import sys
from pathlib import Path

import pytest

TWO_LEVELS = "Near\n#####\n#@$.#\n#####\nSolution\nR\n\nFar\n#######\n#@ $ .#\n#######\nSolution\nrR\n"


@pytest.fixture
def levels(tmp_path):
    (tmp_path / "two.sok").write_text(TWO_LEVELS)
    return tmp_path / "two.sok"


def test_checking_a_solution(ponder_, levels, tmp_path):
    (tmp_path / "far.sol").write_text("3r\r\n")
    for solution in "rRR", tmp_path / "far.sol", "-":
        ran = ponder_("check", "sokoban", levels, solution, "--level", 2, "--json", stdin="rrr")
        assert (ran.status, ran.records) == (
            0,
            [{"name": "Far", "status": "solved", "moves": "rRR", "pushes": 2}],
        )
    assert ponder_("check", "sokoban", levels, "u", "--level", 2).status == 1
    assert "--level" in ponder_("check", "sokoban", levels, "R").errors
    assert ponder_("check", "npuzzle", "1 2/_ 3", "R").status == 0
    assert ponder_("check", "npuzzle", "1 2/_ 3", "U").status == 1


def test_checking_the_solutions_in_a_file(ponder_, levels):
    ran = ponder_("check", "sokoban", levels, "--json")
    assert (ran.status, [each["status"] for each in ran.records]) == (1, ["solved", "invalid"])


def test_checking_a_game(ponder_, tmp_path):
    small = "examples/pancakes.py:Pancakes", "--set", "stack=3,1,2"
    assert "0 faults in all 6 states" in ponder_("check", *small, "--heuristic", "gaps").output
    (tmp_path / "bold.py").write_text("def bold(game, stack):\n    return 2 * (stack[0] != 1)\n")
    ran = ponder_("check", *small, "--heuristic", f"{tmp_path / 'bold.py'}:bold")
    assert ran.status == 1
    assert "The heuristic gives 2, but a goal can be reached for 1" in ran.output


@pytest.mark.parametrize("form", [["sokoban", "{file}", "--out", "{folder}"], ["{file}", "{folder}"]])
def test_split(ponder_, levels, tmp_path, form):
    ran = ponder_("split", *(each.format(file=levels, folder=tmp_path / "out") for each in form))
    written = sorted((tmp_path / "out").iterdir())
    assert ran.status == 0
    assert [ponder_("solve", "sokoban", path, "--json").records[0]["name"] for path in written] == [
        "Near",
        "Far",
    ]


def test_list(ponder_):
    worlds = {each["name"]: each for each in ponder_("list", "--json").records}
    assert worlds["npuzzle"]["settings"]["goal"] == "blank-last"
    assert "idastar" in worlds["sokoban"]["agents"]
    assert "wanted" in ponder_("list", "examples/jugs.py").output


def test_demo(ponder_, monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    ran = ponder_("demo")
    assert ran.status == 0
    assert "31 moves, optimal" in ran.output
    assert "Solved 10 of 10" in ran.output
    assert "It ends as rescued" in ran.output
    assert "bot4" in Path(ran.output.split("The report is ")[1].splitlines()[0]).read_text(encoding="utf-8")


def test_help_loads_neither_numba_nor_numpy():
    code = "import sys; from ponder.cli.main import run; run(['--help'])"
    code += "; assert not {'numba', 'numpy'} & set(sys.modules)"
    assert (
        "solve"
        in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    )
