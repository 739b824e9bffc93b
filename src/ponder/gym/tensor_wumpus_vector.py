"""Many tensor Wumpus caves, as a Gymnasium vector environment."""

import numbers
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from ponder.core import bits
from ponder.core.errors import InputError, unknown
from ponder.gym.tensor_wumpus import METADATA, frame_of, game_for, observation_space_of
from ponder.worlds.tensor_wumpus.batch import caves_on
from ponder.worlds.tensor_wumpus.planes import Array


class TensorWumpusVectorEnv(VectorEnv[Any, Any, Any]):
    """With the seed `s`, cave `i` plays the episodes that a single environment does with `s + i`."""

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        *,
        copy: bool = True,
        threads: int | None = None,
        device: str = "cpu",
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        **settings: Any,
    ) -> None:
        modes = {each.value: each for each in AutoresetMode}
        if (mode := modes.get(str(getattr(autoreset_mode, "value", None) or autoreset_mode))) is None:
            raise unknown("autoreset mode", str(autoreset_mode), modes)
        self.game, self.render_mode = game_for(render_mode, settings), render_mode
        self._caves = caves_on(device, self.game, num_envs, threads)
        self.num_envs, self._caves.copy, self._mode = self._caves.count, bool(copy), mode
        self.metadata = self.metadata | {"autoreset_mode": mode}
        self.single_observation_space = observation_space_of(self.game)
        self.single_action_space = spaces.Discrete(4)
        self.action_space = spaces.MultiDiscrete(np.full(self.num_envs, 4))
        self._is_ready = self._is_simple = False
        self._ended: Any = self._caves.held(np.zeros(self.num_envs, bool))

    @cached_property
    def observation_space(self) -> spaces.Space[Any]:  # type: ignore[override]
        """Made when it is asked for, as it takes four times the memory of an observation."""
        return batch_space(self.single_observation_space, self.num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        chosen = self._mask_of((options or {}).get("reset_mask"))
        if isinstance(seed, numbers.Integral):
            super().reset(seed=int(seed))
        if not self._is_ready:
            self._caves.sow(self.np_random.integers(2**63, size=self.num_envs), chosen)
        if seed is not None:
            seeds, given = self._seeds_of(seed)
            self._caves.sow(seeds[given & chosen], given & chosen)
        self._is_ready, self._is_simple = True, self._mode is AutoresetMode.NEXT_STEP
        self._ended = self._ended & ~self._caves.held(chosen)
        return self._caves.restart(chosen), {}

    def _mask_of(self, given: Any) -> Array:
        if given is None:
            return np.ones(self.num_envs, bool)
        mask = np.asarray(given.cpu() if hasattr(given, "cpu") else given)
        if mask.shape != (self.num_envs,) or mask.dtype != bool:
            raise InputError(f"reset_mask must be an array of {self.num_envs} bools, one for each cave.")
        if not (self._is_ready or mask.all()):
            raise gymnasium.error.ResetNeeded("The first reset() must be of every cave.")
        return mask

    def _seeds_of(self, seed: Any) -> tuple[Array, Array]:
        """A seed for each cave, and which of them count."""
        if isinstance(seed, numbers.Integral):
            return self._caves.seeds_from(int(seed)), np.ones(self.num_envs, bool)
        if np.shape(seed) != (self.num_envs,) or not all(
            isinstance(each, numbers.Integral | None) for each in seed
        ):
            raise InputError(f"A seed is a whole number, or a list of {self.num_envs}, one for each cave.")
        return np.array([bits.word(each or 0) for each in seed]), np.array(
            [each is not None for each in seed]
        )

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        if self._is_simple:
            return *self._caves.advance(actions), {}
        if not self._is_ready:
            raise gymnasium.error.ResetNeeded("Call reset() before step().")
        if self._ended.any():
            raise gymnasium.error.ResetNeeded(
                'Autoreset is off, and a cave has ended. Call reset(options={"reset_mask": terminated}).'
            )
        seen, rewards, ended, truncated = self._caves.advance(actions)
        if self._mode is AutoresetMode.DISABLED:
            self._ended = self._ended | ended
        elif ended.any():
            return self._caves.restart(ended), rewards, ended, truncated, _final_info(seen, ended)
        return seen, rewards, ended, truncated, {}

    def render(self) -> Any:
        if not self._is_ready:
            raise gymnasium.error.ResetNeeded("Call reset() before render().")
        caves = map(self._caves.cave, range(self.num_envs))
        return self.render_mode and tuple(frame_of(self.game, each, self.render_mode) for each in caves)


def _final_info(seen: Any, ended: Any) -> dict[str, Any]:
    """Only the rows that a mask marks mean anything."""
    return {"final_obs": seen, "_final_obs": ended, "final_info": {}, "_final_info": ended}
