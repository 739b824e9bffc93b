import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from endless import CompiledEndless, Endless

import ponder
from ponder.core import limits, progress

SOLVERS = [
    ponder.AStar(),
    ponder.IDAStar(),
    ponder.BreadthFirst(),
    ponder.DepthFirst(),
    ponder.Beam(None, 50),
]
BOTH = pytest.mark.parametrize("game", [Endless(), CompiledEndless()], ids=["interpreted", "compiled"])
EVERY_SOLVER = pytest.mark.parametrize("solver", SOLVERS, ids=lambda solver: type(solver).__name__)


@BOTH
@EVERY_SOLVER
def test_nodes_and_seconds(game, solver):
    for nodes in 0, 1, 5000:
        plan = solver.solve(game, nodes=nodes)
        assert (plan.status, plan.expanded, plan.actions, plan.cost) == ("limit", nodes, [], None)
        assert "nodes" in plan.message
    plan = solver.solve(game, seconds=0.05)
    assert (plan.status, plan.message) == ("limit", "The limit of 0.05 seconds was reached.")
    assert plan.seconds >= 0.05


@BOTH
def test_memory(game):
    plan = ponder.AStar().solve(game, memory=20 * 2**20, seconds=60)
    assert (plan.status, plan.message) == ("limit", limits.OUT_OF_MEMORY)
    assert plan.expanded > 10_000


@BOTH
def test_a_search_stops_when_the_machine_is_nearly_full(game, monkeypatch):
    monkeypatch.setattr(limits, "free_memory", lambda: 2**20)
    assert ponder.BreadthFirst().solve(game, seconds=60).message == limits.OUT_OF_MEMORY


def test_a_time_limit_ends_a_users_endless_loop():
    def stuck(game, point):
        while point[0] > 1000:
            pass
        return -point[0]

    before = threading.active_count()
    assert ponder.Beam(stuck, 1).solve(CompiledEndless(), seconds=0.2).status == "limit"
    for _ in range(500):
        if threading.active_count() <= before:
            break
        time.sleep(0.01)
    assert threading.active_count() <= before


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.parametrize("name", ["Endless", "CompiledEndless"])
def test_the_command_shows_progress_and_answers_ctrl_c(name):
    game = f"{Path(__file__).parents[1] / 'endless.py'}:{name}"
    command = [sys.executable, "-m", "ponder", "solve", game, "--agent", "idastar", "--seconds", "100"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    ) as process:
        assert any("states expanded" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        output, errors = process.communicate(timeout=20)
    assert (process.returncode, output, errors) == (130, "", "Interrupted.\n")


def test_progress_is_silent_for_quick_work(capsys):
    ponder.AStar().solve(Endless(), nodes=10)
    time.sleep(2 * progress.REFRESH)
    assert capsys.readouterr().err == ""
