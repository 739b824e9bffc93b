"""Plays a game out at random, to estimate a position. This code runs both compiled and interpreted."""

from typing import Any

from ponder.agents.decider import NO_ACTIONS
from ponder.agents.outcomes import drawn_outcome
from ponder.core.errors import GameError
from ponder.core.game import CHANCE
from ponder.native.budget import Budget
from ponder.native.containers import like
from ponder.native.marks import compiled_as

RANDOM_BITS = 2**32 - 1
TO_FRACTION = 2.0**-32
MOST_DRAWS_IN_A_ROW = 1000


def next_random(random: int) -> int:
    """A linear congruential step. Rollouts need no better, and `chance.word` is slow in the interpreter."""
    return (random * 1664525 + 1013904223) & RANDOM_BITS


def play_out(
    game: Any, start: Any, policy: Any, moves: int, random: int, is_checked: bool, budget: Budget
) -> tuple[Any, bool]:
    """The state once the game, the players' `moves` or the time run out, and whether it is an ending."""
    state, draws = start, 0
    while not game.is_over(state):
        random = next_random(random)
        if hasattr(game, "outcomes") and game.player(state) == CHANCE:
            if (draws := draws + 1) > MOST_DRAWS_IN_A_ROW or budget.is_spent():
                return state, False
            state = like(start, game.result(state, drawn_outcome(game, state, random * TO_FRACTION)))
        elif moves == 0 or budget.is_spent():
            return state, False
        else:
            state = like(start, game.result(state, _action(game, state, policy, random, is_checked)))
            moves, draws = moves - 1, 0
    return state, True


def _action(game: Any, state: Any, policy: Any, random: int, is_checked: bool) -> Any:
    if policy is not None:
        action = policy(game, state, random * TO_FRACTION)
    elif hasattr(game, "rollout"):
        action = game.rollout(state, random * TO_FRACTION)
    else:
        return _random_action(game, state, random)
    if is_checked and not any(action == legal for legal in game.actions(state)):
        raise GameError("The rollout policy chose an action that is not among the state's actions().")
    return action


def _random_action_without_a_list(game: Any, state: Any, random: int) -> Any:
    count = 0
    for _ in game.actions(state):
        count += 1
    if count == 0:
        raise GameError(NO_ACTIONS)
    choice = random * count >> 32
    for position, action in enumerate(game.actions(state)):
        if position <= choice:  # leaving the loop instead would be a branch that no processor can predict
            chosen = action
    return chosen


@compiled_as(_random_action_without_a_list)
def _random_action(game: Any, state: Any, random: int) -> Any:
    if not (actions := list(game.actions(state))):
        raise GameError(NO_ACTIONS)
    return actions[random * len(actions) >> 32]
