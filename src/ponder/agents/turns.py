"""Any game as one learner's turns and rewards. This code runs both compiled and interpreted."""

import math
from collections.abc import Callable
from typing import Any

from ponder.agents.outcomes import drawn_outcome
from ponder.agents.players import Player
from ponder.core import chance
from ponder.core.errors import GameError
from ponder.core.game import CHANCE
from ponder.native.containers import like
from ponder.native.marks import stateful

MOST_MOVES_BETWEEN_TURNS = 100_000
NO_ACTION = (
    "The game has no legal action here, but is_over() says that it goes on. "
    "Add an action that passes, which cannot be None."
)
NO_TURN = "Chance and the other players made 100,000 moves in a row, and the learner's turn never came."
UNLISTED = "Give the game a method all_actions() that lists every action that can ever be legal."


def is_finished(game: Any, state: Any) -> bool:
    """A puzzle ends at a goal, or where no action is left."""
    if hasattr(game, "is_over"):
        return bool(game.is_over(state))
    return bool(game.is_goal(state)) or sum(1 for _ in game.actions(state)) == 0


def is_chance(game: Any, state: Any) -> bool:
    return hasattr(game, "outcomes") and game.player(state) == CHANCE


def cost_of(game: Any, state: Any, action: Any) -> float:
    return float(game.cost(state, action)) if hasattr(game, "cost") else 1.0


def has_hook(game: Any, name: str) -> bool:
    """A field of the same name is no hook."""
    return callable(getattr(game, name, None))


def _own_reward(turns: "Turns", game: Any, state: Any, action: Any, after: Any) -> float:
    return float(game.reward(state, action, after))


def _gain(turns: "Turns", game: Any, state: Any, action: Any, after: Any) -> float:
    return float(game.score(after, turns.seat) - game.score(state, turns.seat))


def _final_score(turns: "Turns", game: Any, state: Any, action: Any, after: Any) -> float:
    """Before the end a score need not mean anything, and may give away what is hidden."""
    return float(game.score(after, turns.seat)) if game.is_over(after) else 0.0


def _less_cost(turns: "Turns", game: Any, state: Any, action: Any, after: Any) -> float:
    is_stuck = is_finished(game, after) and not game.is_goal(after)
    return -cost_of(game, state, action) - is_stuck * turns.dead_end_cost


def _rewarding(game: Any) -> Callable[..., float]:
    if has_hook(game, "reward"):
        return _own_reward
    if not hasattr(game, "is_over"):
        return _less_cost
    return _gain if getattr(game, "has_running_score", False) else _final_score


@stateful
class Turns:
    """To a learner, chance and the other players are part of the world."""

    def __init__(
        self, game: Any, seats: int, opponent: Player, most_steps: int, dead_end_cost: float
    ) -> None:
        self.seats, self.opponent, self.reward = seats, opponent, _rewarding(game)
        self.most_steps, self.dead_end_cost = most_steps, float(dead_end_cost)
        self.seat = self.seed = self.draws = 0

    def begin(self, game: Any, start: Any, seat: int, seeds: tuple[int, int]) -> Any:
        """The state of the learner's first turn. `seeds` are for chance, and for the opponent."""
        self.seat, self.seed, self.draws = seat, seeds[0], 0
        self.opponent.begin(game, start, seeds[1])
        return self.next_turn(game, start)

    def step(self, game: Any, state: Any, action: Any) -> tuple[Any, float]:
        """The state of the learner's next turn, or the last one, and the reward."""
        after = self.next_turn(game, like(state, game.result(state, action)))
        reward = self.reward(self, game, state, action, after)
        if not math.isfinite(reward):
            raise GameError("A reward, score or cost must be a finite number.")
        return after, reward

    def next_turn(self, game: Any, state: Any) -> Any:
        if hasattr(game, "player"):
            for _ in range(MOST_MOVES_BETWEEN_TURNS):
                if game.player(state) == self.seat or is_finished(game, state):
                    return state
                state = like(state, self.after_another(game, state))
            raise GameError(NO_TURN)
        return state

    def after_another(self, game: Any, state: Any) -> Any:
        if hasattr(game, "outcomes") and game.player(state) == CHANCE:
            self.draws += 1
            return game.result(state, drawn_outcome(game, state, chance.uniform(self.seed, self.draws)))
        action = self.opponent.choose(game, state)
        if action is None:
            raise GameError(NO_ACTION)
        return game.result(state, action)
