"""The Wampa World course's names, for scripts: `from ponder.worlds.caves.course import *`."""

import copy

from ponder.worlds.caves.course.model_checking import KB, Agent
from ponder.worlds.caves.course.world import WampaWorld, run_game, visualize_world
from ponder.worlds.caves.scenarios import SCENARIOS

globals().update(copy.deepcopy(SCENARIOS))  # S1, S2, ..., which a script is free to edit

__all__ = ["KB", "Agent", "WampaWorld", "run_game", "visualize_world"]
__all__.extend(SCENARIOS)
