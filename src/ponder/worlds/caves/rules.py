"""The rules that the worlds `wumpus` and `wampa` share. This code runs both compiled and interpreted."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ponder.core.errors import InputError
from ponder.worlds.caves.cave import (
    BREEZE,
    GOLD,
    LONGEST_SIDE,
    PIT,
    STENCH,
    STEP_X,
    STEP_Y,
    WUMPUS,
    Cave,
    Size,
    is_inside,
)
from ponder.worlds.caves.terms import ACTION_NAMES, ACTIONS, FORWARD, GRAB, RIGHT, SHOOT, turned

MOST_PITS = 0.9

# The bits of `senses`: those of the room, and two more. They come in the order of a percept's fields.
IN_THE_ROOM, BUMP, SCREAM = STENCH | BREEZE | GOLD, 8, 16
# The bits of `deeds`.
SHOT, KILLED, GRABBED = 1, 2, 4
# How a game ends. Each world has its own names for these.
PLAYING, WON, LEFT_EMPTY_HANDED, FELL, EATEN, RAN_OUT = range(-1, 5)


class State(NamedTuple):
    cave: Cave
    """As it was at the start: it never changes."""
    x: int
    y: int
    heading: int
    senses: int
    deeds: int
    steps: int
    ending: int


class Words(NamedTuple):
    """What a world calls things."""

    wumpus: str
    gold: str
    glitter: str


def all_percepts(kind: Any) -> tuple[Any, ...]:
    """A percept for each value of `senses`."""
    return tuple(kind(*(bool(senses >> bit & 1) for bit in range(5))) for senses in range(32))


@dataclass(frozen=True, kw_only=True)
class CaveGame(ABC):
    """The fields are a world's settings, and are no secret: the cave itself is in the state."""

    size: Size | None
    pits: float
    reward: int = 1000
    death_cost: int = 1000
    step_cost: int = 1
    arrow_cost: int

    has_running_score: ClassVar[bool] = True
    FIRST_HEADING: ClassVar[int]
    ONE_FEATURE_A_ROOM: ClassVar[bool]
    STENCH_STAYS: ClassVar[bool]
    """Whether a dead wumpus still smells."""
    LASTING: ClassVar[int]
    """The senses that outlast the action after them."""
    PERCEPTS: ClassVar[tuple[Any, ...]]
    ENDINGS: ClassVar[tuple[str, ...]]
    WORDS: ClassVar[Words]

    def __post_init__(self) -> None:
        fewest = 3 if self.ONE_FEATURE_A_ROOM else 2
        for size in self.sizes():
            is_pair = isinstance(size, tuple) and [type(side) for side in size] == [int, int]
            if not (is_pair and 0 < min(size) <= max(size) <= LONGEST_SIDE and math.prod(size) >= fewest):
                raise InputError(
                    f"A size is (width, height), with at most {LONGEST_SIDE} a side "
                    f"and {fewest} rooms or more, not {size!r}."
                )
        if not (0 <= self.pits <= MOST_PITS and self.step_cost >= 1):
            raise InputError(f"pits must be from 0 to {MOST_PITS}, and step_cost 1 or more.")

    @abstractmethod
    def draw(self, seed: int) -> Cave:
        """A random cave."""

    @abstractmethod
    def sizes(self) -> tuple[Size, ...]:
        """What `draw` chooses from, each as likely as the next."""

    @abstractmethod
    def ends_on_climbing(self, has_gold: bool) -> bool: ...

    @abstractmethod
    def sure_steps(self) -> int:
        """How many actions an agent can count on."""

    @abstractmethod
    def most_steps(self, cave: Cave, deeds: int) -> int:
        """How many actions end the game."""

    def is_size_known(self) -> bool:
        """Whether agents may count on `size`."""
        return False

    def largest_size(self) -> Size:
        """The most that the cave can measure, as far as agents are told."""
        return LONGEST_SIDE, LONGEST_SIDE

    def largest_map(self) -> Cave:
        return np.zeros(max(self.sizes(), key=math.prod), np.uint8)

    def start(self, seed: int = 0) -> State:
        return self.start_on(self.draw(seed))

    def start_on(self, cave: Cave) -> State:
        return State(cave, 0, 0, self.FIRST_HEADING, int(cave[0, 0]) & IN_THE_ROOM, 0, 0, PLAYING)

    def actions(self, state: State) -> tuple[int, ...]:
        return ACTIONS

    def result(self, state: State, action: int) -> State:
        cave, x, y, heading, senses, deeds, steps, ending = state
        senses &= self.LASTING
        if action == FORWARD:
            if is_inside(cave, x + STEP_X[heading], y + STEP_Y[heading]):
                x, y = x + STEP_X[heading], y + STEP_Y[heading]
                room = int(cave[y, x])
                senses = senses & SCREAM | self.sensed(room, deeds)
                if room & PIT:
                    ending = FELL
                elif room & WUMPUS and not deeds & KILLED:
                    ending = EATEN
            else:
                senses |= BUMP
        elif action <= RIGHT:
            heading = turned(heading, action)
            senses &= ~BUMP
        elif action == SHOOT:
            if not deeds & SHOT and is_wumpus_ahead(state):
                deeds |= KILLED
                senses = senses & BUMP | SCREAM | self.sensed(int(cave[y, x]), deeds)
            deeds |= SHOT
        elif action == GRAB:
            if senses & GOLD:
                deeds |= GRABBED
                senses = senses & ~GOLD | self.sensed(int(cave[y, x]), deeds)
        elif x == 0 and y == 0 and self.ends_on_climbing(deeds & GRABBED != 0):
            ending = WON if deeds & GRABBED else LEFT_EMPTY_HANDED
        if ending == PLAYING and steps + 1 >= self.most_steps(cave, deeds):
            ending = RAN_OUT
        return State(cave, x, y, heading, senses, deeds, steps + 1, ending)

    @abstractmethod
    def sensed(self, room: int, deeds: int) -> int:
        """The senses in a room with these bits."""

    def percept(self, state: State) -> Any:
        return self.PERCEPTS[state.senses]

    def all_actions(self) -> tuple[int, ...]:
        return ACTIONS

    def observation(self, state: State) -> np.ndarray[Any, Any]:
        """The five senses. A learner must remember the rest."""
        return np.array(self.percept(state), bool)

    def player(self, state: State) -> int:
        return 0

    def is_over(self, state: State) -> bool:
        return state.ending != PLAYING

    def score(self, state: State, player: int = 0) -> int:
        paid = state.steps * self.step_cost + (self.arrow_cost if state.deeds & SHOT else 0)
        if state.ending == FELL or state.ending == EATEN:
            return -paid - self.death_cost
        return self.reward - paid if state.ending == WON else -paid

    def ending(self, state: State) -> int:
        """The outcome's position in ENDINGS."""
        return state.ending

    def outcome(self, state: State) -> str:
        return self.ENDINGS[state.ending] if self.is_over(state) else ""

    def name(self, action: int) -> str:
        return ACTION_NAMES[action]


def is_wumpus_ahead(state: State) -> bool:
    x, y = state.x, state.y
    while is_inside(state.cave, x, y):
        if state.cave[y, x] & WUMPUS:
            return True
        x, y = x + STEP_X[state.heading], y + STEP_Y[state.heading]
    return False
