"""Explanations are checked against the percepts that they cite."""

import re

import pytest

import ponder
from ponder.view.terminal import draw_picture

ROOM = r"\((\d+),(\d+)\)"


def test_s1():
    (episode,) = ponder.run("wampa", map="S1", explain=True)
    assert "(1,1) is safe: no breeze at (0,1), no stench at (1,0)" in episode.steps[6].thought.reason
    drawn = [line.split() for line in draw_picture(episode.steps[6].thought.picture).plain.splitlines()]
    assert drawn[:3] == [["2", "W!", "░░", "░░"], ["1", "s", "ok", "░░"], ["0", ".", ">b", "P!"]]
    assert [step.action for step in episode.steps] == [*episode.actions, None]


def test_the_rule_of_one_feature_is_cited():
    (episode,) = ponder.run("wampa", map="S6", explain=True)
    shot = episode.steps[episode.actions.index("shoot")].thought.reason
    assert "The Wampa is at (2,0)" in shot
    assert "a room holds only one feature" in shot


@pytest.mark.parametrize(
    ("world", "agent"), [("wumpus", None), ("wumpus", "cautious"), ("wumpus", "random"), ("wampa", None)]
)
def test_every_cited_percept_was_sensed_next_to_its_room(world, agent):
    claims = 0
    for trial in range(30):
        (episode,) = ponder.run(world, agent, seed=1, trial=trial, explain=True)
        (silent,) = ponder.run(world, agent, seed=1, trial=trial)
        assert silent.actions == episode.actions
        sensed = {}
        for step in episode.steps:
            sensed.setdefault(step.thought.facts["room"], step.percept)
            assert step.thought.reason or agent == "random"
            for denial, sense, x, y in re.findall(rf"(no )?(breeze|stench) at {ROOM}", step.thought.reason):
                assert getattr(sensed[int(x), int(y)], sense) == (not denial), step.thought.reason
                claims += 1
    assert claims > 10


def test_a_risk_has_its_probability_and_a_death_what_was_known(tmp_path):
    (tmp_path / "trap.txt").write_text("2 2\n1 1\n0 1\n1\n1 0\n")
    (episode,) = ponder.run(
        "wumpus", map=tmp_path / "trap.txt", settings={"size": 2, "death_cost": 0}, explain=True
    )
    risk, death = (step.thought.reason for step in episode.steps)
    known = "(1,0) kills with probability 56%: a pit 56% (breeze at (0,0))."  # 0.2 / (1 - 0.8**2)
    assert f"Risking (1,0). {known}" in risk
    assert death == f"The agent fell into a pit. It could know this: {known}"


def test_a_person_sees_only_what_was_sensed(ponder_, tmp_path):
    (tmp_path / "a.txt").write_text("4 4\n3 3\n2 2\n1\n2 0\n")
    (tmp_path / "b.txt").write_text("7 5\n0 3\n6 1\n2\n1 1\n4 4\n")
    first, second = (
        ponder_("play", "wumpus", tmp_path / name, stdin="forward\n").output for name in ("a.txt", "b.txt")
    )
    assert first == second
    assert "At (1,0) facing east. Senses: breeze. Score: -1." in first


def test_a_person_plays_to_the_end_with_undo_and_a_hint(ponder_):
    moves = "f right undo hint l l f l f l f f grab l l f f r f climb"
    ran = ponder_("play", "wampa", "--map", "S1", stdin=moves)
    assert "Hint: left. Heading for (1,0)." in ran.output
    assert ran.output.endswith("Over after 17 moves: rescued, score 983.\n")
