"""Draws caves that fit what an agent knows, each with its true probability. This code runs both ways.

They are caves of `wumpus`, and have no gold: it would be equally likely in each unvisited room.
"""

from collections.abc import Iterator

import numpy as np

from ponder.core import chance
from ponder.worlds.caves.cave import BREEZE, PIT, STENCH, WUMPUS, Cave, place
from ponder.worlds.caves.inference.cases import Case, cases, chances_in, may_be_lair
from ponder.worlds.caves.inference.counting import PitCounter
from ponder.worlds.caves.inference.grid import NOWHERE, place_of, room_at
from ponder.worlds.caves.inference.knowledge import Knowledge
from ponder.worlds.caves.inference.odds import Odds


def sample_caves(known: Knowledge, odds: Odds, count: int, seed: int) -> Iterator[Cave]:
    """About `count` caves, shared out among the cases by weight. `odds` must be up to date."""
    drawn, due = 0, chance.uniform(seed, -1)
    for case in cases(known, odds.counter, odds.prior, odds.is_widest):
        due += count * odds.weight_of(case) / odds.total()
        while drawn + 1 <= due:
            drawn += 1
            yield _sample(known, odds.counter, case, chance.word(seed, drawn))


def _sample(known: Knowledge, counter: PitCounter, case: Case, seed: int) -> Cave:
    cave = np.zeros((case.height, case.width), np.uint8)
    lairs_to_skip = chance.below(seed, NOWHERE, case.lairs)
    for room in counter.sample(seed):
        x, y = place_of(room)
        place(cave, x, y, PIT, BREEZE)
    for y in range(case.height):
        for x in range(case.width):
            room = room_at(x, y)
            pit = chances_in(known, counter, case, room).pit
            if pit == 1 or (not counter.is_counted(room) and chance.uniform(seed, room) < pit):
                place(cave, x, y, PIT, BREEZE)
            if may_be_lair(known, case, room):
                if lairs_to_skip == 0:
                    place(cave, x, y, WUMPUS, STENCH)
                lairs_to_skip -= 1
    return cave
