"""How a world declares itself. Commands read this, and never ask for a world by name."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ponder.agents.astar import AStar
from ponder.agents.solver import Solver
from ponder.agents.stages import solve_in_stages
from ponder.core.game import Heuristic, name_of
from ponder.core.limits import Limits
from ponder.core.plan import Plan
from ponder.core.settings import Setting, Settings
from ponder.worlds.episodes import Episodes

__all__ = ["Problem", "Request", "Settings", "SolutionFormat", "Verdict", "World"]


@dataclass(frozen=True)
class Problem:
    """One board, level or game. One that could not be read has no game, and a message that says why."""

    name: str
    game: Any = None
    message: str = ""
    solutions: tuple[str, ...] = ()
    """Any that its file gives."""


@dataclass(frozen=True)
class Request:
    """How to solve: what is left as None is the world's choice."""

    settings: Settings
    solver: Solver | None = None
    heuristic: Heuristic | None = None
    limits: Limits = field(default_factory=Limits)
    threads: int = 1
    """How many cores this one problem may use."""
    known: str | None = None
    """A solution from an earlier run, in the world's notation. It has been replayed from the start."""


@dataclass(frozen=True)
class SolutionFormat:
    """How `solve --out` writes a file that the world's `problems` reads, and its `judge` replays."""

    comment: str
    """What begins a line that readers skip."""
    entry: Callable[[Problem, str | None], str]
    """A problem as text, with the `moves` that `describe` gave if it is solved."""


@dataclass(frozen=True)
class Verdict:
    """What came of playing someone's solution."""

    solved: bool
    message: str
    facts: Mapping[str, Any]


def solve_by_astar(game: Any, state: Any, request: Request) -> Plan[Any, Any]:
    return solve_in_stages(game, state, [(request.solver or AStar(request.heuristic), None)], request.limits)


def list_actions(game: Any, plan: Plan[Any, Any]) -> dict[str, Any]:
    return {"actions": [name_of(game, action) for action in plan.actions]}


@dataclass(frozen=True)
class World:
    name: str
    summary: str
    settings: Sequence[Setting]
    problems: Callable[[str | None, Settings], list[Problem]] | None = None
    """For a puzzle: reads a file or typed text. Given none, it supplies problems of its own."""
    heuristics: Mapping[str, Heuristic] = field(default_factory=dict)
    heuristic_for: Callable[[Any], Heuristic | None] = lambda game: None
    """What a named solver gets for a game, when no heuristic is named."""
    solve: Callable[[Any, Any, Request], Plan[Any, Any]] = solve_by_astar
    """Given the game, and a state or None for its start."""
    describe: Callable[[Any, Plan[Any, Any]], dict[str, Any]] = list_actions
    """A plan in the world's own notation, as keys for JSON."""
    analyse: Callable[[Any, Request], dict[str, Any]] | None = None
    """Where solving means finding a game's value: it gives `status` and the other keys for JSON."""
    judge: Callable[[Any, str], Verdict] | None = None
    """Plays a solution in that notation."""
    solution_format: SolutionFormat | None = None
    why_dead: Callable[[Any, Any], str] = lambda game, state: ""
    """For hints: why no goal can be reached from a state, if a quick test proves that."""
    split: Callable[..., Any] | None = None
    """Writes a collection as one file a problem."""
    episodes: Episodes | None = None
    """For a world that agents play step by step."""
    percept_note: str = ""
    """For `ponder new`: what an example of the percept does not show."""
    course_starter: Path | None = None
    """What `ponder new --course` writes: `NAME.py.txt`, in which $check and $watch stand for commands."""
