"""The Wumpus worlds: `wumpus` and `wampa`, on one cave model and one inference engine."""

from ponder.worlds.caves.cave import build
from ponder.worlds.caves.inference.reasoner import Reasoner
from ponder.worlds.caves.wampa import Wampa
from ponder.worlds.caves.wumpus import Wumpus

__all__ = ["Reasoner", "Wampa", "Wumpus", "build"]
