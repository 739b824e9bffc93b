"""The built-in games. Each is imported when it is first used."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ponder.worlds.caves import Wampa, Wumpus
    from ponder.worlds.connect4 import ConnectFour
    from ponder.worlds.game2048 import Game2048
    from ponder.worlds.npuzzle import NPuzzle
    from ponder.worlds.ship import Ship
    from ponder.worlds.sokoban import Sokoban
    from ponder.worlds.tensor_wumpus import TensorWumpus

__all__ = ["ConnectFour", "Game2048", "NPuzzle", "Ship", "Sokoban", "TensorWumpus", "Wampa", "Wumpus"]
_FOLDERS = {
    "ConnectFour": "connect4",
    "Game2048": "game2048",
    "NPuzzle": "npuzzle",
    "Ship": "ship",
    "Sokoban": "sokoban",
    "TensorWumpus": "tensor_wumpus",
    "Wampa": "caves",
    "Wumpus": "caves",
}


def __getattr__(name: str) -> Any:
    if name not in _FOLDERS and name not in _FOLDERS.values():
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = importlib.import_module(f"{__name__}.{_FOLDERS.get(name, name)}")
    return getattr(module, name) if name in _FOLDERS else module
