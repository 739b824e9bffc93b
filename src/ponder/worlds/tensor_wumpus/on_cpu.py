"""Steps many caves in one call into compiled code, or one call for each core."""

from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from ponder.agents.learning import Feedback
from ponder.core import workers
from ponder.native.kernels import Call
from ponder.worlds.tensor_wumpus.batch import Caves
from ponder.worlds.tensor_wumpus.game import TensorWumpus
from ponder.worlds.tensor_wumpus.planes import Array
from ponder.worlds.tensor_wumpus.stepping import FIELDS, SEED, Outputs, advance

CAVES_A_THREAD = 2**13  # fewer take less time than waking a thread does
ORDERS, REWARDS, FLAGS = np.dtype(np.int64), np.dtype(np.float32), np.dtype(bool)


@cache
def kernel_for(game: TensorWumpus) -> Any:
    """The settings are compiled in, which leaves no trace of the options that are off."""
    rules, stamps = game.rules, game.stamps

    def advance_all(
        caves: Array, orders: Array, seen: Array, rewards: Array, ended: Array, part: tuple[int, int, bool]
    ) -> bool:
        first, last, is_reset = part
        every_bit = 0
        for index in range(first, last):
            every_bit |= orders[index]
        if every_bit >> 2:
            return False
        for index in range(first, last):
            advance(rules, stamps, caves, index, orders[index], is_reset, Outputs(seen, rewards, ended))
        return True

    return advance_all


class CpuCaves(Caves):
    def __init__(self, game: TensorWumpus, count: int, threads: int | None) -> None:
        super().__init__(game, count)
        self._caves, self._outputs = np.zeros((self.count, FIELDS), np.int64), list[Array]()
        self._shape, self._dtype = (self.count, *self.observation_shape), np.dtype(game.dtype)
        examples = (np.zeros(1, each) for each in (ORDERS, game.stamps.table.dtype, REWARDS, FLAGS))
        self._call = Call(kernel_for(game), self._caves, passed=(*examples, (0, 0, False)))
        self._call.load("the caves of tensor-wumpus")
        self._entry, self._first, self._last = self._call.direct()
        used = max(min(workers.cores(threads), self.count // CAVES_A_THREAD), 1)
        self._parts = list(pairwise(self.count * part // used for part in range(used + 1)))
        self._pool = ThreadPoolExecutor(used - 1) if used > 1 else None

    def sow(self, seeds: Array, chosen: Array | slice = slice(None)) -> None:
        self._caves[chosen, SEED] = seeds

    def restart(self, chosen: Any) -> Feedback:
        return Feedback(*self.advance(chosen.astype(ORDERS), is_reset=True), None)

    def advance(self, actions: Any, is_reset: bool = False) -> tuple[Array, Array, Array, Array]:
        count, orders = self.count, np.asarray(actions, order="C")
        if orders.shape != (count,) or orders.dtype.kind not in "iu":
            raise self.refusal(orders)
        if orders.dtype != ORDERS:
            orders = orders.astype(ORDERS)
        if self.copy or not self._outputs:
            seen, rewards = np.empty(self._shape, self._dtype), np.empty(count, REWARDS)
            ended, truncated = np.empty(count, FLAGS), np.zeros(count, FLAGS)
            if not self.copy:
                self._outputs = [seen, rewards, ended, truncated]
        else:
            seen, rewards, ended, truncated = self._outputs
        if self._pool:
            is_done = self._share_out(self._pool, (orders, seen, rewards, ended), is_reset)
        else:
            (is_done,) = self._entry(self._first, (orders, seen, rewards, ended, (0, count, is_reset)), self._last)
        if not is_done:
            raise self.refusal(np.asarray(actions))
        return seen, rewards, ended, truncated

    def _share_out(self, pool: ThreadPoolExecutor, arrays: tuple[Array, ...], is_reset: bool) -> bool:
        if np.bitwise_or.reduce(arrays[0]) >> 2:  # before any thread has changed a cave
            return False
        own, *others = ((self._first, (*arrays, (*part, is_reset)), self._last) for part in self._parts)
        pending = [pool.submit(self._entry, *each) for each in others]
        self._entry(*own)
        return all(each.result()[0] for each in pending)

    def rows(self, part: slice) -> Array:
        return self._caves[part]
