"""The upper bound: a bot that knows the fire's whole course. This code runs both compiled and interpreted."""

from dataclasses import dataclass

from ponder.worlds.ship.chart import DEADLINE, STRIDE, steps_of
from ponder.worlds.ship.rules import WAIT, Ship, State


@dataclass(frozen=True)
class Clairvoyant:
    """Deadlines rise by a step or more with each move to the best neighbour, and peak at the button."""

    def begin(self, game: Ship, state: State, seed: int) -> None:
        pass

    def choose(self, game: Ship, state: State) -> int:
        best, latest = WAIT, -1
        for action, step in enumerate(steps_of(int(state.chart[STRIDE]))):
            if (deadline := int(state.chart[state.bot + step, DEADLINE])) > latest:
                best, latest = action, deadline
        return best

    def explain(self) -> str:
        return "It knows how the fire will spread, and takes the way with the most time to spare."
