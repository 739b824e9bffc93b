"""Many caves, stepped together: what is the same on every device."""

import numbers
from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from ponder.agents.learning import Feedback
from ponder.core import bits
from ponder.core.errors import InputError, unknown
from ponder.worlds.tensor_wumpus.game import TensorWumpus
from ponder.worlds.tensor_wumpus.planes import Array
from ponder.worlds.tensor_wumpus.rules import ACTIONS, Cave
from ponder.worlds.tensor_wumpus.stepping import load

MOST_CAVES = 2**26
WHAT_ACTIONS_ARE = "An action is a whole number: 0 (up), 1 (right), 2 (down) or 3 (left)."


class Caves(ABC):
    action_count = len(ACTIONS)

    def __init__(self, game: TensorWumpus, count: int) -> None:
        if not isinstance(count, numbers.Integral) or not 1 <= count <= MOST_CAVES:
            raise InputError(f"The number of caves must be from 1 to {MOST_CAVES:,}, not {count!r}.")
        self.game, self.count, self.observation_shape = game, int(count), game.observation_shape
        self.copy = True
        """If false, each step writes over the arrays of the last."""

    def reset(self, seed: int) -> Feedback:
        self.sow(np.arange(self.count) + np.int64(bits.word(seed)))
        return self.restart(np.ones(self.count, bool))

    def step(self, actions: Any) -> Feedback:
        return Feedback(*self.advance(actions), None)

    def cave(self, index: int) -> Cave:
        return Cave(*map(int, load(self.rows(slice(index, index + 1)), 0)))

    def refusal(self, actions: Array) -> InputError:
        if actions.shape != (self.count,):
            return InputError(f"The actions must have the shape ({self.count},), not {actions.shape}.")
        if actions.dtype.kind not in "iu":
            return InputError(f"The actions have the dtype {actions.dtype}. {WHAT_ACTIONS_ARE}")
        cave = int(np.flatnonzero(~np.isin(actions, ACTIONS))[0])
        return InputError(f"Cave {cave} was given the action {actions[cave]}. {WHAT_ACTIONS_ARE}")

    @abstractmethod
    def sow(self, seeds: Array, chosen: Array | slice = slice(None)) -> None:
        """Give caves the seeds of their next episodes."""

    @abstractmethod
    def restart(self, chosen: Any) -> Feedback:
        """Begin the next episode in the caves that a mask chooses."""

    @abstractmethod
    def advance(self, actions: Any) -> tuple[Any, Any, Any, Any]:
        """The observations, rewards, terminations and truncations. Wrong actions change nothing."""

    @abstractmethod
    def rows(self, part: slice) -> Array: ...


def caves_on(device: str, game: TensorWumpus, count: int, threads: int | None) -> Caves:
    name = str(device).strip().lower()
    if name == "cpu":
        from ponder.worlds.tensor_wumpus.on_cpu import CpuCaves

        return CpuCaves(game, count, threads)
    if name.partition(":")[0] in ("cuda", "gpu"):
        from ponder.worlds.tensor_wumpus.on_gpu import GpuCaves

        return GpuCaves(game, count, name.replace("gpu", "cuda"))
    raise unknown("device", str(device), ["cpu", "cuda"])
