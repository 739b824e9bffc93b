import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import psutil
import pytest

import ponder
from ponder.native.origins import PACKAGE

EXAMPLES, STUDENTS = (
    Path(__file__).parents[2] / "examples",
    Path(__file__).parents[1] / "worlds/caves/students",
)
DICE = """
import random

class Dice:
    def __init__(self, rng):
        self.rng = rng

    def act(self, percept):
        import numpy
        total = random.randrange(4) + numpy.random.randint(4) + self.rng.randrange(4)
        return ["left", "forward", "climb", "grab"][total % 4]
"""
REMEMBERING = """
SEEN = []

class Remembering:
    def act(self, percept):
        if percept.stench:
            SEEN.append(1)
        return "climb" if len(SEEN) > 2 or not percept.stench else "left"
"""
ANY_MOVE = """
class Any:
    def __init__(self, game, rng):
        self.game, self.rng = game, rng

    def act(self, state):
        return self.rng.choice(list(self.game.actions(state)))
"""
TOWARDS = """
class Towards:
    def act(self, percept):
        (row, column), (to_row, to_column) = percept.bot, percept.button
        if row != to_row and percept.open[row + (1 if to_row > row else -1), column]:
            return "down" if to_row > row else "up"
        return "right" if to_column > column else "left"
"""
CASES = {
    "MyAI": ("wumpus", STUDENTS / "wumpus" / "MyAI.py", {}),
    "course agent": ("wampa", STUDENTS / "wampa" / "agent.py", {"settings": {"size": "3x3"}}),
    "three generators": ("wumpus", DICE, {}),
    "globals": ("wumpus", REMEMBERING, {}),
    "ship": ("ship", TOWARDS, {"settings": {"size": 8}}),
    "planes": ("tensor-wumpus", "class A:\n def act(self, percept): return percept.gold.argmax() % 4", {}),
    "puzzle": ("npuzzle", ANY_MOVE, {"settings": {"size": "2x2"}, "steps": 20}),
    "a user's game for two": (str(EXAMPLES / "pig.py"), ANY_MOVE, {}),
    "a user's hidden game": (str(EXAMPLES / "doors.py"), EXAMPLES / "listener.py", {}),
}


@pytest.mark.parametrize("case", CASES)
def test_an_honest_agent_scores_as_in_compare(case, tmp_path, sandbox):
    world, agent, options = CASES[case]
    file = tmp_path / (agent.name if isinstance(agent, Path) else "mine.py")
    file.write_text(agent.read_text() if isinstance(agent, Path) else agent)
    rivals = ["random"] * ("two" in case)
    compared = ponder.compare(world, [file, *rivals], trials=40, seed=9, threads=1, **options)
    grades, columns = ponder.grade(world, file, trials=40, seed=9, **options), compared.columns()
    assert not grades.marks[0].incidents
    assert grades.marks[0].scores == columns["score"][columns["agent"] == str(file)].tolist()
    assert len(set(grades.marks[0].scores)) > 1
    for key in "mean", "sd", "ci", "outcomes":
        assert grades.records[0][key] == compared.records[0][key]


def test_wampas_world_gives_nothing_away(tmp_path, sandbox):
    source = (STUDENTS / "wampa" / "agent.py").read_text()
    source += """
class Agent(Agent):
    def choose_next_action(self):
        import gc
        found = [each for each in gc.get_objects() if type(each).__name__ in ("Wampa", "State")]
        print(sorted(vars(self.world)), found)
        return self.world.pits
"""
    (tmp_path / "agent.py").write_text(source)
    (marks,) = ponder.grade("wampa", tmp_path / "agent.py", trials=1).marks
    assert marks.output.endswith("['agent', 'is_playing', 'percept', 'room'] []\n")
    assert "hidden from agents" in marks.incidents[0].message


