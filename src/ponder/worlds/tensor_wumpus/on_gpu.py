"""Steps many caves on a GPU, one for each of its threads. PyTorch owns the memory, so nothing is copied."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from ponder.core.errors import needed
from ponder.native import gpu
from ponder.worlds.tensor_wumpus.batch import Caves
from ponder.worlds.tensor_wumpus.game import TensorWumpus
from ponder.worlds.tensor_wumpus.layouts import draw
from ponder.worlds.tensor_wumpus.planes import Array, Ink, observe
from ponder.worlds.tensor_wumpus.rules import PLAYING, Cave, Rules, step
from ponder.worlds.tensor_wumpus.storage import empty_caves, load, place_of, store


@cache
def kernel_for(rules: Rules, ink: Ink) -> Callable[..., None]:
    def advance(index: int, arrays: tuple[Array, ...], is_reset: bool) -> None:
        """In a reset, each action only says whether to begin the cave's next episode."""
        caves, seeds, actions, seen, rewards, ended = arrays
        cave, reward = load(caves, place_of(index), seeds[index]), 0.0
        if (actions[index] != 0) if is_reset else (cave.ending != PLAYING):
            cave = draw(rules, cave.seed)
            seeds[index] = cave.seed
        elif not is_reset:
            cave, reward = step(rules, cave, int(actions[index]))
        store(caves, place_of(index), cave)
        observe(rules, ink, cave, seen, index)
        rewards[index], ended[index] = reward, cave.ending != PLAYING

    return advance


class GpuCaves(Caves):
    def __init__(self, game: TensorWumpus, count: int, device: str) -> None:
        super().__init__(game, count)
        self._device, self._torch = gpu.Device(device), needed("torch", "gpu", "A GPU")
        self._caves = self.held(empty_caves(game.rules, self.count))
        self._seeds, self._outputs = self.held(np.zeros(self.count, np.int64)), list[Any]()

    def held(self, values: Any) -> Any:
        if isinstance(values, self._torch.Tensor):
            return values.to(self._device.place)
        return self._torch.tensor(np.ascontiguousarray(values), device=self._device.place)

    def sow(self, seeds: Array, chosen: Array) -> None:
        self._seeds[self.held(chosen)] = self.held(seeds)

    def restart(self, chosen: Any) -> Any:
        return self._launch(self.held(chosen), self._new_outputs(), is_reset=True)[0]

    def advance(self, actions: Any) -> tuple[Any, Any, Any, Any]:
        torch = self._torch
        if not isinstance(actions, torch.Tensor) and np.asarray(actions).dtype.kind not in "iu":
            raise self.refusal(np.asarray(actions))
        given = self.held(actions)
        is_whole = not (given.is_floating_point() or given.is_complex() or given.dtype == torch.bool)
        if given.shape != (self.count,) or not is_whole or (given.long() >> 2).any():
            raise self.refusal(given.numpy(force=True))
        if self.copy:
            return self._launch(given, self._new_outputs(), is_reset=False)
        self._outputs = self._outputs or self._new_outputs()
        return self._launch(given, self._outputs, is_reset=False)

    def _new_outputs(self) -> list[Any]:
        torch, place = self._torch, self._device.place
        shape, dtype = (self.count, *self.observation_shape), getattr(torch, self.game.dtype)
        return [
            torch.empty(shape, dtype=dtype, device=place),
            torch.empty(self.count, dtype=torch.float32, device=place),
            torch.empty(self.count, dtype=torch.bool, device=place),
            torch.zeros(self.count, dtype=torch.bool, device=place),
        ]

    def _launch(self, actions: Any, outputs: list[Any], is_reset: bool) -> tuple[Any, Any, Any, Any]:
        seen, rewards, ended, truncated = outputs
        as_ints = seen.view(-1).view(getattr(self._torch, f"int{8 * seen.itemsize}"))
        tensors = self._caves, self._seeds, actions.long().contiguous(), as_ints, rewards, ended
        self._device.launch(kernel_for(self.game.rules, self.game.ink), self.count, tensors, is_reset)
        return seen, rewards, ended, truncated

    def cave(self, index: int) -> Cave:
        return load(self._caves, place_of(index), self._seeds[index])
