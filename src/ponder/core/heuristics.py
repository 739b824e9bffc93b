"""Optional hooks that a heuristic may carry."""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


def incremental(update: Callable[[Any, Any, Any, Any], float]) -> Callable[[Function], Function]:
    """Let solvers find a child's estimate more quickly, as `update(game, state, estimate, child)`."""

    def mark(heuristic: Function) -> Function:
        vars(heuristic)["update"] = update
        return heuristic

    return mark
