import random
from collections import deque
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pytest
from nim import Nim

import ponder
from ponder.agents.q_learning import Table
from ponder.agents.q_table import key_of
from ponder.arena.environments import q_learner
from ponder.arena.stage import Stage
from ponder.core.errors import GameError, InputError
from ponder.worlds.catalog import find_world

PLACES, ACTIONS, DISCOUNT = 5, 3, 0.8


@ponder.compiled
@dataclass(frozen=True, eq=False)
class Process:
    """A Markov decision process. A state is a place, and the action whose outcome is due or else -1."""

    odds: np.ndarray
    pay: np.ndarray
    allowed: np.ndarray

    def start(self):
        return 0, -1

    def player(self, state):
        return 0 if state[1] < 0 else ponder.CHANCE

    def actions(self, state):
        return (action for action in range(ACTIONS) if self.allowed[state[0], action])

    def all_actions(self):
        return range(ACTIONS)

    def outcomes(self, state):
        for place in range(PLACES + 1):
            yield place, self.odds[state[0], state[1], place]

    def result(self, state, action):
        return (state[0], action) if state[1] < 0 else (action, -1)

    def is_over(self, state):
        return state[0] == PLACES

    def score(self, state, player):
        return 0

    def reward(self, state, action, after):
        return self.pay[state[0], action, after[0]]

    def situation(self, state):
        return state[0] / 2, np.full(2, state[0])  # whole and broken floats, and an array


class InterpretedProcess(Process):
    pass


def process(seed, kind=Process):
    rng = np.random.default_rng(seed)
    allowed = rng.random((PLACES + 1, ACTIONS)) < 0.6
    allowed[np.arange(PLACES + 1), rng.integers(ACTIONS, size=PLACES + 1)] = True
    odds = rng.dirichlet(np.full(PLACES + 1, 2), (PLACES, ACTIONS))
    return kind(odds, rng.uniform(-1.5, 1, odds.shape), allowed)


def stage_of(world, source=None, **settings):
    return Stage(find_world(world), settings, 0, source and str(source))


def trained(stage, steps, seed=0, **options):
    learner = q_learner(stage, seed, **options)
    while learner.steps < steps:
        learner.learn(learner.steps / steps)
    return learner


def assert_same(first, second):
    assert first.keys() == second.keys()
    for name in first:
        np.testing.assert_array_equal(first[name], second[name])


@pytest.mark.parametrize("seed", range(8))
def test_values_are_those_of_value_iteration(seed):
    game, worth = process(seed), np.zeros(PLACES + 1)
    for _ in range(200):
        exact = (game.odds * (game.pay + DISCOUNT * worth)).sum(2)
        worth[:PLACES] = np.where(game.allowed[:PLACES], exact, -np.inf).max(1)
    policy = trained(stage_of(game), 600_000, discount=DISCOUNT, exploration=1, patience=3).policy()
    learnt = np.array([policy.values(game, (place, -1)) for place in range(PLACES)])
    assert np.abs(learnt - exact)[game.allowed[:PLACES]].max() < 0.05
    assert not learnt[~game.allowed[:PLACES]].any()


def test_compiled_and_interpreted_learn_the_same_table():
    fast, slow = (trained(stage_of(process(1, kind)), 4000) for kind in (Process, InterpretedProcess))
    assert (fast.is_compiled, slow.is_compiled) == (True, False)
    assert_same(fast.checkpoint(), slow.checkpoint())


def test_a_restored_learner_carries_on_as_if_never_stopped():
    stage = stage_of(process(2))
    whole, resumed, other = trained(stage, 4000), q_learner(stage, 0), trained(stage, 4000, seed=1)
    assert not np.array_equal(whole.checkpoint()["values"], other.checkpoint()["values"])
    resumed.restore(whole.checkpoint())
    assert resumed.steps == whole.steps
    for learner in whole, resumed:
        learner.learn(0.9)
    assert_same(whole.checkpoint(), resumed.checkpoint())


def fewest_steps(marks):
    queue = deque([(*divmod(marks.index("@"), 4), 0)])
    seen = set()
    while queue:
        row, column, steps = queue.popleft()
        if 0 <= row < 4 and 0 <= column < 4 and (row, column) not in seen:
            seen.add((row, column))
            if marks[4 * row + column] == "G":
                return steps
            if marks[4 * row + column] in "@.":
                ways = (0, 1), (1, 0), (0, -1), (-1, 0)
                queue += [(row + down, column + right, steps + 1) for down, right in ways]
    return None


