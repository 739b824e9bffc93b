"""How many caves lie in one array, for the processor and the GPU alike.

The array is cut into blocks of LANES caves. A block holds one field of all its caves, then the next field,
and so on, so that neighbouring caves can be loaded together. The seeds are wider, and lie apart.
"""

import numpy as np

from ponder.core import bits
from ponder.worlds.tensor_wumpus.planes import Array
from ponder.worlds.tensor_wumpus.rules import Cave, Rules

LANES = 256
FIELDS, ENDING = len(Cave._fields) - 1, Cave._fields.index("ending")


def empty_caves(rules: Rules, count: int) -> Array:
    return np.zeros(-(-count // LANES) * LANES * FIELDS, np.int32 if rules.size**2 < 32 else np.int64)


def place_of(index: int) -> int:
    """Where a cave's first field is."""
    return index // LANES * LANES * FIELDS + index % LANES


def load(caves: Array, place: int, seed: int) -> Cave:
    def at(field: int) -> int:
        return bits.word(caves[place + field * LANES])

    things = at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7), at(8), at(9)
    return Cave(*things, at(10), at(11), at(12), int(seed))


def store(caves: Array, place: int, cave: Cave) -> None:
    for field in range(FIELDS):
        caves[place + field * LANES] = cave[field]
