import statistics
from collections import Counter

import pytest

import ponder
from ponder.arena import playing_agents, sharing, stage, tally
from ponder.worlds import Wumpus


def timeless(comparison):
    return [{key: value for key, value in each.items() if key != "seconds"} for each in comparison.records]


def test_the_records_are_the_sums_of_the_trials_replayed_alone(monkeypatch):
    monkeypatch.setattr(tally, "BLOCK", 16)
    agents = ["logic", "random"]
    comparison = ponder.compare("wumpus", agents, trials=50, seed=4)
    alone = {
        each: [next(iter(ponder.run("wumpus", each, seed=4, trial=k))) for k in range(50)] for each in agents
    }
    scores = {agent: [each.score for each in episodes] for agent, episodes in alone.items()}
    for agent in agents:
        assert comparison[agent]["mean"] == pytest.approx(statistics.mean(scores[agent]))
        assert comparison[agent]["sd"] == pytest.approx(statistics.pstdev(scores[agent]))
        assert comparison[agent]["outcomes"] == Counter(each.outcome for each in alone[agent])
    gaps = [ours - theirs for ours, theirs in zip(*scores.values(), strict=True)]
    middle, half = statistics.mean(gaps), 2.0096 * statistics.stdev(gaps) / 50**0.5
    assert comparison["logic"]["versus"]["random"]["ci"] == pytest.approx(
        [middle - half, middle + half], rel=1e-4
    )
    assert comparison["random"]["versus"]["logic"]["difference"] == pytest.approx(-middle)


def test_threads_and_company_change_nothing():
    first, second = (
        ponder.compare("wumpus", ["random", "logic"], trials=70_000, seed=9, threads=threads)
        for threads in (1, 3)
    )
    assert timeless(first) == timeless(second)
    assert (
        ponder.compare("wumpus", "random", trials=70_000, seed=9)["random"]["mean"] == first["random"]["mean"]
    )
    assert (
        ponder.compare("wumpus", "random", trials=70_000, seed=8)["random"]["mean"] != first["random"]["mean"]
    )


def test_processes_change_nothing(monkeypatch, tmp_path):
    path = tmp_path / "dice.py"
    path.write_text(
        "import os, random\nclass Dice:\n    def act(self, percept):\n"
        f"        open({str(tmp_path)!r} + f'/{{os.getpid()}}.seen', 'w').close()\n"
        "        return random.choice(['forward', 'left', 'climb'])\n"
    )
    alone = ponder.compare("wumpus", path, trials=300, seed=2, threads=1)
    monkeypatch.setattr(sharing, "SECONDS_WORTH_PROCESSES", -1)
    assert timeless(ponder.compare("wumpus", path, trials=300, seed=2, threads=2)) == timeless(alone)
    assert len(list(tmp_path.glob("*.seen"))) > 1


def test_an_agent_ties_with_itself():
    record = ponder.compare(Wumpus(pits=0.1), ["random", "random"], trials=100, seed=1)["random #2"]
    assert record["settings"]["pits"] == 0.1
    assert record["versus"]["random"] | {"measures": 0} == {
        "difference": 0,
        "ci": [0, 0],
        "within_noise": True,
        "measures": 0,
    }


def test_compiled_code_takes_over_without_a_trace(monkeypatch):
    def results():
        episodes = [next(iter(ponder.run("wumpus", "logic", seed=3, trial=trial))) for trial in range(10)]
        return episodes, timeless(ponder.compare("wumpus", "examples/dasher.py", trials=300, seed=3))

    interpreted = results()
    monkeypatch.setattr(playing_agents, "SECONDS_BEFORE_COMPILING", 1e-9)
    monkeypatch.setattr(stage, "SECONDS_OF_DRAWING", 0)
    assert results() == interpreted


@pytest.mark.parametrize("world", ["wumpus", "wampa"])
def test_generated_files_are_the_seeds_trials(world, tmp_path):
    ponder.generate(world, tmp_path, count=12, seed=5)
    from_files = [each.actions for each in ponder.run(world, "logic", map=tmp_path)]
    assert from_files == [next(iter(ponder.run(world, "logic", seed=5, trial=k))).actions for k in range(12)]
    means = [
        ponder.compare(world, "logic", **how)["logic"]["mean"]
        for how in ({"map": tmp_path}, {"seed": 5, "trials": 12})
    ]
    assert means[0] == means[1]


def test_regret_is_the_paired_gap_to_the_best_policy():
    comparison = ponder.compare("wumpus", "random", trials=500, seed=1, settings={"size": "3x2"}, regret=True)
    assert comparison["optimal"]["role"] == "yardstick"
    assert comparison["random"]["regret"]["difference"] == pytest.approx(
        comparison["optimal"]["mean"] - comparison["random"]["mean"]
    )


def test_solvers_and_heuristics_on_puzzles():
    comparison = ponder.compare("npuzzle", "astar", heuristics=["misplaced", "manhattan"], trials=8, seed=1)
    weak, strong = comparison.records
    assert (weak["outcomes"], weak["ci"][1]) == ({"solved": 8}, 1)
    assert weak["measures"]["cost"]["mean"] == strong["measures"]["cost"]["mean"]
    assert strong["versus"][weak["agent"]]["measures"]["expanded"]["difference"] < 0
    costs = [next(iter(ponder.run("npuzzle", seed=1, trial=trial))).facts["cost"] for trial in range(8)]
    assert statistics.mean(costs) == weak["measures"]["cost"]["mean"]
    limited = ponder.compare("npuzzle", "astar:heuristic=misplaced", trials=8, seed=1, nodes=5).records[0]
    assert (limited["mean"], limited["outcomes"]) == (0, {"limit": 8})


class Coins:
    """Chance tosses three coins, and the player may double the first."""

    def start(self):
        return 0, 0

    def player(self, state):
        return 0 if state[0] == 1 else ponder.CHANCE

    def actions(self, state):
        return [0, state[1]]

    def outcomes(self, state):
        return [(1, 0.25), (0, 0.75)]

    def result(self, state, action):
        return state[0] + 1, state[1] + action

    def is_over(self, state):
        return state[0] == 4

    def score(self, state, player):
        return state[1]


def test_a_users_world_with_chance():
    class Doubler:
        def __init__(self, game):
            self.game = game

        def act(self, state):
            return max(self.game.actions(state))

    comparison = ponder.compare(Coins, [Doubler, "random"], trials=4000, seed=1)
    assert comparison["Doubler"]["mean"] == pytest.approx(1.0, abs=0.06)
    assert comparison["Doubler"]["versus"]["random"]["difference"] == pytest.approx(0.125, abs=0.02)
    assert ponder.compare(Coins(), "random", trials=5, steps=1)["random"]["outcomes"] == {"unfinished": 5}
