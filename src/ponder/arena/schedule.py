"""Who sits where, in which game of a match."""

import itertools
import math
from dataclasses import dataclass

from ponder.core.errors import InputError

MOST_GAMES_A_ROUND = 5040


@dataclass(frozen=True)
class Schedule:
    """A round is every way to seat the agents, on one opening. An agent's trials are its games."""

    seatings: list[tuple[int, ...]]
    appearances: list[list[tuple[int, int]]]
    """By agent: the seating and the seat of each of its trials in a round."""

    @property
    def trials_a_round(self) -> int:
        return len(self.appearances[0])

    def place_of(self, agent: int, trial: int) -> tuple[int, int, int]:
        """The round, the seating and the seat."""
        number, turn = divmod(trial, self.trials_a_round)
        return number, *self.appearances[agent][turn]


def schedule_of(agents: int, seats: int) -> Schedule:
    if agents < seats:  # some play several seats
        ways = itertools.product(range(agents), range(seats))
        turned = (
            tuple(((seat + turn) % seats + first) % agents for seat in range(seats)) for first, turn in ways
        )
        seatings = list(dict.fromkeys(turned))
    elif math.perm(agents, seats) <= MOST_GAMES_A_ROUND:
        seatings = list(itertools.permutations(range(agents), seats))
    else:
        raise InputError(
            f"{agents} agents can fill {seats} seats in over {MOST_GAMES_A_ROUND:,} ways. Enter fewer."
        )
    places = [
        (number, seat, agent) for number, seating in enumerate(seatings) for seat, agent in enumerate(seating)
    ]
    return Schedule(
        seatings,
        [[(number, seat) for number, seat, owner in places if owner == agent] for agent in range(agents)],
    )
