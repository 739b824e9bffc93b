"""Classic AI for games written in plain Python, at native speed."""

from typing import TYPE_CHECKING, Any

from ponder.core import lazy
from ponder.core.drawn import Drawn

if TYPE_CHECKING:
    from ponder import worlds
    from ponder.agents.astar import AStar
    from ponder.agents.beam import Beam
    from ponder.agents.breadth_first import BreadthFirst
    from ponder.agents.depth_first import DepthFirst
    from ponder.agents.expectimax import Expectimax
    from ponder.agents.fess import FESS
    from ponder.agents.idastar import IDAStar
    from ponder.agents.mcts import MCTS
    from ponder.agents.minimax import Minimax
    from ponder.agents.solver import Solver
    from ponder.arena.checking import check
    from ponder.arena.comparing import compare, load
    from ponder.arena.generating import generate
    from ponder.arena.judging import judge
    from ponder.arena.replays import replay
    from ponder.arena.running import run
    from ponder.arena.solving import solve
    from ponder.arena.studies import study
    from ponder.arena.training import train
    from ponder.core import bits, chance
    from ponder.core.decision import Decision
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
    from ponder.grading.grade import grade
    from ponder.grading.gradescope import gradescope
    from ponder.grading.starters import new
    from ponder.native.marks import compiled

# Nothing is imported until it is used, so that a command, or a graded agent's process, starts quickly.
__getattr__ = lazy.exports(
    __name__,
    {
        "agents.astar": "AStar",
        "agents.beam": "Beam",
        "agents.breadth_first": "BreadthFirst",
        "agents.depth_first": "DepthFirst",
        "agents.expectimax": "Expectimax",
        "agents.fess": "FESS",
        "agents.idastar": "IDAStar",
        "agents.mcts": "MCTS",
        "agents.minimax": "Minimax",
        "agents.solver": "Solver",
        "arena.checking": "check",
        "arena.comparing": "compare load",
        "arena.generating": "generate",
        "arena.judging": "judge",
        "arena.replays": "replay",
        "arena.running": "run",
        "arena.solving": "solve",
        "arena.studies": "study",
        "arena.training": "train",
        "core.bits": "bits",
        "core.chance": "chance",
        "core.decision": "Decision",
        "core.errors": (
            "AgentError BadIndexError CompileError GameError InputError IntegerOverflowError PonderError"
        ),
        "core.game": "CHANCE ChanceGame Contest Game Heuristic Hidden Puzzle",
        "core.heuristics": "incremental",
        "core.picture": "Label Picture Piece Target",
        "core.plan": "Plan",
        "core.values": "replace",
        "grading.grade": "grade",
        "grading.gradescope": "gradescope",
        "grading.starters": "new",
        "native.marks": "compiled",
        "worlds": "worlds",
    },
)


def __dir__() -> list[str]:
    return __all__


def _draw(result: Any) -> str | None:
    from ponder.arena.replays import notebook_html

    return notebook_html(result)


Drawn.draw = _draw

__all__ = [
    "CHANCE",
    "FESS",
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
    "grade",
    "gradescope",
    "incremental",
    "judge",
    "load",
    "new",
    "replace",
    "replay",
    "run",
    "solve",
    "study",
    "train",
    "worlds",
]
