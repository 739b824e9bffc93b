"""The agents `logic` and `expected-utility`."""

import random

import numpy as np
import pytest
from cave_games import agree, last_state, random_games
from hypothesis import given
from hypothesis import strategies as st
from worlds.caves.test_inference import random_cave, wander

import ponder
from ponder.agents.players import Sensing
from ponder.worlds.catalog import find_world
from ponder.worlds.caves import Wampa, Wumpus, build
from ponder.worlds.caves.agents.logic import Logic
from ponder.worlds.caves.agents.utility import ExpectedUtility
from ponder.worlds.caves.cave import PIT, WUMPUS
from ponder.worlds.caves.inference.grid import room_at
from ponder.worlds.caves.inference.knowledge import NO_PIT
from ponder.worlds.caves.inference.odds import Odds
from ponder.worlds.caves.inference.reasoner import Reasoner
from ponder.worlds.caves.inference.sampling import sample_caves
from ponder.worlds.caves.scenario_files import scenario_to_cave
from ponder.worlds.caves.scenarios import SCENARIOS


@given(st.booleans(), st.integers(1, 9), st.integers(2, 9), st.integers())
def test_logic_never_dies_and_leaves_no_safe_room_untried(is_wampa, width, height, seed):
    game = Wampa() if is_wampa else Wumpus()
    state = game.start_on(random_cave(random.Random(seed), (width, height), is_wampa))
    agent, reasoner = Logic(game), Reasoner(game, game.percept(state))
    while not game.is_over(state) and (action := agent.act(game.percept(state))) is not None:
        state = game.result(state, action)
        reasoner.observe(action, game.percept(state))
    assert game.outcome(state) in ("gold", "rescued", "left", "")
    if game.outcome(state) in ("left", ""):
        assert not any(report.is_safe for report in reasoner.frontier().values())


@pytest.mark.parametrize(("game", "kind"), [(Wumpus(), Logic), (Wampa(), Logic), (Wumpus(), ExpectedUtility)])
def test_compiled_play_equals_interpreted(game, kind):
    assert agree(game, lambda game: Sensing(kind(game)), 60)


def test_the_agents_rank_as_they_should():
    agents = ["logic", "expected-utility"]
    comparison = ponder.compare("wumpus", agents, trials=300_000, seed=1)
    assert set(comparison["logic"]["outcomes"]) == {"gold", "left"}
    assert comparison["logic"]["ci"][1] > 257.2
    assert comparison["expected-utility"]["versus"]["logic"]["ci"][0] > 1.5


def test_logic_is_no_worse_than_the_best_public_agent_that_never_dies(data):
    game, rows = Wumpus(), (data / "wumpus" / "caves_10000.csv").read_text().splitlines()[1:2001]
    player, gaps = Sensing(Logic(game)), []
    for width, height, wumpus, gold, pits, _, theirs, bound in (row.split(",") for row in rows):
        rooms = [tuple(map(int, each.split())) for each in [wumpus, gold, *filter(None, pits.split(";"))]]
        score = game.score(last_state(game, player, build((int(width), int(height)), *rooms[:2], rooms[2:])))
        assert score <= int(bound)
        gaps.append(score - int(theirs))
    assert np.mean(gaps) > 0


def test_the_course_scenarios(data):
    episodes = list(ponder.run("wampa", map=data / "wampa"))
    assert [each.outcome for each in episodes] == ["rescued"] * 6
    assert sum(each.score for each in episodes) >= 5750


class Unarmed(Logic):
    def may_shoot(self):
        return False


class Crowded(Logic):
    """It does not know that a room holds one feature at most."""

    def rule_out_more(self, certainty):
        pass

    def is_lead(self, room):
        return super().is_lead(room) and self.known.notes[room] & NO_PIT


@pytest.mark.parametrize(("kind", "lost"), [(Logic, set()), (Unarmed, {"S3", "S6"}), (Crowded, {"S6"})])
def test_each_scenario_needs_what_it_teaches(kind, lost):
    game = Wampa()
    ends = {
        name: last_state(game, Sensing(kind(game)), scenario_to_cave(each))
        for name, each in SCENARIOS.items()
    }
    assert {name for name, end in ends.items() if game.outcome(end) != "rescued"} == lost


def test_routes_are_as_cheap_as_an_all_knowing_agents_where_all_is_calm():
    game, cave = Wumpus(size=(6, 1)), build((6, 1), (5, 0), (3, 0))
    assert game.score(last_state(game, Sensing(Logic(game)), cave)) == 1000 - (3 + 1 + 2 + 3 + 1)


@pytest.mark.parametrize("agent", ["logic", "expected-utility"])
def test_a_huge_empty_cave_is_left_in_time(agent, tmp_path):
    (tmp_path / "huge.txt").write_text("64 64\n63 63\n40 63\n1\n40 63\n")
    (tmp_path / "large.txt").write_text("12 11\n5 5\n11 10\n0\n")
    huge, large = ponder.run("wumpus", agent, map=tmp_path)
    assert (huge.outcome, large.outcome) == ("left", "gold")


def test_a_risk_is_taken_exactly_when_the_stakes_make_it_pay():
    """After the shot, one of two rooms holds a pit, or both do. Each hides the gold a third of the time."""
    cave = build((2, 2), (1, 1), (1, 0), [(0, 1)])

    def first_action(death_cost):
        game = Wumpus(size=(2, 2), death_cost=death_cost)
        return game.name(ExpectedUtility(game).act(game.percept(game.start_on(cave))))

    assert (first_action(100), first_action(1000)) == ("forward", "climb")


def test_expected_utility_heeds_the_price_of_the_arrow_and_of_steps():
    dear_arrow, poor_reward = Wumpus(arrow_cost=900), Wumpus(reward=5)
    for game in dear_arrow, poor_reward:
        wise, blind = (
            random_games(game, Sensing(kind(game)), 300, False)[:, 0] for kind in (ExpectedUtility, Logic)
        )
        assert wise.mean() > blind.mean() + 5


def test_sampled_caves_have_the_inferred_odds():
    game, chooser = Wumpus(), random.Random(5)
    for _ in range(4):
        _, reasoner = wander(game, random_cave(chooser, (5, 5), False), chooser, 40, 4)
        odds = Odds(game)
        odds.update(reasoner.known)
        caves = list(sample_caves(reasoner.known, odds, 600, 1))
        for (x, y), report in reasoner.frontier().items():
            rooms = np.array([cave[y, x] if y < len(cave) and x < len(cave[0]) else 0 for cave in caves])
            assert np.mean(rooms & PIT > 0) == pytest.approx(report.pit.probability, abs=0.07)
            if not reasoner.known.is_killed:
                assert np.mean(rooms & WUMPUS > 0) == pytest.approx(report.wumpus.probability, abs=0.07)
            assert odds.of(0, room_at(x, y)) == pytest.approx(1 - report.wall.probability)


def test_lookahead_comes_closer_to_the_best_policy_than_caution_does():
    agents = ["expected-utility:lookahead=64", "logic"]
    comparison = ponder.compare("wumpus", agents, trials=20_000, seed=1, settings={"size": "4x4"})
    assert comparison[agents[0]]["versus"]["logic"]["ci"][0] > 2


def test_lookahead_takes_a_switch_or_a_count():
    (option,) = find_world("wumpus").episodes.agents["expected-utility"].options
    assert [option.parse(text) for text in ("true", "false", "1", "4")] == [256, 0, 1, 4]
