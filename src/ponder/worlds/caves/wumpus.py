"""The rules of `wumpus`: find the gold if that is worth the risk, and climb out."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ponder.core import chance
from ponder.native.marks import compiled
from ponder.worlds.caves.cave import BREEZE, EAST, GOLD, LONGEST_SIDE, PIT, STENCH, WUMPUS, Cave, Size, place
from ponder.worlds.caves.rules import GRABBED, IN_THE_ROOM, SHOT, CaveGame, Words, all_percepts

# Each is as likely as the next, so a quarter of all caves are 4x4.
SIZES = (*((width, height) for width in range(4, 8) for height in range(4, 8)), *[(4, 4)] * 4)
SIZE_DRAW, WUMPUS_DRAW, GOLD_DRAW = -1, -2, -3  # a room's number is the index of the draw for its pit


class Percept(NamedTuple):
    stench: bool
    breeze: bool
    glitter: bool
    bump: bool
    scream: bool


@compiled
@dataclass(frozen=True, kw_only=True)
class Wumpus(CaveGame):
    size: Size | None = None
    """Width and height. If it is set, agents know it."""
    pits: float = 0.2
    arrow_cost: int = 10
    most_cost: int = 1000
    """The game ends once its actions have cost more."""

    FIRST_HEADING = EAST
    ONE_FEATURE_A_ROOM = False
    STENCH_STAYS = True
    LASTING = IN_THE_ROOM
    PERCEPTS = all_percepts(Percept)
    ENDINGS = ("gold", "left", "pit", "wumpus", "exhausted")
    WORDS = Words("the wumpus", "the gold", "glitter")

    def draw(self, seed: int) -> Cave:
        width, height = SIZES[chance.below(seed, SIZE_DRAW, len(SIZES))] if self.size is None else self.size
        cave = np.zeros((height, width), np.uint8)
        for y in range(height):
            for x in range(y == 0, width):
                is_pit = chance.uniform(seed, y * width + x) < self.pits
                place(cave, x, y, PIT * is_pit, BREEZE * is_pit)
        y, x = divmod(1 + chance.below(seed, WUMPUS_DRAW, width * height - 1), width)
        place(cave, x, y, WUMPUS, STENCH)
        y, x = divmod(1 + chance.below(seed, GOLD_DRAW, width * height - 1), width)
        cave[y, x] |= GOLD
        return cave

    def is_size_known(self) -> bool:
        return self.size is not None

    def largest_size(self) -> Size:
        return (LONGEST_SIDE, LONGEST_SIDE) if self.size is None else self.size

    def sensed(self, room: int, deeds: int) -> int:
        senses = room & (STENCH | BREEZE if deeds & GRABBED else IN_THE_ROOM)
        return senses | STENCH if room & WUMPUS else senses

    def sizes(self) -> tuple[Size, ...]:
        return SIZES if self.size is None else (self.size,)

    def ends_on_climbing(self, has_gold: bool) -> bool:
        return True

    def sure_steps(self) -> int:
        return (self.most_cost - self.arrow_cost) // self.step_cost

    def most_steps(self, cave: Cave, deeds: int) -> int:
        return (self.most_cost - (self.arrow_cost if deeds & SHOT else 0)) // self.step_cost + 1
