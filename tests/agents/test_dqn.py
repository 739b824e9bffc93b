import numpy as np
import pytest

from ponder.agents.learning import Feedback
from ponder.agents.network import Network
from ponder.core.errors import InputError

STATES, ACTIONS, DISCOUNT = 6, 3, 0.8
SMALL = {"width": 32, "layers": 1, "batch": 128, "refresh": 10, "discount": DISCOUNT, "rate": 0.01}


@pytest.fixture
def torch():
    return pytest.importorskip("torch", reason="PyTorch is not installed")


@pytest.fixture
def dqn(torch):
    from ponder.agents.dqn import DQN

    return DQN


class Maze:
    """A random decision process. State 0 ends it, and it is cut short at every third step."""

    count, action_count, observation_shape = 128, ACTIONS, (2, STATES // 2)

    def __init__(self, seed, reward_scale=1.0, input_scale=1.0):
        rng, shape = np.random.default_rng(seed), (STATES, ACTIONS)
        self.leads_to = rng.integers(STATES, size=shape)
        self.leads_to[1, 0] = 0
        self.pays = rng.uniform(-1, 1, shape) * reward_scale
        self.legal = (rng.random(shape) < 0.5) | (np.arange(ACTIONS) == 0)
        self.looks = (np.eye(STATES) + 5).reshape(STATES, *self.observation_shape) * input_scale
        self.actions_taken, self.seeds = 0, []

    def reset(self, seed):
        self.seeds.append(seed)
        self.rng, self.ended = np.random.default_rng(seed), np.ones(self.count, bool)
        self.at, self.age = np.zeros((2, self.count), int)
        return self.step(self.at)

    def step(self, actions):
        assert (self.legal[self.at, actions] | self.ended).all()
        self.actions_taken += np.count_nonzero(~self.ended)
        rewards = np.where(self.ended, 0, self.pays[self.at, actions])
        starts = self.rng.integers(1, STATES, self.count)
        self.at = np.where(self.ended, starts, self.leads_to[self.at, actions])
        self.age = np.where(self.ended, 0, self.age + 1)
        terminated, truncated = self.at == 0, self.age == 3
        self.ended = terminated | truncated
        return Feedback(self.looks[self.at], rewards, terminated, truncated, self.legal[self.at])

    def true_values(self):
        values = np.zeros((STATES, ACTIONS))
        for _ in range(200):
            best = np.where(self.legal, values, -np.inf).max(1) * (np.arange(STATES) > 0)
            values = self.pays + DISCOUNT * best[self.leads_to]
        return values


def practise(learner, rounds):
    for done in range(rounds):
        learner.learn(done / rounds)
    return learner


def are_equal(first, second):
    return first.keys() == second.keys() and all(np.array_equal(first[name], second[name]) for name in first)


@pytest.mark.parametrize(("seed", "reward_scale", "input_scale"), [(1, 1, 1), (2, 1e4, 1e-3), (3, 1e-3, 1e4)])
def test_it_learns_the_values_of_value_iteration_on_any_scale(dqn, seed, reward_scale, input_scale):
    maze = Maze(seed, reward_scale, input_scale)
    learner = practise(dqn(maze, seed, epsilon=0.5, **SMALL), 600)
    errors = (learner.policy().batch_values(maze.looks) - maze.true_values()) / reward_scale
    assert np.abs(errors[1:][maze.legal[1:]]).max() < 0.03
    assert learner.steps == maze.actions_taken


def test_a_seed_fixes_the_result_and_torch_is_left_as_it_was(dqn, torch):
    threads = torch.get_num_threads()
    torch.set_num_threads(3)
    try:
        generator = torch.get_rng_state()
        first, again, other = (practise(dqn(Maze(1), seed, **SMALL), 40) for seed in (5, 5, -6))
        assert torch.get_num_threads() == 3
    finally:
        torch.set_num_threads(threads)
    assert torch.equal(generator, torch.get_rng_state())
    assert first.updates > 0
    assert are_equal(first.checkpoint(), again.checkpoint())
    assert not are_equal(first.policy().arrays, other.policy().arrays)


def test_a_restored_learner_makes_the_same_next_update_and_meets_new_games(dqn):
    first, second = practise(dqn(Maze(1), 1, **SMALL), 45), dqn(maze := Maze(1), 1, **SMALL)
    saved, policy = first.checkpoint(), first.policy()
    second.restore(saved)
    assert (second.steps, second.updates) == (first.steps, first.updates)
    assert are_equal(second.policy().arrays, policy.arrays)
    assert len(set(maze.seeds)) == 2

    second.replay = first.replay
    for learner in first, second:
        learner.generator.manual_seed(0)
        learner.optimiser.param_groups[0]["lr"] = 0.01
        learner._update()
    assert are_equal(first.checkpoint(), second.checkpoint())
    assert not are_equal(first.checkpoint(), saved)
    assert not are_equal(first.policy().arrays, policy.arrays)


def test_a_checkpoint_of_another_network_is_refused(dqn):
    with pytest.raises(InputError, match=r"checkpoint's array .* has the shape"):
        dqn(Maze(1), 1, width=8).restore(dqn(Maze(1), 1, width=9).checkpoint())


@pytest.mark.parametrize("hidden", [[], [7, 5]])
def test_new_units_and_export_leave_the_values_alone(torch, hidden):
    from ponder.agents.q_network import QNetwork

    generator = torch.Generator().manual_seed(1)
    network, rows = QNetwork(4, hidden, 3, generator), torch.rand((20, 4), generator=generator)
    values = network(rows).detach().numpy()
    for scale in 9, 0.5:
        network.fit_inputs(rows * scale + 2, keep_values=True)
        network.fit_rewards(rows * scale, keep_values=True)
        assert network.reward_unit == rows.max() * scale
        assert network.exported().batch_values(rows.numpy()) == pytest.approx(values, abs=1e-5)


def test_replay_keeps_the_latest(torch):
    from ponder.agents.replay import Replay, Transitions

    replay, added = Replay(10), 0
    for size in np.random.default_rng(1).integers(11, size=30).tolist():
        replay.add(Transitions(*[torch.arange(added, added + size)] * 6))
        added += size
        assert sorted(replay.everything().rewards.tolist()) == list(range(added))[-10:]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"widht": 3}, "Did you mean 'width'"),
        ({"rate": 0}, "above 0"),
        ({"discount": 1.5}, "from 0 to 1"),
        ({"device": "tpu"}, "cpu or cuda"),
        ({"device": "cuda"}, "needs a GPU"),
        ({"memory": 10**8}, "more than 4 GiB"),
    ],
)
def test_bad_options(dqn, torch, monkeypatch, options, message):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(InputError, match=message):
        dqn(Maze(1), 1, **options).learn(0)


