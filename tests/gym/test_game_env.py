import random
import runpy
import warnings

import numpy as np
import pytest
from nim import Nim

import ponder
from ponder.core.errors import InputError

gymnasium = pytest.importorskip("gymnasium", reason="Gymnasium is not installed")
from gymnasium.utils.env_checker import check_env  # noqa: E402

from ponder.gym.game_env import GameEnv  # noqa: E402

EXAMPLES = [f"examples/{name}.py" for name in ("doors", "jugs", "pancakes", "pig", "route", "tictactoe")]
WORLDS = ["2048", "connect4", "npuzzle", "ship", "sokoban", "tensor-wumpus", "wampa", "wumpus", *EXAMPLES]


def small(world):
    return {"size": 6} if world == "ship" else {}


def steps_of(env, choose, seed=None):
    info, steps = env.reset(seed=seed)[1], []
    while not (steps and any(steps[-1][2:4])):
        steps.append(env.step(choose(info)))
        info = steps[-1][4]
    return steps


def first_legal(info):
    return info["action_mask"].argmax()


@pytest.mark.parametrize("world", WORLDS)
def test_gymnasium_accepts_it_without_a_warning(world):
    env = gymnasium.make(
        "ponder.gym:Game-v0", world=world, settings=small(world), steps=30, render_mode="ansi"
    )
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(env.unwrapped)
        for _ in range(10):
            for seen, *_, info in steps_of(env, lambda info: env.action_space.sample(info["action_mask"])):
                assert seen in env.observation_space
                assert not info["illegal"]
        assert env.render().strip()


@pytest.mark.parametrize("world", ["2048", "ship", "wumpus", "wampa", "tensor-wumpus", "examples/doors.py"])
def test_rewards_add_up_to_the_score_of_the_same_trial_under_run(world):
    env = GameEnv(world, settings=small(world))
    for trial in range(4):
        (episode,) = ponder.run(world, "random", seed=5, trial=trial, settings=small(world))
        names = iter(episode.actions)
        steps = steps_of(
            env, lambda info, names=names: env.action_names.index(next(names)), None if trial else 5
        )
        assert len(steps) == len(episode.actions)
        assert (sum(step[1] for step in steps), steps[-1][4]["outcome"]) == (episode.score, episode.outcome)


def test_a_puzzles_rewards_are_its_costs():
    env, tolls = GameEnv("examples/route.py"), runpy.run_path("examples/route.py")["TOLLS"]
    names = iter(["(0, 1)"] * 19 + ["(1, 0)"] * 19)
    steps = steps_of(env, lambda info: env.action_names.index(next(names)))
    assert [-step[1] for step in steps] == tolls[0][1:] + [row[-1] for row in tolls[1:]]
    assert steps[-1][4]["outcome"] == "solved"


def test_the_limit_on_steps_truncates():
    env = GameEnv("examples/jugs.py", steps=3)
    assert [step[2:4] for step in steps_of(env, first_legal)] == [(False, False)] * 2 + [(False, True)]
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


def test_what_is_hidden_stays_hidden():
    env = GameEnv("examples/doors.py", render_mode="ansi")
    assert len({(env.reset(seed=seed)[0].tobytes(), env.render()) for seed in range(20)}) == 1
    heard = set()
    for seed in range(20):
        env.reset(seed=seed)
        seen, reward, *_ = env.step(env.action_names.index("listen"))
        heard.add((seen.tobytes(), reward))
    assert sorted(reward for _, reward in heard) == [0, 0]


def test_an_illegal_action_is_replaced_and_reported_or_else_refused():
    env, strict = GameEnv("examples/route.py"), GameEnv("examples/route.py", illegal="raise")
    played = set()
    for seed in range(20):
        env.reset(seed=seed)
        assert env.action_masks().tolist() == [False, False, True, True]
        seen, *_, info = env.step(0)
        assert info["illegal"]
        played.add((info["action"], *seen.tolist()))
    assert played == {(2, 0, 1), (3, 1, 0)}
    strict.reset()
    with pytest.raises(InputError, match="not legal"):
        strict.step(0)
    for wrong in -1, 4, 2.0, True, "2", [2]:
        with pytest.raises(InputError, match="from 0 to 3"):
            env.step(wrong)


def test_the_learner_takes_each_seat_against_the_opponent():
    def results(opponent):
        env = GameEnv(Nim, opponent=opponent)
        env.action_space.seed(0)
        choose = lambda info: env.action_space.sample(info["action_mask"])  # noqa: E731
        ends = [steps_of(env, choose, None if trial else 0)[-1] for trial in range(40)]
        assert [end[4]["seat"] for end in ends] == [0, 1] * 20
        return {end[1] for end in ends[::2]}, {end[1] for end in ends[1::2]}

    assert results(None) == ({-1, 1}, {-1, 1})
    assert results("minimax") == ({-1, 1}, {-1})  # with five sticks, the first player can force a win


def test_a_users_opponent_has_random_numbers_of_its_own():
    class Fickle:
        def __init__(self, game):
            self.game = game

        def act(self, state):
            return random.choice(list(self.game.actions(state)))

    env, games = GameEnv("connect4", opponent=Fickle), []
    for own_seed in 1, 2:
        random.seed(own_seed)
        np.random.seed(own_seed)
        games.append([step[0].tolist() for step in steps_of(env, first_legal, 3)])
        assert random.random() == random.Random(own_seed).random()
        assert np.random.random() == np.random.RandomState(own_seed).random()
    assert games[0] == games[1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"opponent": "random"}, "one player"),
        ({"steps": 0}, "1 or more"),
        ({"illegal": "skip"}, "replace, raise"),
        ({"render_mode": "film"}, "ansi"),
        ({"settings": {"size": 3}}, "size"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        GameEnv("2048", **options)


def test_a_game_that_is_over_at_once_is_refused():
    with pytest.raises(InputError, match="nothing to learn"):
        GameEnv("connect4", settings={"moves": "1212121"}).reset()


def test_stable_baselines_learns_a_users_game():
    torch = pytest.importorskip("torch", reason="PyTorch is not installed")
    baselines = pytest.importorskip("stable_baselines3", reason="Stable-Baselines3 is not installed")
    torch.set_num_threads(1)
    env = GameEnv("examples/doors.py", settings={"accuracy": 1.0}, steps=10)
    model = baselines.PPO("MlpPolicy", env, n_steps=256, learning_rate=0.003, seed=0, device="cpu").learn(
        2048
    )
    for seed in range(10):
        seen, _ = env.reset(seed=seed)
        for _ in range(2):
            seen, reward, *_ = env.step(model.predict(seen, deterministic=True)[0])
        assert reward == 9
