"""The zip is unpacked as Gradescope does, and its real `run_autograder` is run."""

import base64
import csv
import hashlib
import io
import json
import math
import os
import signal
import subprocess
import sys
import time
import zipfile
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import psutil
import pytest

import ponder
from ponder.cli.main import run

SEED = 2**127 + 123456789
GAME = """
class Guess:
    def start(self, seed): return (seed % 3, -1)
    def percept(self, state): return 0
    def actions(self, state): return range(3)
    def result(self, state, action): return (state[0], action)
    def is_over(self, state): return state[1] >= 0
    def score(self, state, player): return 10.0 * (state[0] == state[1])
"""
AGENT = "import time\nclass Agent:\n    def act(self, percept):\n        {}\n"
RUBRIC = """fault_score = 0
[[mean]]
thresholds = [[0, 0], [10, 10]]
between = "line"
"""

NUMBER = (int, float)
VISIBILITY = {"hidden", "after_due_date", "after_published", "visible"}
FORMATS = {"text", "html", "simple_format", "md", "ansi"}
SHARED = {
    "score": NUMBER,
    "output": str,
    "output_format": FORMATS,
    "visibility": VISIBILITY,
    "extra_data": dict,
}
TOP = SHARED | {"execution_time": NUMBER, "test_output_format": FORMATS, "test_name_format": FORMATS}
TOP |= {"stdout_visibility": VISIBILITY, "tests": list, "leaderboard": list}
TEST = SHARED | {"max_score": NUMBER, "status": {"passed", "failed"}, "name": str, "name_format": FORMATS}
TEST |= {"number": str, "tags": list}
RANKED = {"name": str, "value": (*NUMBER, str), "order": {"asc", "desc"}}


def checked(text):
    """A results.json, if it follows docs/specs.md of gradescope/autograder_samples and shows only text."""
    results = json.loads(text)
    tests, board = results.get("tests", []), results.get("leaderboard", [])
    for fields, kinds in [
        (results, TOP),
        *((each, TEST) for each in tests),
        *((each, RANKED) for each in board),
    ]:
        for name, value in fields.items():
            assert value in kinds[name] if isinstance(kinds[name], set) else isinstance(value, kinds[name])
            assert not isinstance(value, float) or math.isfinite(value)
            assert not name.endswith("_format") or value == "text"
    assert "score" in results or (tests and all("score" in each for each in tests))
    assert all({"name", "value"} <= set(each) for each in board)
    assert "output_format" in results
    assert str(SEED) not in text
    return results


class Container:
    def __init__(self, folder, body, **options):
        (folder / "guess.py").write_text(GAME)
        (folder / "rubric.toml").write_text(RUBRIC)
        self.world, self.root = f"{folder}/guess.py:Guess", folder / "autograder"
        archive = ponder.gradescope(
            self.world, folder / "a.zip", seed=SEED, rubric=folder / "rubric.toml", **options
        )
        with zipfile.ZipFile(archive) as opened:
            opened.extractall(self.root / "source")
        (self.root / "submission").mkdir()
        self.agent = self.root / "submission/mine.py"
        self.agent.write_text(AGENT.format(body))
        (folder / "venv").symlink_to(sys.prefix)
        self.environment = os.environ | {"PONDER_AUTOGRADER": str(self.root), "PONDER_PREFIX": str(folder)}

    def start(self):
        command = ["bash", self.root / "source/run_autograder"]
        return subprocess.Popen(command, env=self.environment, cwd=self.root)

    def results(self):
        return checked((self.root / "results/results.json").read_text())

    def run(self):
        assert self.start().wait() == 0
        return self.results()


def test_scores_as_compare_does_and_a_students_text_stays_text(tmp_path):
    container = Container(tmp_path, "print('<b>hello</b>' * 10_000); return 1", trials=30)
    (container.root / "submission/helper.py").write_text("")
    results = container.run()
    container.agent.write_text(AGENT.format("return 1"))
    (expected,) = ponder.compare(container.world, [str(container.agent)], trials=30, seed=SEED).records
    assert results["leaderboard"][0]["value"] == pytest.approx(expected["mean"], abs=0.01)
    assert results["score"] == pytest.approx(expected["mean"], abs=0.01)
    assert "<b>hello</b>" in results["output"]
    assert len(results["output"]) < 30_000
    assert all((container.root / each).stat().st_mode & 0o77 == 0 for each in ("source", "results"))


def test_a_kill_leaves_a_partial_result(tmp_path):
    container = Container(tmp_path, "time.sleep(0.02); return 1", trials=5000)
    script = container.start()
    while script.poll() is None:
        with suppress(FileNotFoundError):
            if "ended early" in container.results()["output"]:
                break
        time.sleep(0.05)
    (limiter,) = psutil.Process(script.pid).children()
    limiter.children()[0].send_signal(signal.SIGKILL)
    script.wait()
    results = container.results()
    assert "ended early" in results["output"]
    assert results["score"] < 1


def test_stops_by_itself_at_its_deadline(tmp_path):
    container = Container(tmp_path, "time.sleep(0.02); return 1", trials=5000)
    orders = container.root / "source/autograder.json"
    orders.write_text(json.dumps(json.loads(orders.read_text()) | {"seconds": 0}))
    assert "ran out of time" in container.run()["output"]


def test_there_is_a_result_though_python_never_starts(tmp_path):
    container = Container(tmp_path, "return 1")
    (tmp_path / "venv").unlink()
    assert container.run()["score"] == 0


def test_layout(tmp_path):
    (caves := tmp_path / "caves").mkdir()
    (caves / "one.txt").write_text("4 4\n2 2\n3 3\n0\n")
    assert run(["gradescope", "wumpus", "--map", str(caves), "--out", str(tmp_path / "a.zip")]) == 0
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        for name in "setup.sh", "run_autograder":
            assert archive.getinfo(name).external_attr >> 16 & 0o111 == 0o111
            assert archive.read(name).startswith(b"#!")
            assert b"\r" not in archive.read(name)
            subprocess.run(["bash", "-n"], input=archive.read(name), check=True)
        assert archive.read("maps/one.txt") == (caves / "one.txt").read_bytes()
        assert str(tmp_path).encode() not in archive.read("autograder.json")
        assert f"llvmlite=={version('llvmlite')}\n".encode() in archive.read("constraints.txt")
        wheel = zipfile.ZipFile(io.BytesIO(archive.read(f"ponder-{version('ponder')}-py3-none-any.whl")))
    rows = list(csv.reader(wheel.read(f"ponder-{version('ponder')}.dist-info/RECORD").decode().splitlines()))
    assert [row[0] for row in rows] == wheel.namelist()
    for name, digest, _ in rows[:-1]:
        assert base64.urlsafe_b64decode(digest[7:] + "=") == hashlib.sha256(wheel.read(name)).digest()
    assert "ponder/view/report.css" in wheel.namelist()
    assert not any(name.endswith(".pyc") for name in wheel.namelist())


def test_a_zip_keeps_its_secret_seed_and_no_other_file_is_replaced(tmp_path):
    def seed_of(name):
        with zipfile.ZipFile(ponder.gradescope("wumpus", tmp_path / name)) as archive:
            return int(json.loads(archive.read("autograder.json"))["options"]["seed"])

    assert seed_of("a.zip") == seed_of("a.zip") != seed_of("b.zip") > 2**90
    Path(tmp_path / "thesis.zip").write_text("mine")
    with pytest.raises(ponder.InputError, match="no autograder"):
        seed_of("thesis.zip")
    assert (tmp_path / "thesis.zip").read_text() == "mine"
