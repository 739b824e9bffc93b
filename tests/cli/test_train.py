import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from ponder.arena import checkpoints

EXAMPLES = Path(__file__).parents[2] / "examples"
COIN = """
class Coin:
    def __init__(self, prize=1): self.prize = prize
    def start(self, seed): return seed % 2, None
    def percept(self, state): return state[0]
    def actions(self, state): return 0, 1
    def result(self, state, call): return state[0], call
    def is_over(self, state): return state[1] is not None
    def score(self, state, player): return self.prize * (state[0] == state[1])
"""
TRAIN = ["train", "coin.py", "--agent", "q-learning", "--trials", "20"]


@pytest.fixture(autouse=True)
def beside_a_game(ponder_, tmp_path, monkeypatch):
    (tmp_path / "coin.py").write_text(COIN)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def no_plot(monkeypatch):
    monkeypatch.setattr("ponder.view.learning.plot", lambda record, curve: {})


def test_the_usual_folder_holds_an_agent_and_a_plot(ponder_, tmp_path):
    ran = ponder_(*TRAIN, "--steps", 2000)
    assert "Exam of 20 trials\n  success 100" in ran.output
    assert (tmp_path / "coin-q-learning" / "curve.png").read_bytes().startswith(b"\x89PNG")
    assert "Q-values: " in ponder_("run", TRAIN[1], "--agent", "coin-q-learning", "--explain").output


def test_a_killed_training_resumes(ponder_, tmp_path, no_plot):
    script = "from ponder.arena import practice as p; p.SECONDS_BETWEEN_SAVES = 0; p.MOST_SHARE_SAVING = 1\n"
    script += "from ponder.cli.main import main; main()"
    command = [sys.executable, "-c", script, *TRAIN, "--seconds", "600", "--out", tmp_path]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            while not ((begun := checkpoints.read(tmp_path)) and begun[0].steps):
                assert process.poll() is None
                time.sleep(0.02)
            assert "still running" in ponder_(*TRAIN, "--out", tmp_path).errors
        finally:
            process.send_signal(signal.SIGKILL)
    log = checkpoints.read(tmp_path)[0]
    ran = ponder_(*TRAIN, "--steps", log.steps + 1, "--out", tmp_path, "--json")
    assert f"after {log.steps:,} steps" in ran.errors
    (record,) = ran.records
    assert (record["seed"], record["trials"]) == (log.course.seed, 20)
    assert record["steps"] > log.steps
    assert record["seconds"] > log.seconds


def test_a_trained_opponent(ponder_, tmp_path, no_plot):
    game = tmp_path / "tictactoe.py"
    game.write_text((EXAMPLES / game.name).read_text().replace("@ponder.compiled", ""))
    ran = ponder_("train", game, "--agent", "q-learning", "--steps", 1000, "--trials", 20, "--out", tmp_path)
    assert "against random" in ran.output
    assert "Player 0 played" in ponder_("play", game, "--agent", tmp_path, "--seat", 1).output


def test_list_shows_the_learners(ponder_):
    assert all(word in ponder_("list", "2048").output for word in ("q-learning", "dqn", "discount"))


def test_a_sweep_is_a_study(ponder_, no_plot):
    ran = ponder_(*TRAIN, "--set", "prize=2,3", "--seeds", 2, "--steps", 1, "--json")
    assert [(each["settings"]["prize"], len(each["seeds"])) for each in ran.records] == [(2, 2), (3, 2)]
    assert [each["mean"] for each in ran.records] == [2, 3]
