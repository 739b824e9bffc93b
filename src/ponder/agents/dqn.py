"""Deep Q-learning, with replay, a target network, double Q-values and a dueling head."""

import copy
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

import numpy as np

from ponder.agents.dqn_options import OPTIONS
from ponder.agents.learning import Array, Environments, Feedback
from ponder.agents.network import Network, check_arrays
from ponder.core.errors import InputError, needed
from ponder.core.settings import resolve

needed("torch", "learn", "DQN")

import torch  # noqa: E402
from torch import Tensor  # noqa: E402

from ponder.agents.q_network import QNetwork  # noqa: E402
from ponder.agents.replay import Replay, Transitions  # noqa: E402

WARM_UP = 2_000
"""Transitions gathered before the first update."""
EXPLORING = 0.2
"""The part of the training in which the share of random actions falls from 1."""


class DQN:
    _now: Feedback

    def __init__(self, environments: Environments, seed: int, device: str = "cpu", **options: Any) -> None:
        self.options = SimpleNamespace(**resolve(OPTIONS, options, "dqn"))
        self.environments, self.seed, self.device = environments, seed, _device(device)
        self.steps = self.updates = 0
        self._begin()
        inputs = int(np.prod(environments.observation_shape))
        hidden = [self.options.width] * self.options.layers
        self.online = QNetwork(inputs, hidden, environments.action_count, self.generator)
        self.target = copy.deepcopy(self.online)
        self.optimiser = torch.optim.Adam(self.online.parameters(), fused=True)

    def learn(self, progress: float) -> None:
        """Take one step in every game, and make the updates that those steps have earned."""
        options, left = self.options, max(0, 1 - progress)
        with _one_thread(), torch.set_grad_enabled(True):
            # Random actions die out: they break the greedy policy's loops, and so hide them from it.
            taken = self._act(epsilon=max(options.epsilon * left, 1 - progress / EXPLORING))
            if len(self.replay) < min(WARM_UP, options.memory):
                return
            self._updates_due += taken * options.reuse / options.batch
            self.optimiser.param_groups[0]["lr"] = options.rate * left
            while self._updates_due >= 1:
                self._updates_due -= 1
                self._update()

    @torch.no_grad()
    def _act(self, epsilon: float) -> int:
        now = self._now
        values = self.online(now.observations)
        # The best of random values is a random action.
        noise = torch.rand(values.shape, generator=self.generator, device=self.device)
        explores = torch.rand((len(values), 1), generator=self.generator, device=self.device) < epsilon
        actions = _best(torch.where(explores, noise, values), now.masks)
        after = self._tensors(self.environments.step(actions if actions.is_cuda else actions.numpy()))
        # A game that had ended spent this step on starting again, which is no transition.
        playing = (~(now.terminated | now.truncated)).nonzero()[:, 0]
        # Only termination ends the future: an episode that was cut short still had one.
        columns = now.observations, actions, after.rewards, after.observations, after.terminated, after.masks
        self.replay.add(Transitions(*(column.index_select(0, playing) for column in columns)))
        self._now = after
        self.steps += len(playing)
        return len(playing)

    def _update(self) -> None:
        if self.updates % self.options.refresh == 0:
            self._refresh()
        batch = self.replay.sample(self.options.batch, self.generator)
        with torch.no_grad():
            # One network picks the next action and the other values it, so lucky errors are not compounded.
            picked = _best(self.online(batch.after), batch.legal_after)
            future = _chosen(self.target(batch.after), picked).masked_fill(batch.terminated, 0)
            wanted = batch.rewards / self.online.reward_unit + self.options.discount * future
        loss = torch.nn.functional.mse_loss(_chosen(self.online(batch.before), batch.actions), wanted)
        self.optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        self.optimiser.step()
        self.updates += 1

    def _refresh(self) -> None:
        # Better play meets larger numbers, so the units are fitted again, ever more rarely.
        if (self.updates // self.options.refresh).bit_count() <= 1:
            has_learnt = self.updates > 0
            self.online.fit_rewards(self.replay.everything().rewards, has_learnt)
            if self.options.inputs == "centred":
                self.online.fit_inputs(self.replay.sample(WARM_UP, self.generator).before, has_learnt)
        self.target.load_state_dict(self.online.state_dict())

    def policy(self) -> Network:
        return self.online.exported()

    def checkpoint(self) -> dict[str, Array]:
        """The replay memory is left out: it is large, and soon filled again."""
        arrays = {name: tensor.cpu().numpy().copy() for name, tensor in self._lasting().items()}
        return arrays | {"steps": np.array([self.steps]), "updates": np.array([self.updates])}

    def restore(self, arrays: Mapping[str, Array]) -> None:
        check_arrays(arrays, {name: own.shape for name, own in self.checkpoint().items()}, "The checkpoint")
        for name, tensor in self._lasting().items():
            tensor.copy_(torch.tensor(arrays[name]).view_as(tensor))
        self.steps, self.updates = int(arrays["steps"][0]), int(arrays["updates"][0])
        self._begin()

    def _lasting(self) -> dict[str, Tensor]:
        """The tensors of a checkpoint. Writing to them changes the learner."""
        tensors = self.online.state_dict(prefix="online.") | self.target.state_dict(prefix="target.")
        for name, parameter in self.online.named_parameters():
            state = self.optimiser.state[parameter]
            if not state:  # Adam would make these at its first step.
                zeros = torch.zeros_like(parameter)
                state.update(step=zeros.new_zeros(()), exp_avg=zeros, exp_avg_sq=zeros.clone())
            tensors |= {f"adam.{name}.{part}": tensor for part, tensor in state.items()}
        return {name: tensor if tensor.ndim else tensor[None] for name, tensor in tensors.items()}

    def _begin(self) -> None:
        """Start new games. Their seed depends on the steps so far, so that a resumed run repeats none."""
        games, choices = np.random.SeedSequence([self.seed % 2**64, self.steps]).generate_state(2, np.uint64)
        self.generator = torch.Generator(self.device).manual_seed(int(choices))
        self.replay = Replay(self.options.memory)
        self._updates_due = 0.0
        self._now = self._tensors(self.environments.reset(int(games) >> 2))

    def _tensors(self, feedback: Feedback) -> Feedback:
        observations, rewards, terminated, truncated = (
            torch.as_tensor(array, device=self.device) for array in feedback[:4]
        )
        if feedback.masks is None:
            masks = terminated.new_ones((len(rewards), self.environments.action_count))
        else:
            masks = torch.as_tensor(feedback.masks, device=self.device)
        rows = observations.reshape(len(rewards), -1)
        return Feedback(rows, rewards.float(), terminated.bool(), truncated.bool(), masks.bool())


def _best(values: Tensor, legal: Tensor) -> Tensor:
    return torch.where(legal, values, -torch.inf).argmax(1)


def _chosen(values: Tensor, actions: Tensor) -> Tensor:
    return values.gather(1, actions[:, None])[:, 0]


def _device(name: str) -> torch.device:
    if name not in ("cpu", "cuda"):
        raise InputError(f"device={name} will not do for DQN. It must be cpu or cuda.")
    if name == "cuda" and not torch.cuda.is_available():
        raise InputError(
            f"device=cuda needs a GPU, and PyTorch {torch.__version__} finds none. Use device=cpu."
        )
    return torch.device(name)


@contextmanager
def _one_thread() -> Iterator[None]:
    """Networks this small gain little from more, and sums then come out the same on any number of cores."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)
