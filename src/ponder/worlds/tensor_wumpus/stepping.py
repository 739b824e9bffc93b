"""Steps one of many caves, which lie as the rows of an array. The processor and the GPU both run this."""

from typing import NamedTuple

import numpy as np

from ponder.core import chance
from ponder.worlds.tensor_wumpus.layouts import draw
from ponder.worlds.tensor_wumpus.planes import Array, Stamps, stamp
from ponder.worlds.tensor_wumpus.rules import PLAYING, STARVED, Cave, Rules, step

FIELDS, ENDING, SEED = len(Cave._fields), Cave._fields.index("ending"), Cave._fields.index("seed")


class Outputs(NamedTuple):
    observations: Array
    """Flat, and of the type of the stamps."""
    rewards: Array
    terminated: Array


def advance(rules: Rules, stamps: Stamps, caves: Array, index: int, action: int, outputs: Outputs) -> None:
    """Take an action in a cave or, if its episode has ended, begin its next."""
    if caves[index, ENDING] == PLAYING:
        cave, reward = step(rules, load(caves, index), action)
    else:
        cave, reward = draw(rules, chance.word(caves[index, SEED], -3)), 0.0
    store(caves, index, cave)
    stamp(rules, stamps, cave, outputs.observations, index)
    outputs.rewards[index], outputs.terminated[index] = reward, cave.ending != PLAYING


def first_caves(seeds: Array) -> Array:
    """Rows of caves whose episodes have ended, so that each begins its seed's first when it is advanced."""
    caves = np.zeros((len(seeds), FIELDS), np.int64)
    caves[:, ENDING], caves[:, SEED] = STARVED, seeds
    return caves


def load(caves: Array, index: int) -> Cave:
    row = caves[index]
    return Cave(row[0], row[1], row[2], row[3], row[4], row[5], row[6], row[7], row[8], row[9], row[10])


def store(caves: Array, index: int, cave: Cave) -> None:
    for field in range(FIELDS):
        caves[index, field] = cave[field]
