"""Steps many caves in one call into compiled code, or one call for each core."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from ponder.core import workers
from ponder.native.kernels import Call
from ponder.worlds.tensor_wumpus.batch import Caves
from ponder.worlds.tensor_wumpus.blocks import kernel_for, new_desk
from ponder.worlds.tensor_wumpus.game import TensorWumpus
from ponder.worlds.tensor_wumpus.planes import Array
from ponder.worlds.tensor_wumpus.rules import Cave
from ponder.worlds.tensor_wumpus.storage import ENDING, LANES, empty_caves, load, place_of

CAVES_A_THREAD = 2**13  # fewer take less time than waking a thread does
ACTIONS, REWARDS, FLAGS = np.dtype(np.int64), np.dtype(np.float32), np.dtype(bool)


class CpuCaves(Caves):
    def __init__(self, game: TensorWumpus, count: int, threads: int | None) -> None:
        super().__init__(game, count)
        count, self._outputs = self.count, list[Array]()
        self._shape, self._dtype = (count, *self.observation_shape), np.dtype(game.dtype)
        self._caves, self._seeds = empty_caves(game.rules, count), np.zeros(count, np.int64)
        used = max(min(workers.cores(threads), count // CAVES_A_THREAD), 1)
        share = -(-count // (used * LANES)) * LANES
        self._parts = [(first, min(first + share, count)) for first in range(0, count, share)]
        self._calls = [self._new_call() for _ in self._parts]
        self._runs = [each.direct() for each in self._calls]
        self.run = self._runs[0]
        """The kernel itself, which checks nothing of its arrays."""
        self._pool = ThreadPoolExecutor(used - 1) if used > 1 else None

    def _new_call(self) -> Call:
        rules, dtypes = self.game.rules, (ACTIONS, f"i{self._dtype.itemsize}", REWARDS, FLAGS)
        passed = *(np.zeros(1, each) for each in dtypes), (0, 0, False)
        call = Call(
            kernel_for(rules, self.game.ink), self._caves, self._seeds, new_desk(rules), passed=passed
        )
        call.load("the caves of tensor-wumpus")
        return call

    def sow(self, seeds: Array, chosen: Array) -> None:
        self._seeds[chosen] = seeds

    def restart(self, chosen: Any) -> Array:
        return self.advance(np.asarray(chosen, ACTIONS), is_reset=True)[0]

    def advance(self, actions: Any, is_reset: bool = False) -> tuple[Array, Array, Array, Array]:
        count, given = self.count, np.asarray(actions, order="C")
        if given.shape != (count,) or given.dtype.kind not in "iu":
            raise self.refusal(given)
        actions = given if given.dtype is ACTIONS else given.astype(ACTIONS)
        if self.copy or is_reset or not self._outputs:
            seen, rewards = np.empty(self._shape, self._dtype), np.empty(count, REWARDS)
            ended, truncated = np.empty(count, FLAGS), np.zeros(count, FLAGS)
            if not (self.copy or is_reset):
                self._outputs = [seen, rewards, ended, truncated]
        else:
            seen, rewards, ended, truncated = self._outputs
        if self._pool:
            is_done = self._share_out(self._pool, (actions, seen, rewards, ended), is_reset)
        else:
            (is_done,) = self.run((actions, seen, rewards, ended, (0, count, is_reset)))
        if not is_done:
            raise self.refusal(given)
        return seen, rewards, ended, truncated

    def _share_out(self, pool: ThreadPoolExecutor, arrays: tuple[Array, ...], is_reset: bool) -> bool:
        if np.bitwise_or.reduce(arrays[0]) >> 2:  # before any thread has changed a cave
            return False
        own, *others = ((*arrays, (*part, is_reset)) for part in self._parts)
        pending = [pool.submit(*each) for each in zip(self._runs[1:], others, strict=True)]
        self.run(own)
        return all(each.result()[0] for each in pending)

    def ending(self, index: int) -> int:
        ending: int = self._caves.item(place_of(index) + ENDING * LANES)
        return ending

    def cave(self, index: int) -> Cave:
        return load(self._caves, place_of(index), self._seeds[index])
