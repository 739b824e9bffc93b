"""Learns a game's traits by playing it at random, so that a game need not declare them."""

import random
from typing import Any, NamedTuple

from ponder.core.game import CHANCE, moves_of


class Traits(NamedTuple):
    players: int
    """As many as were seen to move."""
    has_chance: bool
    endings: list[Any]
    """Some finished games."""


def survey(game: Any, start: Any, games: int, most_moves: int) -> Traits:
    """The games are the same every time. A game may also state its number of `players`."""
    chooser, players, endings = random.Random(0), {0}, []
    for _ in range(games if hasattr(game, "player") else 0):
        state = start
        while not game.is_over(state) and (most_moves := most_moves - 1) >= 0:
            players.add(int(game.player(state)))
            if not (actions := moves_of(game, state)):
                break
            state = game.result(state, chooser.choice(actions))
        endings += [state] * bool(game.is_over(state))
    stated = getattr(game, "players", None)
    return Traits(stated if isinstance(stated, int) else max(players) + 1, CHANCE in players, endings)
