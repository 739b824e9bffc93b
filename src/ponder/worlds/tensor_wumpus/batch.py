"""Many caves, stepped together: what is the same on every device."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from ponder.agents.learning import Feedback
from ponder.core import bits
from ponder.core.errors import InputError, unknown
from ponder.worlds.tensor_wumpus.game import TensorWumpus
from ponder.worlds.tensor_wumpus.planes import Array
from ponder.worlds.tensor_wumpus.rules import ACTIONS, Cave

MOST_CAVES = 2**26
WHAT_ACTIONS_ARE = "An action is a whole number: 0 (up), 1 (right), 2 (down) or 3 (left)."


class Caves(ABC):
    action_count = len(ACTIONS)

    def __init__(self, game: TensorWumpus, count: int) -> None:
        if not isinstance(count, int | np.integer) or not 1 <= count <= MOST_CAVES:
            raise InputError(f"The number of caves must be from 1 to {MOST_CAVES:,}, not {count!r}.")
        self.game, self.count, self.observation_shape = game, int(count), game.observation_shape
        self.copy = True
        """If false, each step writes over the arrays of the last."""

    def reset(self, seed: int) -> Feedback:
        every = np.ones(self.count, bool)
        self.sow(self.seeds_from(seed), every)
        seen = self.restart(every)
        rewards, ended, truncated = (self.held(np.zeros(self.count, each)) for each in ("f4", "?", "?"))
        return Feedback(seen, rewards, ended, truncated, None)

    def seeds_from(self, first: int) -> Array:
        return np.arange(self.count) + np.int64(bits.word(first))

    def step(self, actions: Any) -> Feedback:
        return Feedback(*self.advance(actions), None)

    def held(self, values: Any) -> Any:
        """An array, as this device holds it."""
        return values

    def refusal(self, actions: Array) -> InputError:
        if actions.shape != (self.count,):
            return InputError(f"The actions must have the shape ({self.count},), not {actions.shape}.")
        if actions.dtype.kind not in "iu":
            return InputError(f"The actions have the dtype {actions.dtype}. {WHAT_ACTIONS_ARE}")
        cave = int(np.flatnonzero(~np.isin(actions, ACTIONS))[0])
        return InputError(f"Cave {cave} was given the action {actions[cave]}. {WHAT_ACTIONS_ARE}")

    @abstractmethod
    def sow(self, seeds: Array, chosen: Array) -> None:
        """Give the caves that a mask chooses the seeds of their next episodes."""

    @abstractmethod
    def restart(self, chosen: Any) -> Any:
        """Begin the next episode in the caves that a mask chooses. Returns every cave's observation."""

    @abstractmethod
    def advance(self, actions: Any) -> tuple[Any, Any, Any, Any]:
        """The observations, rewards, terminations and truncations. Wrong actions change nothing."""

    @abstractmethod
    def cave(self, index: int) -> Cave: ...


def caves_on(device: str, game: TensorWumpus, count: int, threads: int | None) -> Caves:
    name = str(device).strip().lower()
    if name == "cpu":
        from ponder.worlds.tensor_wumpus.on_cpu import CpuCaves

        return CpuCaves(game, count, threads)
    if name.partition(":")[0] in ("cuda", "gpu"):
        from ponder.worlds.tensor_wumpus.on_gpu import GpuCaves

        return GpuCaves(game, count, name.replace("gpu", "cuda"))
    raise unknown("device", str(device), ["cpu", "cuda"])
