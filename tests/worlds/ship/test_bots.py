import csv
from collections import deque

import numpy as np
import pytest

import ponder

BOTS = {
    "bot1": "bot1",
    "bot1-dfs": "bot1_dfs",
    "bot2": "bot2",
    "bot3": "bot3",
    "bot4": "bot4_seed",
    "clairvoyant": "clairvoyant",
}
MOVES = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


def first_move(percept, allowed):
    waiting, seen = deque([(percept.bot, None)]), {percept.bot}
    while waiting:
        (row, column), first = waiting.popleft()
        if (row, column) == percept.button:
            return first
        for name, (down, right) in MOVES.items():
            cell = row + down, column + right
            if 0 <= min(cell) <= max(cell) < len(allowed) and allowed[cell] and cell not in seen:
                seen.add(cell)
                waiting.append((cell, first or name))
    return None


class LiteralBot2:
    def act(self, percept):
        return first_move(percept, percept.open & ~percept.fire)


class LiteralBot3(LiteralBot2):
    def act(self, percept):
        fire = np.pad(percept.fire, 1)
        near = percept.fire | fire[:-2, 1:-1] | fire[2:, 1:-1] | fire[1:-1, :-2] | fire[1:-1, 2:]
        return first_move(percept, percept.open & ~near) or super().act(percept)


@pytest.mark.parametrize(("bot", "literal"), [("bot2", LiteralBot2), ("bot3", LiteralBot3)])
def test_bots_move_as_if_they_planned_at_every_step(bot, literal):
    table = ponder.compare(
        "ship", [bot, literal], trials=700, seed=1, settings={"size": 14, "q": [0.1, 0.4]}
    ).columns()
    for column in "outcome", "steps", "lost_at":
        np.testing.assert_array_equal(table[column][::2], table[column][1::2])


def test_rates_agree_with_an_independent_program(data):
    with (data / "ship" / "reference_rates.csv").open() as file:
        reference = {float(row["q"]): row for row in csv.DictReader(file)}
    comparison = ponder.compare("ship", BOTS, trials=1500, seed=1, settings={"q": "0.1:1:0.3"})
    for record in comparison.records:
        row, column = reference[record["settings"]["q"]], BOTS[record["agent"]]
        error = float(row[f"{column}_se"]) * (1 + 4000 / 1500) ** 0.5
        assert record["mean"] == pytest.approx(float(row[column]), abs=3.5 * error), record["agent"]


@pytest.mark.parametrize("size", [3, 4, 15])
def test_no_bot_beats_the_clairvoyant_and_every_game_ends(size):
    table = ponder.compare(
        "ship", BOTS, trials=300, seed=2, settings={"size": size, "q": [0, 1e-9, 0.4, 1]}
    ).columns()
    assert "unfinished" not in table["outcome"]
    assert (table["score"] <= table["could_win"]).all()
    bound = table["agent"] == "clairvoyant"
    assert (table["score"][bound] == table["could_win"][bound]).all()
    assert (np.isnan(table["lost_at"]) == (table["score"] == 1)).all()


def test_without_loops_bots_1_to_3_equal_the_clairvoyant(tmp_path):
    (tmp_path / "tree.txt").write_text("@.......B\n####.####\n####.####\n##F..####\n")
    comparison = ponder.compare("ship", [*BOTS][:4], map=tmp_path, trials=400, seed=1, settings={"q": 0.9})
    for record in comparison.records:
        assert 0 < record["mean"] == record["measures"]["could_win"]["mean"] <= 1


@pytest.mark.parametrize("bot", BOTS)
def test_an_explained_run_is_the_compared_trial(bot):
    settings = {"size": 12, "q": 0.5}
    table = ponder.compare("ship", bot, trials=12, seed=5, settings=settings).columns()
    for trial in range(12):
        (episode,) = ponder.run("ship", bot, seed=5, trial=trial, settings=settings, explain=True)
        assert (episode.outcome, len(episode.actions)) == (table["outcome"][trial], table["steps"][trial])
        assert all(step.thought.reason for step in episode.steps)


def test_a_loss_says_whether_and_until_when_it_could_be_won(ponder_, tmp_path):
    (tmp_path / "ship.txt").write_text("@..B\n.#F.\n....\n")
    (tmp_path / "idle.py").write_text("class Idle:\n    def act(self, percept):\n        return 'wait'\n")
    (tmp_path / "hall.txt").write_text("@.B....F\n")
    hopeless = ponder_("run", "ship", "--map", tmp_path / "ship.txt", "--agent", "bot2", "--set", "q=1")
    assert "No bot could have won" in hopeless.output
    command = "run", "ship", "--map", tmp_path / "hall.txt", "--agent", tmp_path / "idle.py", "--set", "q=1"
    (record,) = ponder_(*command, "--json").records
    assert (record["outcome"], record["could_win"], record["lost_at"]) == ("button-burned", True, 4)
