"""The one episode loop. It is compiled with the world and the agent where both allow it."""

from typing import Any

from ponder.agents.outcomes import drawn_outcome
from ponder.agents.players import Player
from ponder.agents.turns import NO_ACTION
from ponder.core import chance
from ponder.core.errors import GameError
from ponder.core.game import CHANCE, require

MOST_DRAWS_IN_A_ROW = 100_000


def play(game: Any, player: Player, state: Any, seeds: tuple[int, int], most_steps: int) -> tuple[Any, int]:
    """The last state, and how many actions the player took. `seeds` are for chance, and for the player."""
    player.begin(game, state, seeds[1])
    steps = draws = drawn_by_now = 0
    while not game.is_over(state) and steps < most_steps and draws < drawn_by_now + MOST_DRAWS_IN_A_ROW:
        if hasattr(game, "outcomes") and game.player(state) == CHANCE:
            draws += 1
            state = game.result(state, drawn_outcome(game, state, chance.uniform(seeds[0], draws)))
            continue
        action = player.choose(game, state)
        if action is None:
            if hasattr(game, "give_up"):
                return game.give_up(state), steps
            raise GameError(NO_ACTION)
        state = game.result(state, action)
        steps, drawn_by_now = steps + 1, draws
    return state, steps


class PuzzleEpisode:
    """A puzzle for an agent that moves step by step. It scores 1 for reaching a goal."""

    def __init__(self, puzzle: Any) -> None:
        require(puzzle, ["actions", "result", "is_goal"], "An agent")
        self._puzzle = puzzle

    def __getattr__(self, name: str) -> Any:
        return getattr(self._puzzle, name)

    def __reduce__(self) -> tuple[type, tuple[Any]]:
        return PuzzleEpisode, (self._puzzle,)

    def is_over(self, state: Any) -> bool:
        return self._puzzle.is_goal(state) or not any(True for _ in self._puzzle.actions(state))

    def score(self, state: Any, player: int) -> int:
        return int(self._puzzle.is_goal(state))

    def outcome(self, state: Any) -> str:
        return "solved" if self._puzzle.is_goal(state) else "stuck"
