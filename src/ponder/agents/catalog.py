"""The solvers by the names that the command line uses."""

import dataclasses

from ponder.agents.astar import AStar
from ponder.agents.beam import Beam
from ponder.agents.breadth_first import BreadthFirst
from ponder.agents.depth_first import DepthFirst
from ponder.agents.fess import FESS
from ponder.agents.idastar import IDAStar
from ponder.agents.solver import Solver
from ponder.core.errors import unknown
from ponder.core.game import Heuristic
from ponder.core.settings import Setting, parse_options, resolve

SOLVERS: dict[str, tuple[type[Solver], tuple[Setting, ...]]] = {
    "astar": (AStar, (Setting("weight", "above 1, trades the plan's cost for speed", 1),)),
    "idastar": (IDAStar, ()),
    "breadth-first": (BreadthFirst, ()),
    "depth-first": (DepthFirst, ()),
    "beam": (Beam, (Setting("width", "how many states each layer keeps", 1000),)),
    "fess": (FESS, ()),
}


def make_solver(description: str, heuristic: Heuristic | None) -> Solver:
    """The solver that text such as `astar:weight=2` names. It gets the heuristic if it can use one."""
    typed, _, options = description.partition(":")
    name = typed.strip().lower()
    if name not in SOLVERS:
        raise unknown("solver", typed, SOLVERS)
    kind, settings = SOLVERS[name]
    values = resolve(settings, parse_options(options), name)
    if any(field.name == "heuristic" for field in dataclasses.fields(kind)):  # type: ignore[arg-type]
        values["heuristic"] = heuristic
    return kind(**values)
