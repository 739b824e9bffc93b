"""Steps caves a block at a time, in stages that have no branch for the processor to mispredict.

So the compiler can also step several caves with each instruction.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from ponder.worlds.tensor_wumpus.layouts import scatter, will_do
from ponder.worlds.tensor_wumpus.planes import Array, Ink, observe
from ponder.worlds.tensor_wumpus.rules import PLAYING, Rules, step
from ponder.worlds.tensor_wumpus.storage import ENDING, FIELDS, LANES, load, store


class Memory(NamedTuple):
    caves: Array
    seeds: Array
    waiting: Array
    """Room for each block to list the lanes that need a new layout."""


@cache
def kernel_for(rules: Rules, ink: Ink) -> Callable[..., bool]:
    """The settings are compiled in, which leaves no trace of the options that are off."""

    def advance(
        memory: Memory,
        actions: Array,
        seen: Array,
        rewards: Array,
        ended: Array,
        order: tuple[int, int, bool],
    ) -> bool:
        """Steps the caves from `first`, a multiple of LANES, up to `last`. A wrong action gives False.

        A cave that has ended ignores its action, and begins its next episode. In a reset, each action only
        says whether to do that.
        """
        (caves, seeds, waiting), (first, last, is_reset) = memory, order
        every_bit = 0
        for index in range(first, last):
            every_bit |= actions[index]
        if every_bit >> 2:
            return False

        for start in range(first, last, LANES):
            block, lanes, count = start * FIELDS, range(min(last - start, LANES)), 0
            endings = block + ENDING * LANES
            for lane in lanes:
                waiting[start + count] = lane
                count += actions[start + lane] != 0 if is_reset else caves[endings + lane] != PLAYING

            if not is_reset:
                for lane in lanes:  # those that have ended too, as that is quicker than to ask
                    cave = load(caves, block + lane, seeds[start + lane])
                    cave, rewards[start + lane] = step(rules, cave, actions[start + lane])
                    store(caves, block + lane, cave)

            while count:
                tries, count = count, 0
                for each in range(tries):
                    waiting[start + count] = lane = waiting[start + each]
                    cave = scatter(rules, seeds[start + lane])
                    store(caves, block + lane, cave)
                    seeds[start + lane], rewards[start + lane] = cave.seed, 0.0
                    count += not will_do(rules, cave)

            for lane in lanes:
                ended[start + lane] = caves[endings + lane] != PLAYING
            for lane in lanes:
                observe(rules, ink, load(caves, block + lane, 0), seen, start + lane)
        return True

    return advance
