"""The tensor Wumpus as a game: its settings, and one cave at a time."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ponder.core import bits
from ponder.core.errors import InputError
from ponder.core.picture import Picture
from ponder.core.settings import resolve
from ponder.native.marks import compiled
from ponder.worlds.tensor_wumpus import layouts, rules
from ponder.worlds.tensor_wumpus.picture import full_picture_of
from ponder.worlds.tensor_wumpus.planes import NAMES, Array, Ink, Planes, as_ints, ink_for, observe, planes_of
from ponder.worlds.tensor_wumpus.rules import ACTIONS, PLAYING, Cave, Rules
from ponder.worlds.tensor_wumpus.settings import SETTINGS

if TYPE_CHECKING:
    from ponder.agents.learning import Environments

ACTION_NAMES = ("up", "right", "down", "left")
SIZE, ADVENTURER, WUMPUS, GOLD, PITS, WALLS, SEED = range(7)  # the columns of a map, which has one row


class State(NamedTuple):
    cave: Cave
    score: float


@compiled
@dataclass(frozen=True, kw_only=True)
class TensorWumpus:
    size: int = 4
    pits: int = 3
    walls: int = 1
    absent: int = -1
    unvisited: int = -1
    explore_bonus: float = 0.0
    exit: bool = False
    observe: str = "all"
    wumpus_moves: bool = False
    flat: bool = False
    dtype: str = "int8"
    layouts: str = "all"

    ENDINGS = ("gold", "pit", "wumpus", "starved")

    rules: Rules = field(init=False, repr=False, compare=False)
    ink: Ink = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        given = {each.name: _as_text(getattr(self, each.name)) for each in SETTINGS}
        vars(self).update(resolve(SETTINGS, given, "tensor-wumpus"))
        if self.pits + self.walls > (room := self.size**2 - 3):
            raise InputError(
                f"Size {self.size} has room for {room} pits and walls, not {self.pits + self.walls}."
            )
        options = self.explore_bonus, self.exit, self.observe, self.wumpus_moves, self.layouts
        vars(self)["rules"] = rules.rules_of(self.size, self.pits, self.walls, *options)
        vars(self)["ink"] = ink_for(self.size, self.dtype, self.absent, self.unvisited)

    def start(self, seed: int = 0) -> State:
        return State(layouts.draw(self.rules, bits.word(seed)), 0.0)

    def actions(self, state: State) -> tuple[int, ...]:
        return ACTIONS

    def result(self, state: State, action: int) -> State:
        cave, reward = rules.step(self.rules, state.cave, action)
        return State(cave, state.score + reward)

    def player(self, state: State) -> int:
        return 0

    def is_over(self, state: State) -> bool:
        return state.cave.ending != PLAYING

    def score(self, state: State, player: int = 0) -> float:
        """The rewards so far."""
        return state.score

    def ending(self, state: State) -> int:
        return state.cave.ending

    def outcome(self, state: State) -> str:
        return self.ENDINGS[state.cave.ending] if self.is_over(state) else ""

    def name(self, action: int) -> str:
        return ACTION_NAMES[action]

    def percept(self, state: State) -> Array:
        return self.observation(state).view(Planes)

    def picture(self, state: State) -> Picture:
        return full_picture_of(self.rules, state.cave, state.score)

    # Hooks for learning.

    @property
    def observation_shape(self) -> tuple[int, ...]:
        planes = len(NAMES) - (not self.exit)
        return (planes * self.size**2,) if self.flat else (planes, self.size, self.size)

    def all_actions(self) -> tuple[int, ...]:
        return ACTIONS

    def observation(self, state: State) -> Array:
        planes = np.empty(self.observation_shape, self.dtype)
        observe(self.rules, self.ink, state.cave, as_ints(planes), 0)
        return planes

    def reward(self, state: State, action: int, after: State) -> float:
        return after.score - state.score

    def situation(self, state: State) -> tuple[int, ...]:
        """Where she has been matters only if it pays, or limits what she knows."""
        wumpus, stench, pits, breeze, gold, glitter, here, walls, visited, entrance = planes_of(
            self.rules, state.cave
        )
        visited *= self.rules.is_sensed or self.rules.explore_bonus != 0
        return wumpus, stench, pits, breeze, gold, glitter, here, walls, visited, entrance

    def environments(self, count: int, threads: int | None = 1, device: str = "cpu") -> "Environments":
        from ponder.worlds.tensor_wumpus.batch import caves_on

        return caves_on(device, self, count, threads)

    # Maps.

    def largest_map(self) -> Array:
        return np.zeros((1, SEED + 1), np.int64)

    def draw(self, seed: int) -> Array:
        cave = layouts.draw(self.rules, seed)
        row = self.size, cave.adventurer, cave.wumpus, cave.gold, cave.pits, cave.walls, cave.seed
        return np.array(row).reshape((1, SEED + 1))

    def draw_on(self, layout: Array, seed: int) -> Array:
        seeded = layout.copy()
        seeded[0, SEED] = seed
        return seeded

    def start_on(self, layout: Array) -> State:
        row = layout[0]
        pieces = int(row[ADVENTURER]), int(row[WUMPUS]), int(row[GOLD]), int(row[PITS]), int(row[WALLS])
        return State(rules.begin(self.rules, *pieces, int(row[SEED])), 0.0)


def _as_text(value: Any) -> str:
    """A dtype may also be given as NumPy's own."""
    return np.dtype(value).name if isinstance(value, type) else str(value)
