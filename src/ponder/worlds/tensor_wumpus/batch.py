"""Many caves, stepped together on the processor."""

from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any

import numpy as np

from ponder.agents.learning import Feedback
from ponder.core import workers
from ponder.core.errors import InputError
from ponder.native.kernels import Call
from ponder.worlds.tensor_wumpus.game import TensorWumpus
from ponder.worlds.tensor_wumpus.planes import Array
from ponder.worlds.tensor_wumpus.rules import ACTIONS
from ponder.worlds.tensor_wumpus.stepping import FIELDS, Outputs, advance

CAVES_A_THREAD = 2**13  # fewer take less time than waking a thread does


def kernel_for(game: TensorWumpus) -> Any:
    rules, stamps = game.rules, game.stamps
    def advance_all(caves: Array, actions: Array, observations: Array, rewards: Array, terminated: Array, first: int, last: int) -> bool:
        mixed = 0
        for index in range(first, last):
            mixed |= actions[index]
        if mixed >> 2:
            return False
        outputs = Outputs(observations, rewards, terminated)
        for index in range(first, last):
            advance(rules, stamps, caves, index, actions[index], outputs)
        return True
    return advance_all
