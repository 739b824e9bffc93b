"""Steps caves a block at a time, in stages that have no branch for the processor to mispredict.

So the compiler can also step several caves with each instruction.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from ponder.native.marks import inlined
from ponder.worlds.tensor_wumpus.layouts import CUT_OFF, UNSETTLED, can_reach_gold, flood, is_dealt, scatter
from ponder.worlds.tensor_wumpus.planes import Array, Ink, observe
from ponder.worlds.tensor_wumpus.rules import PLAYING, Rules, step
from ponder.worlds.tensor_wumpus.storage import ENDING, FIELDS, LANES, empty_caves, load, store


class Desk(NamedTuple):
    """Where one thread draws the layouts of one block."""

    lanes: Array
    """Of the caves that wait for one."""
    seeds: Array
    drafts: Array
    verdicts: Array


def new_desk(rules: Rules) -> Desk:
    lanes, seeds, verdicts = np.zeros((3, LANES), np.int64)
    return Desk(lanes, seeds, empty_caves(rules, LANES), verdicts)


@inlined
def draw_once(rules: Rules, caves: Array, seeds: Array, start: int, desk: Desk, count: int) -> int:
    """Give a layout to each waiting cave. Returns how many go on waiting, since theirs will not do."""
    for each in range(count):
        desk.seeds[each] = seeds[start + desk.lanes[each]]
    for each in range(count):
        cave = scatter(rules, desk.seeds[each])
        store(desk.drafts, each, cave)
        verdict = flood(rules, cave, cave.adventurer)[1]
        desk.seeds[each], desk.verdicts[each] = cave.seed, verdict if is_dealt(rules, cave) else CUT_OFF
    left = 0
    for each in range(count):
        desk.lanes[left] = lane = desk.lanes[each]
        cave, verdict = load(desk.drafts, each, desk.seeds[each]), desk.verdicts[each]
        store(caves, start * FIELDS + lane, cave)
        seeds[start + lane] = cave.seed
        left += not can_reach_gold(rules, cave) if verdict == UNSETTLED else verdict == CUT_OFF
    return left


@cache
def kernel_for(rules: Rules, ink: Ink) -> Callable[..., bool]:
    """The settings are compiled in, which leaves no trace of the options that are off."""

    def advance(
        caves: Array,
        seeds: Array,
        desk: Desk,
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
        first, last, is_reset = order
        every_bit = 0
        for index in range(first, last):
            every_bit |= actions[index]
        if every_bit >> 2:
            return False

        for start in range(first, last, LANES):
            block, lanes, count = start * FIELDS, range(min(last - start, LANES)), 0
            endings = block + ENDING * LANES
            for lane in lanes:
                desk.lanes[count] = lane
                count += actions[start + lane] != 0 if is_reset else caves[endings + lane] != PLAYING

            if not is_reset:
                for lane in lanes:  # those that have ended too, as that is quicker than to ask
                    cave = load(caves, block + lane, seeds[start + lane])
                    after, reward = step(rules, cave, actions[start + lane])
                    store(caves, block + lane, after)
                    rewards[start + lane] = reward if cave.ending == PLAYING else 0.0

            while count:
                count = draw_once(rules, caves, seeds, start, desk, count)

            for lane in lanes:
                ended[start + lane] = caves[endings + lane] != PLAYING
            for lane in lanes:
                observe(rules, ink, load(caves, block + lane, 0), seen, start + lane)
        return True

    return advance
