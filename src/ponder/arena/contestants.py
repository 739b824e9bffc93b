"""Turns what `--agent` says into a player or a contestant."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from ponder.agents.catalog import SOLVERS
from ponder.agents.decider import Decider
from ponder.agents.deciding_players import Deciding, DecidingInPlace
from ponder.agents.greedy import GreedyPlayer
from ponder.agents.mcts import MCTS
from ponder.agents.players import Player, RandomPlayer
from ponder.agents.solver import Solver
from ponder.arena.batch import Contestant
from ponder.arena.deciders import DECIDERS, make_decider
from ponder.arena.learners import LEARNERS
from ponder.arena.playing_agents import Compiled, Interpreted, Users
from ponder.arena.policies import POLICY, Trained, load, policy_file
from ponder.arena.problems import DEFAULT, Job, find_heuristic
from ponder.arena.solving_agents import Solving
from ponder.arena.stage import Stage
from ponder.arena.user_agents import UserPlayer
from ponder.core.errors import InputError, unknown
from ponder.core.files import user_path
from ponder.core.game import Heuristic
from ponder.core.limits import LARGEST_OPTION, Limits
from ponder.core.settings import parse_options, resolve
from ponder.native.marks import is_compiled
from ponder.native.origins import is_built_in
from ponder.worlds.episodes import AgentKind
from ponder.worlds.world import World

Agent = str | Path | type | Solver | Decider | Trained | None
"""A name or a file, with options after a colon; a class with `act`; a solver; a decider; a policy, its file
or its folder; or the default."""

RANDOM = AgentKind("Takes any legal action", lambda game: RandomPlayer())
FILE = re.compile(r"(?P<path>.*?\.py)(?::(?P<name>\w+))?(?::(?P<options>.*=.*))?", re.IGNORECASE | re.DOTALL)


def agents_of(world: World) -> dict[str, AgentKind]:
    """The world's own players."""
    return {**(world.episodes.agents if world.episodes else {}), "random": RANDOM}


def names_for(world: World) -> list[str]:
    """Every built-in agent that can play a world."""
    if not world.episodes:
        return [*SOLVERS, *agents_of(world)]
    deciders = DECIDERS if world.episodes.default_agent else ()
    return [*(each for each in deciders if each not in world.episodes.unfit_deciders), *agents_of(world)]


def default_of(world: World) -> str:
    return world.episodes.default_agent or next(iter(agents_of(world))) if world.episodes else DEFAULT


