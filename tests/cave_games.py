"""Plays whole games of the cave worlds, for the tests of their players."""

import numpy as np

from ponder.arena.episode import play
from ponder.native.kernels import run

MOST_STEPS = 10**7


def last_state(game, player, cave):
    return play(game, player, game.start_on(cave), (0, 0), MOST_STEPS)[0]


def story(game, player, cave):
    """The name of each action, and the reason that was given for it."""
    state, told = game.start_on(cave), []
    player.begin(game, state, 0)
    while not game.is_over(state) and (action := player.choose(game, state)) is not None:
        told.append((game.name(action), getattr(player, "agent", player).explain()))
        state = game.result(state, action)
    return told


def _play_all(game, player, rows):
    for seed in range(len(rows)):
        state = game.start(seed)
        player.begin(game, state, 0)
        while not game.is_over(state):
            action = player.choose(game, state)
            if action is None:
                break
            state = game.result(state, action)
            rows[seed, 2] = (rows[seed, 2] * 7 + action + 1) % 1_000_000_007
        rows[seed, 0], rows[seed, 1] = game.score(state), state.ending


def random_games(game, player, count, compiled=True):
    """For each of the first seeds: the score, the ending, and a digest of the actions."""
    rows = np.zeros((count, 3), np.int64)
    if compiled:
        run("games", _play_all, game, player, rows)
    else:
        _play_all(game, player, rows)
    return rows


def agree(game, make_player, count):
    """Whether compiled and interpreted play take the same actions."""
    return np.array_equal(*(random_games(game, make_player(game), count, way) for way in (True, False)))