ARRAYS = {
    "centre": np.array([1.0, 0.0]),
    "gain": np.array([2.0, 1.0]),
    "weight.0": np.array([[1.0, 1.0], [-1.0, 0.0], [0.0, 1.0]]),
    "bias.0": np.array([0.0, 1.0, 1.0]),
    "weight.1": np.array([[1.0, 10.0, -3.0]]),
    "bias.1": np.array([0.5]),
}


def test_a_network_worked_by_hand():
    # The inputs become 4 and 5, and the hidden layer 9, 0 and 6.
    assert Network(ARRAYS).batch_values(np.array([[3, 5]])).tolist() == [[9 - 18 + 0.5]]
    with pytest.raises(InputError, match="observations of 2 numbers, and this game's have 3"):
        Network(ARRAYS).batch_values(np.zeros((1, 3)))


@pytest.mark.parametrize("name", ARRAYS)
def test_a_damaged_network_is_refused(name):
    good = ARRAYS[name]
    for bad in good * np.nan, good + np.inf, good[..., :0], good[None], good.astype(str), np.array(1.0):
        with pytest.raises(InputError, match="The network"):
            Network(ARRAYS | {name: bad})
    for arrays in {key: each for key, each in ARRAYS.items() if key != name}, ARRAYS | {name + "x": good}, {}:
        with pytest.raises(InputError, match="The network"):
            Network(arrays)
