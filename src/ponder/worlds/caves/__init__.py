"""The Wumpus worlds: `wumpus` and `wampa`, on one cave model and one inference engine."""

from typing import TYPE_CHECKING

from ponder.core import lazy

if TYPE_CHECKING:
    from ponder.worlds.caves.cave import build
    from ponder.worlds.caves.inference.reasoner import Reasoner
    from ponder.worlds.caves.wampa import Wampa
    from ponder.worlds.caves.wumpus import Wumpus

__all__ = ["Reasoner", "Wampa", "Wumpus", "build"]
__getattr__ = lazy.exports(
    __name__, {"cave": "build", "inference.reasoner": "Reasoner", "wampa": "Wampa", "wumpus": "Wumpus"}
)
