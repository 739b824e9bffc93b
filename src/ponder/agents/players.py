"""What the episode loop drives. This code runs both compiled and interpreted."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from ponder.core import chance
from ponder.native.marks import stateful


class Player(Protocol):
    """It is handed the whole state, so only Ponder's own code is a player. An agent sits behind `Sensing`."""

    def begin(self, game: Any, state: Any, seed: int) -> None:
        """Forget the last episode. The seed is the player's own, and tells nothing of the world's."""

    def choose(self, game: Any, state: Any) -> Any:
        """A legal action, or None to give up."""


class Agent(Protocol):
    """A built-in agent. One object plays many episodes, so that compiled code allocates nothing."""

    def begin(self, seed: int) -> None: ...

    def act(self, percept: Any) -> Any: ...


def percept_of(game: Any, state: Any) -> Any:
    return game.percept(state) if hasattr(game, "percept") else state


@dataclass(frozen=True)
class Sensing:
    """Shows an agent its percepts, and nothing else."""

    agent: Agent

    def begin(self, game: Any, state: Any, seed: int) -> None:
        self.agent.begin(seed)

    def choose(self, game: Any, state: Any) -> Any:
        return self.agent.act(percept_of(game, state))

    def follow(self, game: Any, states: Sequence[Any], actions: Sequence[Any]) -> bool:
        """After `begin`, tell the agent of moves that another chose. False if it has no way to hear of them.

        Its `follow(percepts, actions)` gets every percept so far, and its next `act` the last one again.
        """
        follow = getattr(self.agent, "follow", None)
        if follow:
            follow([percept_of(game, state) for state in states], actions)
        return follow is not None

    def explain(self) -> str:
        return str(getattr(self.agent, "explain", str)())


@stateful
class RandomPlayer:
    """Takes any legal action, each as likely as the next."""

    def __init__(self) -> None:
        self.seed = self.moves = 0

    def begin(self, game: Any, state: Any, seed: int) -> None:
        self.seed, self.moves = seed, 0

    def choose(self, game: Any, state: Any) -> Any:
        self.moves += 1
        wanted = chance.below(self.seed, self.moves, sum(1 for _ in game.actions(state)))
        for position, action in enumerate(game.actions(state)):
            if position == wanted:
                return action
        return None
