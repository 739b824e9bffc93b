"""With a real scheduler and real workers, which cannot see the files of the experiment."""

import json
import os
import subprocess
import sys
import threading
import time
from contextlib import ExitStack

import pytest

import ponder
from ponder.arena import cluster
from ponder.view import report

distributed = pytest.importorskip("distributed")
LOCAL = ["--host", "127.0.0.1", "--no-dashboard"]
AGENT = """
import random, time
from pathlib import Path
import helper

class Agent:
    def __init__(self):
        assert ".ponder-cache" in __file__ or Path("client").exists()
        time.sleep(0.004)

    def act(self, percept):
        return random.choice([*helper.MOVES, Path(__file__).with_name("last.txt").read_text()])
"""


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    home = tmp_path_factory.mktemp("dask")
    with ExitStack() as stack:

        def start(*arguments):
            line = [sys.executable, "-m", "dask", *arguments, *LOCAL, "--scheduler-file", "scheduler.json"]
            process = stack.enter_context(subprocess.Popen(line, cwd=home, stderr=subprocess.DEVNULL))
            stack.callback(process.terminate)
            return process

        scheduler = start("scheduler", "--port", "0")
        workers = [start("worker", "--nthreads", "2", nanny) for nanny in ("--no-nanny", "--nanny")]
        while not (
            (home / "scheduler.json").exists() and (home / "scheduler.json").read_text().endswith("}")
        ):
            assert scheduler.poll() is None
            time.sleep(0.1)
        address = json.loads((home / "scheduler.json").read_text())["address"]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, workers


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(report, "render", lambda *arguments: {})
    (tmp_path / "client").touch()
    for name, moves in ("a", ["forward", "left"]), ("b", ["shoot"]):
        (tmp_path / name).mkdir()
        (tmp_path / name / "agent.py").write_text(AGENT)
        (tmp_path / name / "helper.py").write_text(f"MOVES = {moves}")
        (tmp_path / name / "last.txt").write_text("climb")
    return tmp_path


def test_maps_and_a_changed_world_reach_the_workers(dask, folder):
    ponder.generate("wumpus", "caves", count=9, seed=1)
    here, there = (
        ponder.compare("wumpus", ["b/agent.py", "random"], map="caves", seed=1, cluster=each)
        for each in (None, dask[0])
    )
    assert here.records[1]["versus"] == there.records[1]["versus"]

    (folder / "world.py").write_text(
        "import prize\nclass World:\n def start(self): return 0\n def actions(self, s): return [1]\n"
        " def result(self, s, a): return a\n"
        " def is_over(self, s): return s\n def score(self, s, p): return prize.VALUE"
    )
    for value in 7, 88:
        (folder / "prize.py").write_text(f"VALUE = {value}")
        assert ponder.compare("world.py", trials=30, cluster=dask[0]).records[0]["mean"] == value
    sys.modules.pop("prize")


def test_an_agents_error_comes_back(dask, folder):
    (folder / "bad.py").write_text("class A:\n def act(self, p): return 1 / 0")
    with pytest.raises(ponder.AgentError, match=r"bad\.py:2: ZeroDivisionError"):
        ponder.compare("wumpus", "bad.py", cluster=dask[0])


def test_the_rows_are_the_same_although_a_worker_is_killed(dask, folder):
    (address, workers), rows, seen = dask, folder / "there" / "trials.csv", []

    def kill_midway():
        while not (rows.exists() and rows.stat().st_size > 8000):
            time.sleep(0.01)
        workers[0].kill()
        seen.append(rows.stat().st_size)

    threading.Thread(target=kill_midway, daemon=True).start()
    options = {"trials": 250, "seed": 1, "settings": {"pits": "0.1,0.2"}}
    ponder.compare("wumpus", ["a/agent.py", "b/agent.py", "random"], out="there", cluster=address, **options)
    ponder.compare("wumpus", ["a/agent.py", "b/agent.py", "random"], out="here", threads=1, **options)
    assert rows.read_bytes() == (folder / "here" / "trials.csv").read_bytes()
    assert seen[0] < os.path.getsize(rows)  # noqa: PTH202


def test_a_missing_scheduler_is_named(monkeypatch):
    import socket

    monkeypatch.setattr(cluster, "SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(ponder.InputError, match="No Dask scheduler answers"):
            ponder.compare("examples/doors.py", cluster=f"tcp://127.0.0.1:{unused.getsockname()[1]}")
