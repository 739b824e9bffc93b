"""The one episode loop. It is compiled with the world and the agent where both allow it."""

from typing import Any

from ponder.agents.players import Player
from ponder.core import chance
from ponder.core.errors import GameError
from ponder.core.game import CHANCE


def play(game: Any, player: Player, state: Any, seeds: tuple[int, int], most_steps: int) -> tuple[Any, int]:
    """The last state of an episode, and how many actions the player took. `seeds` are the world's and its own."""
    player.begin(game, state, seeds[1])
    has_chance, steps, draws = hasattr(game, "outcomes"), 0, 0
    while not game.is_over(state) and max(steps, draws) < most_steps:
        if has_chance and game.player(state) == CHANCE:
            draws += 1
            state = game.result(state, drawn_outcome(game, state, chance.uniform(seeds[0], draws)))
            continue
        action = player.choose(game, state)
        if action is None:
            if hasattr(game, "give_up"):
                return game.give_up(state), steps
            raise GameError("The game has no legal action here, but is_over() says that it goes on.")
        state = game.result(state, action)
        steps += 1
    return state, steps


def drawn_outcome(game: Any, state: Any, uniform: float) -> Any:
    """What chance does, given a number from 0 to 1."""
    outcomes = list(game.outcomes(state))
    if abs(sum(probability for _, probability in outcomes) - 1) > 1e-6:
        raise GameError("The probabilities that outcomes() gives must add up to 1.")
    for action, probability in outcomes:
        uniform -= probability
        if uniform < 0:
            return action
    return outcomes[-1][0]
