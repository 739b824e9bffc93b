"""The rules of the burning ship. This code runs both compiled and interpreted."""

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ponder.core import chance
from ponder.core.errors import InputError
from ponder.native.marks import compiled
from ponder.worlds.ship import fire
from ponder.worlds.ship.chart import (
    BLOCKED,
    BOT,
    BUTTON,
    DEADLINE,
    IGNITION,
    LIFELINE,
    LONGEST_SIDE,
    SMALLEST_SIDE,
    STRIDE,
    Chart,
    as_grid,
    blank,
    place_of,
    steps_of,
)
from ponder.worlds.ship.hindsight import add_hindsight
from ponder.worlds.ship.layout import draw_layout

ACTIONS = UP, DOWN, LEFT, RIGHT, WAIT = tuple(range(5))
ACTION_NAMES = ("up", "down", "left", "right", "wait")
PLAYING, SUCCESS, BOT_BURNED, BUTTON_BURNED, CUT_OFF, UNFINISHED = range(-1, 5)
STEPS_A_CELL = 4  # so that a game ends although the fire and the bot both stand still
NOT_YET = -1


class State(NamedTuple):
    chart: Chart
    """It never changes, and holds the fire's future, so no bot is shown it."""
    bot: int
    step: int
    lost_at: int
    """The step after which no bot could have won, or NOT_YET."""
    ending: int


class Percept(NamedTuple):
    open: np.ndarray[Any, Any]
    fire: np.ndarray[Any, Any]
    bot: tuple[int, int]
    button: tuple[int, int]
    q: float
    step: int


@compiled
@dataclass(frozen=True, kw_only=True)
class Ship:
    size: int = 50
    q: float = 0.3
    """The flammability."""

    ENDINGS = ("success", "bot-burned", "button-burned", "cut-off", "unfinished")

    waits: fire.Waits = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        if not (SMALLEST_SIDE <= self.size <= LONGEST_SIDE and 0 <= self.q <= 1):
            raise InputError(
                f"A ship has a size from {SMALLEST_SIDE} to {LONGEST_SIDE}, and a q from 0 to 1."
            )
        object.__setattr__(self, "q", float(self.q))
        object.__setattr__(self, "waits", fire.waits_for(self.q))

    def largest_map(self) -> Chart:
        return blank(self.size, self.size)

    def draw(self, seed: int) -> Chart:
        # Each q gets ships of its own, so that every trial of a sweep is new evidence.
        return self.draw_on(draw_layout(self.size, chance.word(seed, int(self.q * 2**40))), seed)

    def draw_on(self, layout: Chart, seed: int) -> Chart:
        """The chart of a layout whose fire has not spread yet."""
        chart, times = layout.copy(), layout[:, IGNITION].copy()
        burning, wheel = np.nonzero(times == 0)[0].astype(np.int32), fire.new_wheel(len(chart))
        stride, horizon = int(chart[STRIDE]), STEPS_A_CELL * len(chart)
        for cell, step in fire.spread(
            times, burning, stride, self.waits, chance.word(seed, ~int(self.q * 2**40)), horizon, wheel
        ):
            chart[cell, IGNITION] = step
        add_hindsight(chart)
        return chart

    def start(self, seed: int = 0) -> State:
        return self.start_on(self.draw(seed))

    def start_on(self, chart: Chart) -> State:
        return _judged(chart, int(chart[BOT]), 0, NOT_YET)

    def actions(self, state: State) -> tuple[int, ...]:
        return ACTIONS

    def result(self, state: State, action: int) -> State:
        """A move into a blocked cell is a wait."""
        chart, bot = state.chart, state.bot
        if (
            action != WAIT
            and chart[(ahead := bot + steps_of(int(chart[STRIDE]))[action]), IGNITION] != BLOCKED
        ):
            bot = ahead
        return _judged(chart, bot, state.step + 1, state.lost_at)

    def percept(self, state: State) -> Percept:
        stride = int(state.chart[STRIDE])
        times = as_grid(state.chart[:, IGNITION], stride)
        is_open = times != BLOCKED
        is_burning = (times <= state.step) & is_open
        is_open.flags.writeable = is_burning.flags.writeable = False
        places = place_of(stride, state.bot), place_of(stride, int(state.chart[BUTTON]))
        return Percept(is_open, is_burning, *places, self.q, state.step)

    def all_actions(self) -> tuple[int, ...]:
        return ACTIONS

    def observation(self, state: State) -> np.ndarray[Any, Any]:
        """Four planes: the open cells, the fire, the bot and the button."""
        seen = self.percept(state)
        planes = np.zeros((4, *seen.open.shape), bool)
        planes[0], planes[1] = seen.open, seen.fire
        planes[2][seen.bot] = planes[3][seen.button] = True
        return planes

    def situation(self, state: State) -> tuple[int, int, int]:
        """The bot, the button, and a hash of which cells are blocked and which burn."""
        cells = 0
        for cell in range(len(state.chart)):
            if (time := state.chart[cell, IGNITION]) <= state.step:
                cells ^= chance.word(int(time == BLOCKED), cell)
        return state.bot, int(state.chart[BUTTON]), cells

    def player(self, state: State) -> int:
        return 0

    def is_over(self, state: State) -> bool:
        return state.ending != PLAYING

    def score(self, state: State, player: int = 0) -> int:
        return int(state.ending == SUCCESS)

    def ending(self, state: State) -> int:
        return state.ending

    def outcome(self, state: State) -> str:
        return self.ENDINGS[state.ending] if self.is_over(state) else ""

    def measures(self, state: State) -> tuple[float, float]:
        """Whether any bot could have won, and the step after which none could."""
        return float(state.lost_at != 0), math.nan if state.lost_at == NOT_YET else float(state.lost_at)

    def name(self, action: int) -> str:
        return ACTION_NAMES[action]


def _judged(chart: Chart, bot: int, step: int, lost_at: int) -> State:
    """The state once the bot has moved, and then the fire, unless the button was pressed first."""
    button, ending = chart[BUTTON], PLAYING
    if bot == button:
        ending = SUCCESS
    elif chart[bot, IGNITION] <= step:
        ending = BOT_BURNED
    elif chart[button, IGNITION] <= step:
        ending = BUTTON_BURNED
    elif chart[bot, LIFELINE] <= step:
        ending = CUT_OFF
    elif step >= STEPS_A_CELL * len(chart):
        ending = UNFINISHED
    is_lost_now = lost_at == NOT_YET and chart[bot, DEADLINE] < step
    return State(chart, bot, step, step if is_lost_now else lost_at, ending)
