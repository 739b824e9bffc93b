"""The tensor Wumpus: a small cave, shown as planes of numbers, for agents that learn."""

from ponder.worlds.tensor_wumpus.game import TensorWumpus

__all__ = ["TensorWumpus"]
