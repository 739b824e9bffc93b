"""The observation: a plane for each kind of thing. This runs in the interpreter, compiled, and on a GPU."""

from typing import Any, NamedTuple

import numpy as np

from ponder.core import bits
from ponder.worlds.tensor_wumpus.rules import Cave, Rules, around

NAMES = ("wumpus", "stench", "pits", "breeze", "gold", "glitter", "adventurer", "walls", "visited", "exit")
VISITED = NAMES.index("visited")
Array = np.ndarray[Any, Any]


def planes_of(rules: Rules, cave: Cave) -> tuple[int, int, int, int, int, int, int, int, int, int]:
    """The cells that each plane marks, in the order of NAMES."""
    visited = cave.seen & ~cave.walls
    known = visited if rules.is_sensed else -1
    return (
        cave.wumpus & cave.adventurer if rules.is_sensed else cave.wumpus,
        cave.smelt if rules.is_sensed else around(rules, cave.wumpus),
        cave.pits & known,
        around(rules, cave.pits) & known,
        cave.gold & known,
        around(rules, cave.gold) & known,
        cave.adventurer,
        cave.walls & cave.seen if rules.is_sensed else cave.walls,
        visited,
        cave.entrance if rules.has_exit else 0,
    )


class Stamps(NamedTuple):
    """Several cells are written at once, as one wide number: the stamp for their pattern of bits."""

    cells: int
    """In a stamp."""
    count: int
    """In a plane."""
    table: Array
    """The stamps of most planes, and then those of the plane `visited`."""


def stamps_for(size: int, dtype: str, absent: int, unvisited: int) -> Stamps:
    item = np.dtype(dtype).itemsize
    cells = next(each for each in (8, 4, 2, 1) if size**2 % each == 0 and each * item <= 8)
    patterns = np.arange(2**cells)[:, None] >> np.arange(cells) & 1
    table = np.concatenate([np.where(patterns, 1, blank) for blank in (absent, unvisited)]).astype(dtype)
    return Stamps(cells, size**2 // cells, table.view(f"i{cells * item}").ravel())


def stamp(rules: Rules, stamps: Stamps, cave: Cave, output: Array, index: int) -> None:
    """Write observation number `index` into a flat array that has the type of the stamps."""
    planes, shown = planes_of(rules, cave), len(NAMES) - (not rules.has_exit)
    for plane in range(shown):
        first = (plane == VISITED) << stamps.cells
        for part in range(stamps.count):
            pattern = bits.shift_right(planes[plane], part * stamps.cells) & (1 << stamps.cells) - 1
            output[(index * shown + plane) * stamps.count + part] = stamps.table[first + pattern]


class Planes(Array):
    """An observation whose planes also have names, as in `percept.breeze`."""

    def __getattr__(self, name: str) -> Array:
        if name not in NAMES or self.ndim != 3 or NAMES.index(name) >= len(self):
            raise AttributeError(f"This observation has no plane {name!r}.")
        return np.asarray(self[NAMES.index(name)])
