"""The network that DQN trains. `network.py` plays it afterwards."""

from itertools import pairwise

import torch
from torch import Tensor, nn

from ponder.agents.network import Network


class QNetwork(nn.Module):
    """A dueling perceptron: its last layer gives the state's value, and each action's advantage."""

    centre: Tensor
    gain: Tensor
    reward_unit: Tensor

    def __init__(self, inputs: int, hidden: list[int], actions: int, generator: torch.Generator) -> None:
        super().__init__()
        self.weights, self.biases = [], []
        for n, (fan_in, fan_out) in enumerate(pairwise([inputs, *hidden, 1 + actions])):
            weight = torch.empty(fan_out, fan_in, dtype=torch.float32, device=generator.device)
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

    @torch.no_grad()
    def fit_rewards(self, rewards: Tensor, keep_values: bool) -> None:
        """Count values in units of the largest reward, so that one learning rate suits any game."""
        largest = rewards.abs().max()
        unit = torch.where(largest > 0, largest, self.reward_unit)
        if keep_values:
            self.weights[-1].mul_(self.reward_unit / unit)
            self.biases[-1].mul_(self.reward_unit / unit)
        self.reward_unit.copy_(unit)

    @torch.no_grad()
    def fit_inputs(self, observations: Tensor, keep_values: bool) -> None:
        """Give each input a mean of 0 and a range of 2."""
        rows = observations.float()
        centre, span = rows.mean(0), rows.amax(0) - rows.amin(0)
        gain = torch.where(span > 0, 2 / span, self.gain)
        if keep_values:
            self.biases[0].add_(self.weights[0] @ ((centre - self.centre) * self.gain))
            self.weights[0].mul_(self.gain / gain)
        self.centre.copy_(centre)
        self.gain.copy_(gain)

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
