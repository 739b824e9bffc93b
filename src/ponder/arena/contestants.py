"""Turns what `--agent` says into a contestant."""

import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ponder.agents.catalog import SOLVERS
from ponder.agents.players import RandomPlayer
from ponder.agents.solver import Solver
from ponder.arena.batch import Contestant
from ponder.arena.playing_agents import Compiled, Interpreted, Users
from ponder.arena.problems import Job, find_heuristic
from ponder.arena.solving_agents import Solving
from ponder.arena.stage import Stage
from ponder.arena.user_agents import UserPlayer
from ponder.core.errors import InputError, unknown
from ponder.core.game import Heuristic
from ponder.core.limits import Limits
from ponder.core.settings import parse_options, resolve
from ponder.native.marks import is_compiled
from ponder.native.origins import is_built_in
from ponder.worlds.episodes import AgentKind
from ponder.worlds.world import World

Agent = str | Path | type | Solver | None
"""A name or a file, with options after a colon; a class with `act`; a solver; or None for the default."""

DEFAULT_SOLVER = "default"
RANDOM = AgentKind("Takes any legal action", lambda game: RandomPlayer())
FILE = re.compile(r"(?P<path>.*?\.py)(?::(?P<name>\w+))?(?::(?P<options>.*=.*))?", re.IGNORECASE | re.DOTALL)


def agents_of(world: World) -> dict[str, AgentKind]:
    """The world's players. The first is its default, unless it is a puzzle."""
    return {**(world.episodes.agents if world.episodes else {}), "random": RANDOM}


@dataclass(frozen=True)
class Entry:
    """An agent as it was asked for."""

    agent: Agent
    heuristic: str | Heuristic | None = None
    limits: Limits = Limits()  # noqa: RUF009
    most_steps: int | None = None

    def __post_init__(self) -> None:
        if self.most_steps is not None and self.most_steps < 1:
            raise InputError(f"The limit on steps must be 1 or more, not {self.most_steps}.")

    def label(self, world: World) -> str:
        agent, heuristic = self.agent, self.heuristic
        if agent is None:
            agent = next(iter(agents_of(world))) if world.episodes else DEFAULT_SOLVER
        name = (
            str(agent) if isinstance(agent, str | Path) else getattr(agent, "__name__", type(agent).__name__)
        )
        return name if heuristic is None else f"{name} with {getattr(heuristic, '__name__', heuristic)}"

    def role(self, world: World) -> str:
        return agents_of(world).get(_name(Entry(self.agent).label(world)), RANDOM).role

    def enter(self, stage: Stage) -> Contestant:
        world, agent = stage.world, self.agent
        text = Entry(agent).label(world)
        if isinstance(agent, Solver) or (
            not isinstance(agent, type) and _name(text) in (*SOLVERS, DEFAULT_SOLVER)
        ):
            return self._solver(stage, agent if isinstance(agent, Solver) else text)
        if not isinstance(agent, str | Path | None) and not (
            isinstance(agent, type) and hasattr(agent, "act")
        ):
            raise InputError(
                f"An agent is a name, a file, a solver, or a class with act(percept), not {agent!r}."
            )
        if world.episodes and (self.heuristic is not None or self.limits != Limits()):
            raise InputError(
                f"A heuristic, and limits on seconds or nodes, are for solvers. {text} takes none."
            )
        if isinstance(agent, type):
            return Users(stage, UserPlayer(stage, agent, "", {}), self.most_steps)
        if file := FILE.fullmatch(text):
            options = parse_options(file["options"] or "")
            player = UserPlayer(stage, Path(file["path"]).expanduser(), file["name"] or "", options)
            return Users(stage, player, self.most_steps)
        return self._built_in(stage, text)

    def _built_in(self, stage: Stage, text: str) -> Contestant:
        kinds, name = agents_of(stage.world), _name(text)
        if name not in kinds:
            solvers = () if stage.world.episodes else (DEFAULT_SOLVER, *SOLVERS)
            raise unknown(f"{stage.world.name} agent", text.partition(":")[0], [*solvers, *kinds, "file.py"])
        options = resolve(kinds[name].options, parse_options(text.partition(":")[2]), name)
        game = stage.world.episodes and stage.game
        make = partial(kinds[name].make, game, **options)
        if game and is_built_in(type(game)) and is_compiled(game) and kinds[name].is_compiled:
            return Compiled(stage, make, name, self.most_steps, kinds[name].is_heavy)
        return Interpreted(stage, make(), self.most_steps)

    def _solver(self, stage: Stage, solver: str | Solver) -> Contestant:
        world, heuristic = stage.world, self.heuristic
        if world.episodes:
            raise InputError(
                f"A solver needs a puzzle, and {world.name} is played step by step. "
                f"Choose from: {', '.join(agents_of(world))}, file.py."
            )
        if isinstance(solver, str):
            options = parse_options(solver.partition(":")[2])
            heuristic = options.pop("heuristic", heuristic)
            solver = f"{_name(solver)}:{','.join(map('='.join, options.items()))}"
        agent = None if solver == f"{DEFAULT_SOLVER}:" else solver
        job = Job(world, [], stage.settings, agent, find_heuristic(world, heuristic))
        return Solving(stage, job, self.limits, is_compiled(stage.start(0)[0]))


def _name(text: str) -> str:
    return text.partition(":")[0].strip().lower().replace("_", "-")
