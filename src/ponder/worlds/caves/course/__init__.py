"""The Wampa World course's names, for scripts: `from ponder.worlds.caves.course import *`."""

import copy

from ponder.core import lazy
from ponder.worlds.caves.scenarios import SCENARIOS

globals().update(copy.deepcopy(SCENARIOS))  # S1, S2, ..., which a script is free to edit

__all__ = ["KB", "Agent", "WampaWorld", "run_game", "visualize_world"]
__all__.extend(SCENARIOS)
__getattr__ = lazy.exports(
    __name__, {"model_checking": "KB Agent", "world": "WampaWorld run_game visualize_world"}
)