def test_grading_resumes_after_a_kill_which_leaves_no_process(tmp_path, ponder_, sandbox):
    (folder := tmp_path / "class").mkdir()
    shutil.copy(EXAMPLES / "dasher.py", folder / "a.py")
    (folder / "b.py").write_text("class A:\n def act(self, percept):\n  while True: pass")
    line = [
        "grade",
        "wumpus",
        folder,
        "--trials=20",
        "--move-seconds=60",
        "--out",
        out := tmp_path / "out",
        "--json",
    ]
    with psutil.Popen(
        [sys.executable, "-m", "ponder", *line, "--threads=2"], stderr=subprocess.DEVNULL
    ) as grading:
        while not list(out.glob("marks/*.json")):
            assert grading.poll() is None
            time.sleep(0.05)
        time.sleep(1)
        family = grading.children(recursive=True)
        assert any("guest" in " ".join(each.cmdline()) for each in family)
        grading.kill()
    deadline = time.monotonic() + 20
    while any(each.is_running() and each.status() != "zombie" for each in family):
        assert time.monotonic() < deadline
        time.sleep(0.05)

    (first,) = out.glob("marks/*.json")
    saved, seed = first.stat().st_mtime_ns, json.loads((out / "assignment.json").read_text())["seed"]
    shutil.copy(folder / "a.py", folder / "b.py")
    a, b = ponder_(*line).records
    assert (first.stat().st_mtime_ns, a["mean"]) == (saved, b["mean"])
    assert [each.name for each in out.rglob("*") if each.is_file() and seed in each.read_text()] == [
        "assignment.json"
    ]
    assert "differs in: trials" in ponder_(*line[:3], *line[4:], "--trials=21").errors


@pytest.mark.parametrize("threads", [1, 2])
def test_a_grading_that_is_told_to_end_leaves_no_files(tmp_path, sandbox, threads):
    (folder := tmp_path / "class").mkdir()
    for name in "ab":
        (folder / f"{name}.py").write_text("class A:\n def act(self, percept):\n  while True: pass")
    line = [sys.executable, "-m", "ponder", "grade", "wumpus", folder, "--move-seconds=60"]
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch).chmod(0o755)
        with subprocess.Popen(
            [*line, f"--threads={threads}"], env=os.environ | {"TMPDIR": scratch}
        ) as grading:
            while not any("a.py" in names or "b.py" in names for _, _, names in os.walk(scratch)):
                assert grading.poll() is None
                time.sleep(0.05)
            grading.terminate()
        assert not list(Path(scratch).glob("ponder-*"))


def test_a_stored_grading_of_format_1_resumes(tmp_path, sandbox):
    stored = Path(__file__).parent / "stored" / "format-1"
    shutil.copytree(stored / "results", tmp_path / "out")
    (marks,) = ponder.grade("wumpus", stored / "class", trials=5, out=tmp_path / "out").marks
    assert marks.seconds == json.loads(next(stored.glob("results/marks/*")).read_text())["seconds"]


def test_a_strangers_folder_is_left_alone(tmp_path):
    (tmp_path / "thesis.tex").write_text("")
    with pytest.raises(ponder.InputError, match="holds something else"):
        ponder.grade("wumpus", EXAMPLES / "dasher.py", out=tmp_path, trust=True)
    assert [each.name for each in tmp_path.iterdir()] == ["thesis.tex"]


def test_regrading_one_student_keeps_the_others(tmp_path, sandbox):
    (folder := tmp_path / "class").mkdir()
    (folder / "a.py").write_text("class A:\n def act(self, percept): return 'climb'")
    (folder / "b.py").write_text("class A:\n def act(self, percept): return 'fly'")
    ponder.grade("wumpus", folder, trials=2, out=tmp_path / "out", threads=1)
    (folder / "b.py").write_text((folder / "a.py").read_text())
    grades = ponder.grade("wumpus", folder / "b.py", trials=2, out=tmp_path / "out")
    assert {each["submission"]: each["mean"] for each in grades.records} == {"a.py": -1, "b.py": -1}
    assert len(list(tmp_path.glob("out/students/*.html"))) == 2
    assert [each.rpartition(": ")[2] for each in grades.notes] == ["a.py."]


