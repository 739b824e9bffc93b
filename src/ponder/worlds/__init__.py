"""The built-in games. Each is imported when it is first used."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ponder.worlds.npuzzle import NPuzzle
    from ponder.worlds.sokoban import Sokoban

__all__ = ["NPuzzle", "Sokoban"]


def __getattr__(name: str) -> Any:
    if name.lower() not in map(str.lower, __all__):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = importlib.import_module(f"{__name__}.{name.lower()}")
    return getattr(module, name) if name in __all__ else module
