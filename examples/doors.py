"""A tiger waits behind one of two doors. Listening costs a point, and is right 85% of the time."""

from dataclasses import dataclass
from typing import NamedTuple

from ponder import chance


class Percept(NamedTuple):
    growl: str | None


@dataclass(frozen=True)
class Doors:
    accuracy: float = 0.85

    def start(self, seed):
        return seed, 0, None  # the seed, how often the agent listened, and the door that it opened

    def actions(self, state):
        return "listen", "left", "right"

    def result(self, state, action):
        seed, listens, _ = state
        return (seed, listens + 1, None) if action == "listen" else (seed, listens, action)

    def percept(self, state):
        seed, listens, _ = state
        is_misheard = chance.uniform(seed, listens) >= self.accuracy
        return Percept(("left", "right")[chance.below(seed, 0, 2) ^ is_misheard] if listens else None)

    def is_over(self, state):
        return state[2] is not None

    def outcome(self, state):
        return "tiger" if state[2] == ("left", "right")[chance.below(state[0], 0, 2)] else "treasure"

    def score(self, state, player):
        return {"treasure": 10, "tiger": -100}[self.outcome(state)] - state[1]