CLIMBER = "class A:\n def act(self, percept): return 'climb'"


def test_damaged_marks_and_an_edited_gradebook_are_never_lost_silently(tmp_path):
    stored, out = Path(__file__).parent / "stored" / "format-1", tmp_path / "out"
    shutil.copytree(stored / "results", out)
    grade = partial(ponder.grade, "wumpus", trials=5, out=out, trust=True)
    (file,), before = out.glob("marks/*"), grade(stored / "class").marks[0].scores
    file.write_text(file.read_text().replace('"scores": [', '"scores": [5, '))
    (tmp_path / "b.py").write_text(CLIMBER)
    with pytest.raises(ponder.InputError, match=r"damaged.*not among these"):
        grade(tmp_path / "b.py")
    (out / "gradebook.csv").write_text("a.py,full marks")
    assert grade(stored / "class").marks[0].scores == before
    grade(tmp_path / "b.py")
    assert [each.read_text() for each in out.glob("*.bak")] == ["a.py,full marks"]


def test_a_full_disk_costs_no_student_a_mark(tmp_path, monkeypatch):
    (tmp_path / "a.py").write_text(CLIMBER)
    usual = Path.open
    monkeypatch.setattr(
        Path,
        "open",
        lambda path, mode="r", *a, **k: (
            usual(Path("/dev/full"), "wb") if mode == "xb" else usual(path, mode, *a, **k)
        ),
    )
    with pytest.raises(ponder.InputError, match=r"No space left on device\. a\.py was not graded"):
        ponder.grade("wumpus", tmp_path / "a.py", trials=1, out=tmp_path / "out", trust=True)
    assert not list(tmp_path.glob("out/marks/*"))


def test_a_changed_helper_of_the_world_is_noticed(tmp_path):
    (tmp_path / "a.py").write_text("")
    (tmp_path / "payoffs.py").write_text("")
    (world := tmp_path / "doors.py").write_text(f"{(EXAMPLES / 'doors.py').read_text()}\nlambda: 'payoffs'")
    grade = partial(ponder.grade, str(world), tmp_path / "a.py", trials=1, out=tmp_path / "out", trust=True)
    grade()
    (tmp_path / "payoffs.py").write_text("TIGER = -1")
    with pytest.raises(ponder.InputError, match="differs in: world's code"):
        grade()


def test_ponders_games_can_be_imported_and_its_agents_cannot(tmp_path):
    withheld = {"ponder.agents.mcts", "ponder.arena.running", "ponder.worlds.caves.course.model_checking"}
    adapters = "dialects", "pilot"  # of a student's own agent
    players = re.compile(r"^    def (?:act|choose)\(self|^def make_player", re.MULTILINE)
    withheld |= {
        ".".join(each.relative_to(PACKAGE.parent).with_suffix("").parts)
        for each in PACKAGE.glob("worlds/**/*.py")
        if players.search(each.read_text()) and each.stem not in adapters
    }
    assert len(withheld) > 10
    (tmp_path / "a.py").write_text(f"""
import importlib
from ponder import CHANCE, bits
from ponder.worlds import ConnectFour

for name in {sorted(withheld)}:
    try:
        print(importlib.import_module(name))
    except ImportError:
        pass
from ponder import Minimax
""")
    (marks,) = ponder.grade("wumpus", tmp_path / "a.py", trials=1, trust=True).marks
    assert (marks.output, "Minimax" in marks.incidents[0].trace) == ("", True)
    assert "cannot import Ponder's own agents" in marks.incidents[0].message


def test_maps_are_drawn_from_a_seed_that_cannot_be_guessed(tmp_path):
    (path,) = ponder.generate("wumpus", tmp_path)
    assert int(path.stem.split("-")[1]) > 2**64


def test_a_limit_that_no_system_can_set_is_refused():
    with pytest.raises(ponder.InputError, match="megabytes must be"):
        ponder.grade("wumpus", EXAMPLES / "dasher.py", megabytes=10**30)
