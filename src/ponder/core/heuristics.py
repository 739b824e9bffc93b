"""Optional hooks that a heuristic may carry."""

from collections.abc import Callable
from typing import Any, TypeVar

from ponder.core.errors import GameError

Function = TypeVar("Function", bound=Callable[..., Any])


def incremental(update: Callable[[Any, Any, Any, Any], float]) -> Callable[[Function], Function]:
    """Let solvers find a child's estimate more quickly, as `update(game, state, estimate, child)`."""

    def mark(heuristic: Function) -> Function:
        vars(heuristic)["update"] = update
        return heuristic

    return mark


def made_for(world: type, prepare: Callable[[Any], Any] | None = None) -> Callable[[Function], Function]:
    """Make a heuristic refuse other games. `prepare(game)` may give what stands in for it in a search."""

    def mark(heuristic: Function) -> Function:
        def checked(game: Any) -> Any:
            if not isinstance(game, world):
                name = heuristic.__name__
                raise GameError(f"The heuristic {name} is for {world.__name__}, not {type(game).__name__}.")
            return prepare(game) if prepare else heuristic

        vars(heuristic)["prepare"] = checked
        return heuristic

    return mark
