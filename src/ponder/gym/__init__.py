"""Gymnasium's face of the worlds. Importing this registers them."""

from ponder.core.errors import needed

needed("gymnasium", "rl", "ponder.gym")

import gymnasium  # noqa: E402

from ponder.gym.game_env import GameEnv  # noqa: E402
from ponder.gym.tensor_wumpus import TensorWumpusEnv  # noqa: E402
from ponder.gym.tensor_wumpus_vector import TensorWumpusVectorEnv  # noqa: E402

__all__ = ["GameEnv", "TensorWumpusEnv", "TensorWumpusVectorEnv"]

gymnasium.register("Game-v0", "ponder.gym:GameEnv")
gymnasium.register(
    "TensorWumpus-v0", "ponder.gym:TensorWumpusEnv", vector_entry_point="ponder.gym:TensorWumpusVectorEnv"
)
