"""Classic AI for games written in plain Python, at native speed."""

import importlib
from typing import TYPE_CHECKING, Any

from ponder.agents.astar import AStar
from ponder.agents.beam import Beam
from ponder.agents.breadth_first import BreadthFirst
from ponder.agents.depth_first import DepthFirst
from ponder.agents.expectimax import Expectimax
from ponder.agents.idastar import IDAStar
from ponder.agents.mcts import MCTS
from ponder.agents.minimax import Minimax
from ponder.agents.solver import Solver
from ponder.core import bits, chance
from ponder.core.decision import Decision
from ponder.core.drawn import Drawn
from ponder.core.errors import (
    AgentError,
    BadIndexError,
    CompileError,
    GameError,
    InputError,
    IntegerOverflowError,
    PonderError,
)
from ponder.core.game import CHANCE, ChanceGame, Contest, Game, Heuristic, Hidden, Puzzle
from ponder.core.heuristics import incremental
from ponder.core.picture import Label, Picture, Piece, Target
from ponder.core.plan import Plan
from ponder.core.values import replace
from ponder.native.marks import compiled

if TYPE_CHECKING:
    from ponder import worlds
    from ponder.arena.checking import check
    from ponder.arena.comparing import compare, load
    from ponder.arena.generating import generate
    from ponder.arena.judging import judge
    from ponder.arena.replays import replay
    from ponder.arena.running import run
    from ponder.arena.solving import solve
    from ponder.arena.studies import study
    from ponder.arena.training import train

# These bring in NumPy, so they wait until they are used.
_LATER = {
    "check": "checking",
    "compare": "comparing",
    "generate": "generating",
    "judge": "judging",
    "load": "comparing",
    "replay": "replays",
    "run": "running",
    "solve": "solving",
    "study": "studies",
    "train": "training",
}


def __getattr__(name: str) -> Any:
    if name == "worlds":
        return importlib.import_module("ponder.worlds")
    if name in _LATER:
        return getattr(importlib.import_module(f"ponder.arena.{_LATER[name]}"), name)
    raise AttributeError(f"module 'ponder' has no attribute {name!r}")


def _draw(result: Any) -> str | None:
    from ponder.arena.replays import notebook_html

    return notebook_html(result)


Drawn.draw = _draw

__all__ = [
    "CHANCE",
    "MCTS",
    "AStar",
    "AgentError",
    "BadIndexError",
    "Beam",
    "BreadthFirst",
    "ChanceGame",
    "CompileError",
    "Contest",
    "Decision",
    "DepthFirst",
    "Expectimax",
    "Game",
    "GameError",
    "Heuristic",
    "Hidden",
    "IDAStar",
    "InputError",
    "IntegerOverflowError",
    "Label",
    "Minimax",
    "Picture",
    "Piece",
    "Plan",
    "PonderError",
    "Puzzle",
    "Solver",
    "Target",
    "bits",
    "chance",
    "check",
    "compare",
    "compiled",
    "generate",
    "incremental",
    "judge",
    "load",
    "replace",
    "replay",
    "run",
    "solve",
    "study",
    "train",
    "worlds",
]
