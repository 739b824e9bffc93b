"""Ways to start one episode after another without leaving compiled code."""

from dataclasses import dataclass
from typing import Any, Protocol


class Restart(Protocol):
    def start(self, game: Any, first: Any, seed: int) -> Any:
        """An episode's start, given that of the first episode."""


@dataclass(frozen=True)
class Unchanged:
    def start(self, game: Any, first: Any, seed: int) -> Any:
        return first


@dataclass(frozen=True)
class FromSeed:
    def start(self, game: Any, first: Any, seed: int) -> Any:
        return game.start_on(game.draw(seed))


@dataclass(frozen=True)
class OnMap:
    content: Any

    def start(self, game: Any, first: Any, seed: int) -> Any:
        return game.start_on(game.draw_on(self.content, seed)) if hasattr(game, "draw_on") else first
