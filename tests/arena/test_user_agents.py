import random
import sys
from textwrap import dedent

import pytest

import ponder
from ponder.arena.seeds import streams_of


@pytest.fixture
def write(tmp_path):
    def save(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(dedent(text))
        return path

    return save


def actions(agent, **options):
    (episode,) = ponder.run("wumpus", agent, **{"seed": 1, "steps": 30, **options})
    return episode.actions


def test_modules_of_the_same_name_do_not_mix(write):
    agent = """
        import helper
        class Agent:
            def __init__(self):
                self.left = helper.TURNS
            def act(self, percept):
                from parts.late import LAST
                self.left -= 1
                return "left" if self.left >= 0 else LAST
    """
    for folder, turns, last in ("a", 1, "climb"), ("b", 3, "CLIMB "):
        write(f"{folder}/helper.py", f"TURNS = {turns}")
        write(f"{folder}/parts/late.py", f"LAST = {last!r}")
    paths = [write(f"{folder}/agent.py", agent) for folder in "ab"]
    path_before = sys.path[:]
    assert [each["mean"] for each in ponder.compare("wumpus", paths, trials=20).records] == [-2, -4]
    assert sys.path == path_before
    assert not {"helper", "parts", "parts.late", "agent"} & sys.modules.keys()


@pytest.mark.parametrize(
    ("head", "count"),
    [
        ("seen = []", "seen.append(1) or len(seen)"),
        ("import itertools; tickets = itertools.count(1)", "next(tickets)"),
        ("import numpy; table = numpy.zeros(1)", "table.__iadd__(1)[0]"),
        ("class Memory: games = 0", "setattr(Memory, 'games', Memory.games + 1) or Memory.games"),
        ("def bump(seen=[]): seen.append(1); return len(seen)", "bump()"),
        ("import random; seen = []", "(random.random() < 0.1 and seen.append(1)) or max(len(seen), 1)"),
    ],
)
def test_no_episode_sees_what_an_earlier_one_left(write, head, count):
    path = write(
        "leaky.py",
        f"""
        {head}
        class Leaky:
            def __init__(self):
                self.games = {count}
            def act(self, percept):
                return "climb" if self.games == 1 else "shoot"
        """,
    )
    comparison = ponder.compare("wumpus", path, trials=200, seed=1)
    assert comparison.records[0]["mean"] == -1
    assert "keeps data from one episode to the next" in comparison.notes[0]


def test_a_tidy_agent_is_loaded_once(write, capsys):
    path = write(
        "tidy.py",
        """
        import dataclasses, enum, functools
        print("loaded")
        class Move(enum.IntEnum):
            CLIMB = 1
        @functools.cache
        def square(n): return n * n
        @dataclasses.dataclass
        class Tidy:
            depth: int = 2
            def act(self, percept):
                return square(self.depth) and Move.CLIMB
        """,
    )
    comparison = ponder.compare("wumpus", f"{path}:depth=3", trials=200)
    assert (comparison.records[0]["mean"], comparison.notes) == (-1, [])
    assert capsys.readouterr().out == "loaded\n"


@pytest.mark.parametrize("draw", ["random.random()", "numpy.random.rand()", "self.rng.random()"])
def test_chance_is_seeded_for_each_episode(write, draw):
    path = write(
        "random.py",
        f"""
        import random, numpy
        class Spinner:
            def __init__(self, rng):
                self.rng = rng
            def act(self, percept):
                return "left" if {draw} < 0.5 else "right"
        """,
    )
    before = random.getstate()
    assert actions(path) == actions(path) != actions(path, trial=1)
    assert actions(path) != actions(path, seed=2)
    assert random.getstate() == before


def test_the_agents_seed_is_not_the_worlds():
    streams = streams_of(1, 63)
    worlds = {streams.start_seed(trial) for trial in range(100)} | {1, streams.world, streams.chance}
    assert not worlds & {streams.episode_seeds(trial)[1] for trial in range(100)}


def test_settings_are_public_and_the_game_is_not():
    class Curious:
        def __init__(self, settings, game=None):
            seen.append((dict(settings), game))

        def act(self, percept):
            return "climb"

    seen = []
    actions(Curious, settings={"size": "5x4"})
    assert (seen[0][0]["size"], seen[0][0]["pits"], seen[0][1]) == ((5, 4), 0.2, None)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "class A:\n def act(self, p): return 'jump'",
            "bad.py: the agent returned 'jump', which is not a legal",
        ),
        ("class A:\n def act(self, p): pass", "bad.py: the agent returned None"),
        ("class A:\n def act(self, p): return True", "returned True"),
        ("class A:\n def act(self, p): return [1]", "returned [1]"),
        ("class A:\n def act(self, p): return 1 / 0", "bad.py:2: ZeroDivisionError"),
        ("class A:\n def act(self, p): raise SystemExit(0)", "bad.py:2: SystemExit"),
        ("class A:\n def act(self): pass", "bad.py: TypeError"),
        ("class A(:", "bad.py:1: SyntaxError"),
        ("import missing", "bad.py:1: ModuleNotFoundError"),
        ("x = 1", "bad.py has no agent for wumpus"),
        ("class A:\n def act(self, p): pass\nclass B:\n act = A.act", "several agents: A, B"),
        ("class A:\n def __init__(self, depth): pass\n def act(self, p): pass", "needs a value for depth"),
        ("class A:\n def __init__(self, game): pass\n def act(self, p): pass", "partly hidden"),
    ],
)
def test_faults_name_the_file_and_the_cause(ponder_, write, text, expected):
    ran = ponder_("compare", "wumpus", "--agent", write("bad.py", text), "--seed", 1)
    assert (ran.status, ran.output) == (2, "")
    assert expected in ran.errors
    assert "Traceback" not in ran.errors


def test_prints_stay_out_of_json(ponder_, write):
    path = write("loud.py", "print('hello')\nclass A:\n def act(self, p): print('hm'); return 'climb'")
    assert ponder_("run", "wumpus", "--agent", path, "--json").records[0]["actions"] == ["climb"]
