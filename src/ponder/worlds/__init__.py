"""The built-in games. Each is imported when it is first used."""

from typing import TYPE_CHECKING

from ponder.core import lazy

if TYPE_CHECKING:
    from ponder.worlds.caves import Wampa, Wumpus
    from ponder.worlds.connect4 import ConnectFour
    from ponder.worlds.game2048 import Game2048
    from ponder.worlds.npuzzle import NPuzzle
    from ponder.worlds.ship import Ship
    from ponder.worlds.sokoban import Sokoban
    from ponder.worlds.tensor_wumpus import TensorWumpus

__all__ = ["ConnectFour", "Game2048", "NPuzzle", "Ship", "Sokoban", "TensorWumpus", "Wampa", "Wumpus"]
__getattr__ = lazy.exports(
    __name__,
    {
        "caves": "caves Wampa Wumpus",
        "connect4": "connect4 ConnectFour",
        "game2048": "game2048 Game2048",
        "npuzzle": "npuzzle NPuzzle",
        "ship": "ship Ship",
        "sokoban": "sokoban Sokoban",
        "tensor_wumpus": "tensor_wumpus TensorWumpus",
    },
)
