"""The network that DQN trains. `network.py` plays it afterwards."""

from itertools import pairwise

import torch
from torch import Tensor, nn

from ponder.agents.network import Network
from ponder.agents.replay import Transitions


class QNetwork(nn.Module):
    """A dueling perceptron: its last layer gives the state's value, and each action's advantage."""

    centre: Tensor
    gain: Tensor
    reward_unit: Tensor

    def __init__(self, inputs: int, hidden: list[int], actions: int, generator: torch.Generator) -> None:
        super().__init__()
        self.weights, self.biases = [], []
        for n, (fan_in, fan_out) in enumerate(pairwise([inputs, *hidden, 1 + actions])):
            weight = torch.empty(fan_out, fan_in, device=generator.device)
            self.weights.append(nn.Parameter(weight.uniform_(-1, 1, generator=generator) / fan_in**0.5))
            self.biases.append(nn.Parameter(weight.new_zeros(fan_out)))
            self.register_parameter(f"weight{n}", self.weights[n])
            self.register_parameter(f"bias{n}", self.biases[n])
        self.register_buffer("centre", weight.new_zeros(inputs))
        self.register_buffer("gain", weight.new_ones(inputs))
        self.register_buffer("reward_unit", weight.new_ones(()))

    def forward(self, observations: Tensor) -> Tensor:
        signal = (observations.float() - self.centre).mul_(self.gain)
        for n, (weight, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
            signal = nn.functional.linear(signal.relu_() if n else signal, weight, bias)
        return _duel(signal)

    def calibrate(self, seen: Transitions, centred: bool) -> None:
        """Choose units in which this game's rewards and observations are about 1 in size."""
        largest = seen.rewards.abs().max()
        self.reward_unit.copy_(torch.where(largest > 0, largest, 1))
        if centred:
            rows = torch.cat([seen.before, seen.after]).float()
            span = rows.amax(0) - rows.amin(0)
            self.centre.copy_(rows.mean(0))
            self.gain.copy_(2 / torch.where(span > 0, span, span.max().clamp(min=1)))

    @torch.no_grad()
    def exported(self) -> Network:
        """The same function in the game's own units. Dueling is linear, so it folds into the last layer."""
        weights = [*self.weights[:-1], _duel(self.weights[-1].T).T * self.reward_unit]
        biases = [*self.biases[:-1], _duel(self.biases[-1]) * self.reward_unit]
        tensors = {"centre": self.centre, "gain": self.gain}
        for n, (weight, bias) in enumerate(zip(weights, biases, strict=True)):
            tensors |= {f"weight.{n}": weight, f"bias.{n}": bias}
        return Network({name: tensor.detach().cpu().numpy().copy() for name, tensor in tensors.items()})


def _duel(outputs: Tensor) -> Tensor:
    value, advantages = outputs[..., :1], outputs[..., 1:]
    return value + advantages - advantages.mean(-1, keepdim=True)