def test_one_cave_is_played_by_a_shortest_path(tmp_path):
    rng, longest = random.Random(0), "@...PP#.G.P.W..."
    caves = [longest, *("".join(rng.sample(longest, 16)) for _ in range(40))]
    for marks in filter(fewest_steps, caves):
        (path := tmp_path / "cave.txt").write_text("\n".join(marks[at : at + 4] for at in range(0, 16, 4)))
        stage = stage_of("tensor-wumpus", path)
        policy, (game, state) = trained(stage, 50_000).policy(), stage.start(0)
        while not game.is_over(state):
            state = game.result(state, int(policy.values(game, state).argmax()))
        assert game.score(state) == 100 - fewest_steps(marks), marks


class Tolls:
    """The road to `swamp` is free, but leads nowhere."""

    ROADS: ClassVar = {
        "home": {"swamp": 0, "goal": 9, "hill": 2},
        "hill": {"goal": 3, "home": 1},
        "swamp": {},
        "goal": {},
    }

    def start(self):
        return "home"

    def actions(self, town):
        return self.ROADS[town]

    def result(self, town, road):
        return road

    def cost(self, town, road):
        return self.ROADS[town][road]

    def is_goal(self, town):
        return town == "goal"


def test_a_puzzles_values_are_its_costs_and_a_dead_end_is_dearer_than_any():
    goal, hill, _, swamp = trained(stage_of(Tolls), 4000).policy().values(Tolls(), "home")
    assert (goal, hill, swamp) == pytest.approx((-9, -5, -9000))


def test_a_hidden_world_is_keyed_by_its_percepts():
    stage = stage_of("examples/doors.py")
    policy = trained(stage, 6000).policy()
    assert len(policy.arrays["keys"]) == 3
    left, listen, right = policy.values(*stage.start(0))
    assert listen > -20 > max(left, right)


def test_both_seats_are_learnt_against_random_play():
    policy = trained(stage_of(Nim), 10_000, discount=1, patience=1).policy()
    assert policy.values(Nim(), (0, 5))[1] == pytest.approx(1, abs=0.02)
    assert policy.values(Nim(), (1, 3)) == pytest.approx([0, -1], abs=0.15)


def test_unlike_situations_have_unlike_keys():
    unlike = [0, 1, -1, 0.5, 0.25, 1e30, 2**64, np.inf, -np.inf, None, "1", (), (0,), (0, 0), (0, 1), (1, 0)]
    unlike += [((1, 2), (3,)), ((1,), (2, 3)), frozenset({1}), frozenset({1, 2}), np.array([2, 1])]
    assert len({key_of(each, 0, []) for each in unlike}) == len(unlike)
    assert len({key_of((each, "a"), 0, []) for each in (1, 1.0, True, np.int8(1))}) == 1
    with pytest.raises(GameError, match="situation"):
        key_of(object(), 0, [])


def test_an_unseen_situation_gets_each_actions_mean():
    game, learner = process(3), trained(stage_of(process(3)), 4000)
    values, visits = (learner.checkpoint()[name] for name in ("values", "visits"))
    mean = [np.average(values[:, at], weights=visits[:, at]) for at in range(ACTIONS)]
    assert Table(learner.policy().arrays).values(game, (99, -1)) == pytest.approx(mean)


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("keys", lambda keys: keys[::-1]),
        ("keys", lambda keys: keys.astype(float)),
        ("values", lambda values: values[1:]),
        ("values", lambda values: values * np.nan),
        ("usual", lambda usual: None),
    ],
)
def test_a_damaged_table_is_refused(name, damage):
    arrays = trained(stage_of(Tolls), 1).policy().arrays
    with pytest.raises(InputError, match=name):
        Table({**arrays, name: damage(arrays[name])})


def test_limits_and_misfits_are_clear_errors():
    stage = stage_of(process(4))
    with pytest.raises(InputError, match="table is full"):
        trained(stage, 1, states=2)
    with pytest.raises(InputError, match="at most"):
        q_learner(stage, 0, states=2**27)
    with pytest.raises(InputError, match="discount"):
        q_learner(stage, 0, discount=2)
    other = trained(stage_of(Tolls), 1)
    with pytest.raises(InputError, match="4 actions"):
        other.policy().values(*stage.start(0))
    with pytest.raises(InputError, match="values"):
        q_learner(stage, 0).restore(other.checkpoint())
