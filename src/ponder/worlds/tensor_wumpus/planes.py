"""The observation: a plane for each kind of thing. This runs in the interpreter, compiled, and on a GPU."""

from typing import Any, NamedTuple

import numpy as np

from ponder.native.marks import inlined
from ponder.native.unpacking import unpack_bits
from ponder.worlds.tensor_wumpus.rules import Cave, Rules

NAMES = ("wumpus", "stench", "pits", "breeze", "gold", "glitter", "adventurer", "walls", "visited", "exit")
VISITED, EXIT = NAMES.index("visited"), NAMES.index("exit")
Array = np.ndarray[Any, Any]


def planes_of(rules: Rules, cave: Cave) -> tuple[int, int, int, int, int, int, int, int, int, int]:
    """The cells that each plane marks, in the order of NAMES."""
    known = cave.visited if rules.is_sensed else -1
    return (
        cave.wumpus & cave.adventurer if rules.is_sensed else cave.wumpus,
        cave.stench,
        cave.pits & known,
        cave.breeze & known,
        cave.gold & known,
        cave.glitter & known,
        cave.adventurer,
        cave.bumped if rules.is_sensed else cave.walls,
        cave.visited,
        cave.entrance if rules.has_exit else 0,
    )


class Ink(NamedTuple):
    """The numbers of an observation, as the ints with the same bytes, so that one code writes any dtype."""

    absent: tuple[int, ...]
    """For each cell of a plane."""
    unvisited: tuple[int, ...]
    present: int


def as_ints(observations: Array) -> Array:
    return observations.ravel().view(f"i{observations.itemsize}")


def ink_for(size: int, dtype: str, absent: int, unvisited: int) -> Ink:
    absent, unvisited, present = as_ints(np.array([absent, unvisited, 1], dtype)).tolist()
    return Ink((absent,) * size**2, (unvisited,) * size**2, present)


@inlined
def observe(rules: Rules, ink: Ink, cave: Cave, output: Array, index: int) -> None:
    """Write observation number `index` into a flat array of ints."""
    planes, cells = planes_of(rules, cave), len(ink.absent)
    first = index * (EXIT + rules.has_exit) * cells
    for plane in range(VISITED):
        unpack_bits(output, first + plane * cells, planes[plane], ink.absent, ink.present)
    unpack_bits(output, first + VISITED * cells, planes[VISITED], ink.unvisited, ink.present)
    if rules.has_exit:
        unpack_bits(output, first + EXIT * cells, planes[EXIT], ink.absent, ink.present)


class Planes(Array):
    """An observation whose planes also have names, as in `percept.breeze`."""

    def __getattr__(self, name: str) -> Array:
        if name not in NAMES or self.ndim != 3 or NAMES.index(name) >= len(self):
            raise AttributeError(f"This observation has no plane {name!r}.")
        return np.asarray(self[NAMES.index(name)])
