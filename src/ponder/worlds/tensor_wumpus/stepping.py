"""Steps one of many caves, which lie as the rows of an array. The processor and the GPU both run this."""

from typing import NamedTuple

from ponder.worlds.tensor_wumpus.layouts import draw
from ponder.worlds.tensor_wumpus.planes import Array, Stamps, stamp
from ponder.worlds.tensor_wumpus.rules import PLAYING, Cave, Rules, step

FIELDS, ENDING, SEED = len(Cave._fields), Cave._fields.index("ending"), Cave._fields.index("seed")


class Outputs(NamedTuple):
    observations: Array
    """Flat, and of the type of the stamps."""
    rewards: Array
    terminated: Array


def advance(
    rules: Rules, stamps: Stamps, caves: Array, index: int, order: int, is_reset: bool, outputs: Outputs
) -> None:
    """`order` is an action, which a cave that has ended ignores, to begin its next episode.

    In a reset, it says whether to begin the next.
    """
    cave, reward = load(caves, index), 0.0
    if (order != 0) if is_reset else (cave.ending != PLAYING):
        cave = draw(rules, cave.seed)
    elif not is_reset:
        cave, reward = step(rules, cave, order)
    for field in range(FIELDS):
        caves[index, field] = cave[field]
    stamp(rules, stamps, cave, outputs.observations, index)
    outputs.rewards[index], outputs.terminated[index] = reward, cave.ending != PLAYING


def load(caves: Array, index: int) -> Cave:
    row = caves[index]
    return Cave(row[0], row[1], row[2], row[3], row[4], row[5], row[6], row[7], row[8], row[9], row[10])
