"""The built-in games. Each is imported when it is first used."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ponder.worlds.caves import Wampa, Wumpus
    from ponder.worlds.npuzzle import NPuzzle
    from ponder.worlds.ship import Ship
    from ponder.worlds.sokoban import Sokoban

__all__ = ["NPuzzle", "Ship", "Sokoban", "Wampa", "Wumpus"]
_FOLDERS = {"NPuzzle": "npuzzle", "Ship": "ship", "Sokoban": "sokoban", "Wampa": "caves", "Wumpus": "caves"}


def __getattr__(name: str) -> Any:
    if name not in _FOLDERS and name not in _FOLDERS.values():
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = importlib.import_module(f"{__name__}.{_FOLDERS.get(name, name)}")
    return getattr(module, name) if name in _FOLDERS else module
