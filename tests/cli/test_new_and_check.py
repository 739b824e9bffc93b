import pytest

import ponder
from ponder.grading import channel
from ponder.worlds.catalog import BUILT_IN
from ponder.worlds.caves.course import model_checking

GUESS = '''
class Guess:
    """Say \\\\N or ""\\" at once."""
    def __init__(self, most): self.most = most
    def start(self): return 0
    def percept(self, state): return {"said": state}
    def actions(self, state): return ["it's", "stop"] if state else ["stop", "more"]
    def result(self, state, action): return self.most if action == "stop" else state + 1
    def is_over(self, state): return state >= self.most
    def score(self, state, player): return state
'''


@pytest.mark.parametrize("world", BUILT_IN)
def test_a_starter_runs_as_it_is(ponder_, tmp_path, world):
    file = ponder.new(world, tmp_path)
    assert f"ponder check {world} my_agent.py" in file.read_text()
    ran = ponder_("run", world, "--agent", file, "--steps", 5, "--json")
    assert ran.status in (0, 1), ran.errors
    assert ran.records[0]["actions"]


def test_a_starter_for_a_game_of_your_own(ponder_, tmp_path):
    (game := tmp_path / "guess.py").write_text(GUESS)
    assert "--set most" in ponder_("new", game, tmp_path / "a.py").errors
    assert ponder_("new", game, tmp_path / "a.py", "--set", "most=3").status == 0
    ran = ponder_("check", game, tmp_path / "a.py", "--set", "most=3", "--trials", 3, "--json")
    assert (ran.status, ran.records[0]["mean"]) == (0, 3)


def test_nothing_is_overwritten(ponder_, tmp_path):
    (file := tmp_path / "mine.py").write_text("mine")
    assert "exists already" in ponder_("new", "wumpus", file).errors
    assert "no course" in ponder_("new", "ship", tmp_path, "--course").errors
    assert "end in .py" in ponder_("new", "ship", tmp_path / "notes.txt").errors
    assert [each.read_text() for each in tmp_path.iterdir()] == ["mine"]


def test_checking_shows_a_fault_with_its_traceback(ponder_, tmp_path):
    file = ponder.new("wumpus", tmp_path, course=True)
    ran = ponder_("check", "wumpus", file, "--trials", 3)
    assert (ran.status, "mean score -1.00" in ran.output) == (0, True)
    file.write_text(file.read_text().replace("return Agent.Action.CLIMB", "return 1 // 0"))
    ran = ponder_("check", "wumpus", file, "--trials", 3)
    assert ran.status == 1
    assert all(words in ran.output for words in ("ZeroDivisionError", "getAction", "3 faults"))
    assert [each.name for each in tmp_path.iterdir()] == ["MyAI.py"]


def test_checking_wampas_methods(ponder_, tmp_path, monkeypatch):
    file = ponder.new("wampa", tmp_path, course=True)
    ran = ponder_("check", "wampa", file, "--trials", 2)
    assert (ran.status, "0 faults, 0 of 10 methods right" in ran.output) == (1, True)
    lending = "from ponder.grading import guest; guest.WITHHELD = guest.re.compile('none'); guest.main"
    monkeypatch.setattr(
        channel, "START", channel.START.replace("from ponder.grading.guest import main; main", lending)
    )
    file.write_text(f"import {model_checking.__name__} as right\nclass Agent(right.Agent): pass")
    ran = ponder_("check", "wampa", file, "--trials", 2)
    assert (ran.status, "10 of 10 methods right" in ran.output) == (0, True)
