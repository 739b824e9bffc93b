"""Draws the whole course of a fire at once. This code runs both compiled and interpreted.

At each step a cell with K burning neighbours catches fire with probability 1 - (1 - q)**K. That is as if
each burning neighbour tried on its own, with chance q, at every step. So the wait for a neighbour's first
success can be drawn ahead, and a cell burns at the earliest of those times: first-passage percolation.
"""

import functools
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ponder.core import bits, chance
from ponder.worlds.ship.chart import NEVER, Times, steps_of

SLOTS = 256  # of the wheel
NO_EVENT = -1
TABLE_BITS = 10


@dataclass(frozen=True)
class Waits:
    """The number of tries until the first success."""

    scale: float
    table: Times
    """By the top bits of a random word: the wait, where they settle it, and otherwise 0."""

    def draw(self, word: int) -> int:
        quick = int(self.table[bits.shift_right(word, 64 - TABLE_BITS)])
        return quick or self.at((bits.shift_right(word, 11) + 1) * 2.0**-53)

    def at(self, uniform: float) -> int:
        return 1 + int(min(math.log(uniform) * self.scale, NEVER))


@functools.lru_cache(maxsize=64)
def waits_for(q: float) -> Waits:
    """A table spares most draws a logarithm."""
    scale = 0.0 if q == 1 else 1 / math.log1p(-max(q, 1e-300))
    waits, size = Waits(scale, np.zeros(2**TABLE_BITS, np.int32)), 2**TABLE_BITS
    edges = [waits.at(max(at / size, 2.0**-53)) for at in range(size + 1)]
    waits.table[:] = [low * (low == high) for low, high in itertools.pairwise(edges)]
    return waits


@dataclass(frozen=True)
class Wheel:
    """The ignitions to come, in a list for each step. Steps that are SLOTS apart share a list."""

    heads: Times
    cells: Times
    steps: Times
    links: Times


def new_wheel(cells: int) -> Wheel:
    most = 2 * cells  # one event for each pair of neighbours
    return Wheel(
        np.empty(SLOTS, np.int32),
        np.empty(most, np.int32),
        np.empty(most, np.int32),
        np.empty(most, np.int32),
    )


def spread(
    times: Times, burning: Times, stride: int, waits: Waits, seed: int, horizon: int, wheel: Wheel
) -> Iterator[tuple[int, int]]:
    """Each cell that catches fire by the step `horizon`, with its step, in order. The caller may stop early.

    `times` holds 0 for burning cells, BLOCKED or NEVER, and gets the ignition times; those after the last
    one given are not final. `burning` lists at least the burning cells that can spread, and they come first.
    """
    heads, cells, steps, links = wheel.heads, wheel.cells, wheel.steps, wheel.links
    heads[:] = NO_EVENT
    for event in range(len(burning)):
        cells[event], steps[event], links[event], heads[0] = burning[event], 0, event - 1, event
    events = waiting = len(burning)
    now = 0
    while waiting and now <= horizon:
        following, heads[now % SLOTS] = int(heads[now % SLOTS]), NO_EVENT
        while following != NO_EVENT:
            event, following = following, int(links[following])
            if steps[event] > now:  # not until a later turn of the wheel
                links[event], heads[now % SLOTS] = heads[now % SLOTS], event
                continue
            waiting -= 1
            cell = int(cells[event])
            if times[cell] < now:  # another neighbour was quicker
                continue
            yield cell, now
            neighbours, unburnt = steps_of(stride), 0
            for way in range(4):
                unburnt |= int(times[cell + neighbours[way]] > now + 1) << way
            while unburnt:
                way, unburnt = bits.lowest(unburnt), unburnt & (unburnt - 1)
                near, step = cell + neighbours[way], now + waits.draw(chance.word(seed, 4 * cell + way))
                if step < times[near]:
                    times[near], cells[events], steps[events] = step, near, step
                    links[events], heads[step % SLOTS] = heads[step % SLOTS], events
                    events, waiting = events + 1, waiting + 1
        now += 1
