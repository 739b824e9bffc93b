"""Turns the names and settings that a command is given into games and solvers."""

from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from typing import Any

from ponder.agents.catalog import make_solver
from ponder.agents.solver import Solver
from ponder.core import user_code
from ponder.core.errors import InputError, unknown
from ponder.core.game import Heuristic
from ponder.core.limits import Limits
from ponder.core.plan import Plan
from ponder.core.settings import resolve
from ponder.worlds.catalog import find_world
from ponder.worlds.world import Problem, Request, World

Source = str | PathLike[str] | None

DEFAULT = "default"
"""As an agent's name: the world chooses."""


@dataclass(frozen=True)
class Job:
    """A world's problems, and how they are to be solved."""

    world: World
    problems: list[Problem]
    settings: Mapping[str, Any]
    agent: str | Solver | None
    heuristic: Heuristic | None

    def solve(
        self, game: Any, state: Any, limits: Limits, threads: int = 1, known: str | None = None
    ) -> Plan[Any, Any]:
        solver = self.agent
        if isinstance(solver, str):
            solver = make_solver(solver, self.heuristic or self.world.heuristic_for(game))
        request = Request(self.settings, solver, self.heuristic, limits, threads, known)
        return self.world.solve(game, state, request).with_origin((game, state))

    def only_problem(self) -> Problem:
        """The first problem, for a command that handles one."""
        if self.problems[0].game is None:
            raise InputError(self.problems[0].message)
        return self.problems[0]


def open_job(
    world: str,
    source: Source = None,
    settings: Mapping[str, Any] | None = None,
    agent: str | Solver | None = None,
    heuristic: str | Heuristic | None = None,
) -> Job:
    found = find_world(world)
    if found.problems is None:
        raise InputError(f"{found.name} is no puzzle: agents play it step by step. Try: ponder run {world}")
    values = resolve(found.settings, settings or {}, found.name)
    function = find_heuristic(found, heuristic)
    agent = None if agent == DEFAULT else agent
    if isinstance(agent, str) and not found.analyse:
        make_solver(agent, function)  # refuse a bad name before any work is done
    return Job(
        found, found.problems(None if source is None else str(source), values), values, agent, function
    )


def find_heuristic(world: World, name: str | Heuristic | None) -> Heuristic | None:
    if not isinstance(name, str):
        return name
    if reference := user_code.split_reference(name):
        function: Heuristic = user_code.load(*reference, "heuristic")
        return function
    for known, function in world.heuristics.items():
        if known.lower().replace("_", "-") == name.strip().lower().replace("_", "-"):
            return function
    raise unknown(f"{world.name} heuristic", name, [*world.heuristics, "file.py:function"])