@dataclass(frozen=True)
class Entry:
    """An agent as it was asked for."""

    agent: Agent
    heuristic: str | Heuristic | None = None
    limits: Limits = Limits()  # noqa: RUF009
    most_steps: int | None = None
    opening: int | None = None
    """How many random moves begin a match's game."""
    policy: Trained | None = field(default=None, compare=False)
    """Read once, and handed to other processes, so that a training that is still writing changes nothing."""
    threads: int | None = None
    """The most that the agent may use."""

    def __post_init__(self) -> None:
        agent = self.agent
        if not (
            isinstance(agent, str | Path | Solver | Decider | Trained | None)
            or (isinstance(agent, type) and hasattr(agent, "act"))
        ):
            raise InputError(
                f"An agent is a name, a file, a solver, a decider or a class with act(), not {agent!r}."
            )
        if self.most_steps is not None and not 1 <= self.most_steps <= LARGEST_OPTION:
            raise InputError(
                f"The limit on steps must be 1 or more, up to {LARGEST_OPTION:,}, not {self.most_steps}."
            )
        if self.opening is not None and self.opening < 0:
            raise InputError(f"An opening has 0 moves or more, not {self.opening}.")
        if isinstance(agent, Trained):
            object.__setattr__(self, "policy", agent)
        elif not (self.policy and self.policy.name == str(agent)):
            path = policy_file(agent)
            object.__setattr__(self, "policy", path and load(path, str(agent)))

    def label(self, world: World) -> str:
        name, heuristic = DEFAULT if self.agent == DEFAULT else self._text(world), self.heuristic
        return name if heuristic is None else f"{name} with {getattr(heuristic, '__name__', heuristic)}"

    def _text(self, world: World) -> str:
        agent = default_of(world) if self.agent in (None, DEFAULT) else self.agent
        return (
            str(agent)
            if isinstance(agent, str | Path | Trained)
            else getattr(agent, "__name__", type(agent).__name__)
        )

    def _name(self, world: World) -> str:
        """Of a built-in agent. It is empty for an object."""
        return _name(self._text(world)) if isinstance(self.agent, str | None) else ""

    def role(self, world: World) -> str:
        return agents_of(world).get(self._name(world), RANDOM).role

    def guided_by(self, heuristics: Sequence[str | Heuristic], world: World) -> list["Entry"]:
        """This agent once for each heuristic, if it can use one. A decider takes a name among its options."""
        if not heuristics or (world.episodes and self._name(world) not in DECIDERS):
            return [self]
        text = self._text(world)
        return [
            replace(self, agent=f"{text}{',' if ':' in text else ':'}heuristic={each}")
            if world.episodes and isinstance(each, str)
            else replace(self, heuristic=each)
            for each in heuristics
        ]

    def enter(self, stage: Stage) -> Contestant:
        """For a game of one player."""
        name, episodes = self._name(stage.world), stage.world.episodes
        if not episodes and (isinstance(self.agent, Solver) or name in (*SOLVERS, DEFAULT)):
            return self._solver(stage)
        player, kind = self.player(stage), agents_of(stage.world).get(name, RANDOM)
        if isinstance(player, GreedyPlayer):
            return Interpreted(stage, player, self.most_steps)
        if isinstance(player, UserPlayer):
            return Users(stage, player, self.most_steps)
        interpreted, make = Interpreted(stage, player, self.most_steps), partial(self.player, stage)
        if not (episodes and is_built_in(type(stage.game)) and is_compiled(stage.game) and kind.is_compiled):
            return interpreted
        if not isinstance(player, Deciding):
            return Compiled(interpreted, make, name, kind.is_heavy)
        decider = player.session.decider
        if decider.seconds is not None or not is_built_in(decider.heuristic or decider):
            return interpreted
        return Compiled(interpreted, partial(DecidingInPlace, decider), type(decider).__name__, True)

    def player(self, stage: Stage) -> Player:
        world, agent = stage.world, self.agent
        text, name = self._text(world), self._name(world)
        if world.episodes and self.limits != Limits():
            raise InputError(
                "--seconds and --nodes are for solvers. Give a decider its limit as in mcts:seconds=1."
            )
        if self.policy and name not in names_for(world):
            return self.policy.player(stage)
        if name in LEARNERS:
            raise InputError(
                f"{name} has to learn first. Run `ponder train` with --agent {name}, "
                "and then give the folder that it makes as --agent."
            )
        if isinstance(agent, Decider) or name in DECIDERS:
            return self._decider(stage)
        if isinstance(agent, Solver) or name in SOLVERS:
            raise InputError(
                f"A solver needs a puzzle, and {world.name} is played step by step. "
                f"Choose from: {', '.join(names_for(world))}, file.py."
            )
        if isinstance(agent, type):
            return UserPlayer(stage, agent, "", {})
        if file := FILE.fullmatch(text):
            options = parse_options(file["options"] or "")
            return UserPlayer(stage, user_path(file["path"]), file["name"] or "", options)
        if not (kind := agents_of(world).get(name)):
            if isinstance(agent, Path) or "/" in text:
                raise InputError(f"{text} is not a file.py, a policy, or a folder with a {POLICY} in it.")
            raise unknown(f"{world.name} agent", text.partition(":")[0], [*names_for(world), "file.py"])
        values = resolve(kind.options, parse_options(text.partition(":")[2]), name)
        return kind.make(world.episodes and stage.game, **values)

    def _decider(self, stage: Stage) -> Player:
        world, decider = stage.world, self.agent
        if not world.episodes or hasattr(stage.game, "percept"):
            why = "is partly hidden, and it would see everything" if world.episodes else "is a puzzle"
            raise InputError(
                f"{self._text(world)} cannot play {world.name}, which {why}. "
                f"Choose from: {', '.join(names_for(world))}, file.py."
            )
        if not isinstance(decider, Decider):
            options = parse_options(self._text(world).partition(":")[2])
            decider = make_decider(self._name(world), options, world, stage.game, self.heuristic)
        if self.threads and isinstance(decider, MCTS):
            asked = self.threads if decider.threads in (0, "all") else int(decider.threads)
            decider = replace(decider, threads=min(asked, self.threads))
        return Deciding(decider, stage.game)

    def _solver(self, stage: Stage) -> Contestant:
        world, heuristic, solver = stage.world, self.heuristic, self.agent
        if not isinstance(solver, Solver):
            options = parse_options(self._text(world).partition(":")[2])
            heuristic = options.pop("heuristic", heuristic)
            name = self._name(world)
            solver = (
                None
                if name == DEFAULT and not options
                else f"{name}:{','.join(map('='.join, options.items()))}"
            )
        job = Job(world, [], stage.settings, solver, find_heuristic(world, heuristic))
        return Solving(stage, job, self.limits, is_compiled(stage.start(0)[0]))


def labels_of(entries: Iterable[Entry], world: World) -> list[str]:
    """The agents' names. One that is entered twice gets a number."""
    counts, labels = Counter[str](), []
    for label in (entry.label(world) for entry in entries):
        counts[label] += 1
        labels.append(label if counts[label] == 1 else f"{label} #{counts[label]}")
    return labels


def _name(text: str) -> str:
    return text.partition(":")[0].strip().lower().replace("_", "-")
