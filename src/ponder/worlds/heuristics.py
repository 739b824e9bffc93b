"""Ties a built-in heuristic to its world."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

from ponder.core.errors import GameError
from ponder.native.marks import compiled_as

Function = TypeVar("Function", bound=Callable[..., Any])


def made_for(*games: type, prepare: Callable[[Any], Any] | None = None) -> Callable[[Function], Function]:
    """Make a heuristic refuse games of any other class.

    A search asks once, through `heuristic.prepare(game)`, and gets the bare function, or else what this
    `prepare(game)` gives in its place.
    """

    def mark(heuristic: Function) -> Function:
        def require(game: Any) -> None:
            if not isinstance(game, games):
                name, own, other = heuristic.__name__, games[0].__name__, type(game).__name__
                raise GameError(f"The heuristic {name} is for {own}, not {other}.")

        def prepared(game: Any) -> Any:
            require(game)
            return prepare(game) if prepare else heuristic

        @compiled_as(heuristic)
        @functools.wraps(heuristic)
        def guarded(game: Any, *arguments: Any, **keywords: Any) -> Any:
            require(game)
            return heuristic(game, *arguments, **keywords)

        vars(guarded)["prepare"] = prepared
        return cast(Function, guarded)

    return mark
