from dataclasses import dataclass

import numpy as np
import pytest

from ponder.agents.encoding import all_actions_of, observation_of
from ponder.arena.environments import environments_of
from ponder.arena.stage import Stage
from ponder.core.errors import GameError, InputError
from ponder.worlds import ConnectFour, Game2048, NPuzzle, Ship, TensorWumpus
from ponder.worlds.catalog import find_world


def stage_of(world, source=None, **settings):
    return Stage(find_world(world), settings, 0, source and str(source))


def history(games, seed, steps):
    feedback = [games.reset(seed)]
    for _ in range(steps):
        feedback.append(games.step(feedback[-1].masks.argmax(1)))
    return [np.array(column) for column in zip(*feedback, strict=True)]


@pytest.mark.parametrize(
    ("world", "settings"), [("2048", {}), ("connect4", {}), ("ship", {"size": 5}), ("examples/doors.py", {})]
)
def test_a_games_episodes_depend_on_its_seed_alone(world, settings):
    stage = stage_of(world, **settings)
    many, one = history(environments_of(stage, 3), 10, 150), history(environments_of(stage, 1), 12, 150)
    for whole, part in zip(many, one, strict=True):
        np.testing.assert_array_equal(whole[:, 2:], part)
    seen, rewards, terminated, _, masks = many
    assert not (np.array_equal(seen[:, 0], seen[:, 1]) and np.array_equal(rewards[:, 0], rewards[:, 1]))
    assert terminated.any()
    assert masks[terminated].all()
    assert not rewards[1:][terminated[:-1]].any()
    assert not terminated[1:][terminated[:-1]].any()


def test_a_games_own_environments_are_used_unless_a_map_is_fixed(tmp_path, monkeypatch):
    (path := tmp_path / "cave.txt").write_text("@G..\n....\n....\n...W")
    monkeypatch.setattr(
        TensorWumpus, "environments", lambda game, count, threads, device: (count, threads, device)
    )
    assert environments_of(stage_of("tensor-wumpus"), 2, 3, "cuda") == (2, 3, "cuda")
    games = environments_of(stage_of("tensor-wumpus", path), 2)
    games.reset(0)
    assert games.step([1, 0]).rewards.tolist() == [99, -11]


def test_a_wrong_batch_moves_no_game():
    games = environments_of(stage_of("examples/route.py"), 2)
    with pytest.raises(InputError, match="reset"):
        games.step([2, 2])
    games.reset(0)
    for wrong in [2], [2.0, 2.0], [2, 0], [2, -1], [2, 4]:
        with pytest.raises(InputError):
            games.step(wrong)
    assert games.step([2, 3]).observations.tolist() == [[0, 1], [1, 0]]


def test_what_cannot_be_batched_is_refused():
    with pytest.raises(InputError, match="only on the device cpu"):
        environments_of(stage_of("2048"), 1, device="cuda")
    with pytest.raises(InputError, match="differ in size"):
        environments_of(stage_of("sokoban"), 1)


def test_planes_show_the_board():
    game, rows = Game2048(), [[2, 0, 0, 4], [0] * 4, [0, 32768, 0, 0], [0, 0, 0, 8]]
    ranks = observation_of(game, game.position(rows)).argmax(0)
    assert np.where(ranks, 2**ranks, 0).tolist() == rows

    game = ConnectFour("441")
    assert np.argwhere(observation_of(game, game.start())).tolist() == [[0, 4, 3], [1, 5, 0], [1, 5, 3]]

    game = NPuzzle("1 2 3/4 0 5")
    assert observation_of(game, game.start()).argmax(0).tolist() == [[1, 2, 3], [4, 0, 5]]

    game, state = stage_of("sokoban").start(0)
    marks = np.array([list(row.ljust(game.level.width)) for row in game.show(state).splitlines()])
    for plane, letters in zip(observation_of(game, state)[1:], (".*+", "$*", "@+"), strict=True):
        np.testing.assert_array_equal(plane, np.isin(marks, list(letters)))


def test_the_ship_shows_nothing_of_the_fires_future():
    game = Ship(size=8)
    chart = game.draw(1)
    layout = chart.copy()
    layout[chart[:, 0] > 0, 0] = 2**30
    one, other = (game.start_on(game.draw_on(layout, seed)) for seed in (1, 2))
    assert not np.array_equal(one.chart, other.chart)
    assert np.array_equal(observation_of(game, one), observation_of(game, other))
    assert game.situation(one) == game.situation(other) != game.situation(one._replace(step=20))
    assert np.argwhere(observation_of(game, one)[2:]).tolist() == [
        [0, *game.percept(one).bot],
        [1, *game.percept(one).button],
    ]


@dataclass(frozen=True)
class Counting:
    first: object = 0
    reward: int = 5
    """A field, and no hook."""

    def start(self):
        return self.first

    def actions(self, state):
        return ["more"] if state != 10**6 else ["less"]

    def result(self, state, action):
        return (*state, 0) if isinstance(state, tuple) else state + 1

    def is_goal(self, state):
        return False


def test_a_field_is_no_hook():
    games = environments_of(stage_of(Counting()), 1)
    games.reset(0)
    assert games.step([0]).rewards == -1


def test_a_default_that_will_not_do_names_the_hook_to_add():
    for first in (0,), 2**40:
        with pytest.raises(GameError, match=r"observation\(state\)"):
            environments_of(stage_of(Counting(first)), 1)
    game = Counting(10**6 - 600)  # beyond the reach of the random walks
    assert all_actions_of(game) == ("more",)
    with pytest.raises(GameError, match=r"'less'.*all_actions\(\)"):
        history(environments_of(stage_of(game), 1), 0, 600)


def test_an_observation_may_not_change_its_shape():
    class Growing(Counting):
        def observation(self, state):
            return np.zeros(state + 1)

    with pytest.raises(GameError, match="stay the same"):
        history(environments_of(stage_of(Growing()), 1), 0, 1)
