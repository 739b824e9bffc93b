"""Who plays the other seats of a learner's game."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from ponder.agents.players import Player, RandomPlayer
from ponder.arena.agent_files import own_chance
from ponder.arena.contestants import Agent, Entry
from ponder.arena.seats import Seats
from ponder.arena.stage import Stage
from ponder.arena.user_agents import UserPlayer
from ponder.core.errors import InputError


def opponent_for(stage: Stage, agent: Agent) -> Player:
    """One player that stands for all the others. By default it plays at random."""
    if agent is None:
        return RandomPlayer()
    if stage.seats == 1:
        raise InputError(f"{stage.world.name} is for one player, so it takes no opponent.")
    seats = Seats([Entry(agent).player(stage) for _ in range(stage.seats)], 0, 0)
    return _Apart(seats) if isinstance(seats.players[0], UserPlayer) else seats


class _Apart:
    """A user's agent reseeds the global generators, which the learner may use too. Each keeps its own."""

    def __init__(self, player: Player) -> None:
        self._player = player
        self._generators: tuple[Any, Any] = random.getstate(), np.random.get_state(legacy=False)

    def begin(self, game: Any, state: Any, seed: int) -> None:
        with self._own_generators():
            self._player.begin(game, state, seed)

    def choose(self, game: Any, state: Any) -> Any:
        with self._own_generators():
            return self._player.choose(game, state)

    @contextmanager
    def _own_generators(self) -> Iterator[None]:
        with own_chance():
            random.setstate(self._generators[0])
            np.random.set_state(self._generators[1])
            yield
            self._generators = random.getstate(), np.random.get_state(legacy=False)
