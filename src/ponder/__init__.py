"""Classic AI for games written in plain Python, at native speed."""

from ponder.agents.astar import AStar
from ponder.agents.beam import Beam
from ponder.agents.breadth_first import BreadthFirst
from ponder.agents.depth_first import DepthFirst
from ponder.agents.idastar import IDAStar
from ponder.agents.solver import Solver
from ponder.core import bits
from ponder.core.errors import (
    BadIndexError,
    CompileError,
    GameError,
    InputError,
    IntegerOverflowError,
    PonderError,
)
from ponder.core.game import CHANCE, ChanceGame, Contest, Game, Heuristic, Hidden, Puzzle
from ponder.core.plan import Plan
from ponder.core.values import replace
from ponder.native.marks import compiled

__all__ = [
    "CHANCE",
    "AStar",
    "BadIndexError",
    "Beam",
    "BreadthFirst",
    "ChanceGame",
    "CompileError",
    "Contest",
    "DepthFirst",
    "Game",
    "GameError",
    "Heuristic",
    "Hidden",
    "IDAStar",
    "InputError",
    "IntegerOverflowError",
    "Plan",
    "PonderError",
    "Puzzle",
    "Solver",
    "bits",
    "compiled",
    "replace",
]
