"""An experiment as JSON: all that it takes to sum up its trials, and to tell it from another."""

import hashlib
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ponder.arena.contestants import Entry
from ponder.arena.experiment import Field
from ponder.arena.sources import code_digest
from ponder.arena.stage import Stage
from ponder.core.errors import InputError
from ponder.core.game import show
from ponder.core.plain import plain
from ponder.native.origins import source_digest


@dataclass(frozen=True)
class Design:
    world: str
    seed: int
    trials: int
    agents: list[dict[str, Any]]
    """Each one's `label`, `role`, `measures`, `code`, and the `arguments` that name it to `ponder run`."""
    points: list[dict[str, Any]]
    """Each one's `settings`, and those that were given, as they were `typed`."""
    arguments: list[str] | None
    """What names the world and its maps. None if the experiment holds objects, which no command can name."""
    world_code: str
    maps: str
    """A digest of the maps or puzzles that were read."""
    map_names: list[str]
    ponder: str
    """A digest of Ponder's own source."""
    command: str = ""
    seats: int = 1
    """With more than one, the agents meet each other."""
    scores_success: bool = False

    @property
    def labels(self) -> list[str]:
        return [agent["label"] for agent in self.agents]

    @property
    def swept(self) -> list[str]:
        first = self.points[0]["settings"]
        names = [name.replace("-", "_") if name not in first else name for name in self.points[0]["typed"]]
        return [
            name
            for name in names
            if any(each["settings"].get(name) != first.get(name) for each in self.points)
        ]

    def replay_command(self, agent: int, point: int, trial: int) -> str:
        typed = self.points[point]["typed"]
        if self.arguments is None:
            return (
                f"ponder.run(world, agent, settings={typed!r}, seed={self.seed}, trial={trial}, explain=True)"
            )
        settings = [word for pair in typed.items() for word in ("--set", "=".join(pair))]
        which = f"--seed={self.seed}" if self.seed < 0 else f"--seed {self.seed}"
        own = self.agents[agent]["arguments"]
        if self.seats > 1:
            named = (
                each["arguments"][1] if each["arguments"][:1] == ["--agent"] else "default"
                for each in self.agents
            )
            own = [
                *(word for each in named for word in ("--agent", each)),
                "--of",
                str(agent + 1),
                *own[2 * ("--agent" in own) :],
            ]
        words = ["ponder", "run", *self.arguments, *own, *settings]
        return f"{shlex.join(words)} {which} --trial {trial} --explain"


def design_of(field: Field, trials: int | None, is_stored: bool, command: str) -> Design:
    """Digests are taken only for an experiment that is stored."""
    experiment, (stage, lineup) = field.experiment, field.at(0)
    digest = code_digest if is_stored else lambda thing: ""
    agents = [
        {
            "label": label,
            "role": entry.role(field.world),
            "measures": list(measures),
            "code": entry.policy.contents.checksum()
            if entry.policy
            else digest(entry.agent) + digest(entry.heuristic),
            "arguments": _arguments(entry),
        }
        for label, entry, measures in zip(field.labels, experiment.entries, lineup.measures, strict=True)
    ]
    points = [
        {
            "settings": plain(field.stage(at).public_settings()),
            "typed": {name: _typed(each) for name, each in given.items()},
        }
        for at, given in enumerate(experiment.points)
    ]
    if len({repr(point["settings"]) for point in points}) < len(points):
        raise InputError("A sweep has one value twice. Name each once.")
    count = trials or stage.usual_trials()
    if len(agents) > stage.seats:  # in a part of a round, some agents would not have met
        count += -count % lineup.grain
    source = [] if experiment.source is None else ["--map", experiment.source]
    return Design(
        world=field.world.name,
        seed=experiment.seed,
        trials=count,
        seats=stage.seats,
        scores_success=stage.scores_success,
        agents=agents,
        points=points,
        arguments=[str(experiment.world), *source] if experiment.is_portable() else None,
        world_code=digest(experiment.world),
        maps=digest_of_maps(stage) if is_stored and source else "",
        map_names=[stage.name(trial) for trial in range(stage.fixed_trials() or 0)] if source else [],
        ponder=source_digest() if is_stored else "",
        command=command if "--seed" in command or not command else f"{command} --seed {experiment.seed}",
    )


def _typed(value: Any) -> str:
    return value if isinstance(value, str) else str(plain(value))


def _arguments(entry: Entry) -> list[str]:
    options = {
        "--agent": entry.agent,
        "--heuristic": entry.heuristic,
        "--seconds": entry.limits.seconds,
        "--nodes": entry.limits.nodes,
        "--steps": entry.most_steps,
        "--opening": entry.opening,
    }
    return [word for name, each in options.items() if each is not None for word in (name, _name(each))]


def _name(thing: Any) -> str:
    return (
        str(plain(thing))
        if callable(thing) or isinstance(thing, str | Path | int | float)
        else type(thing).__name__
    )


def digest_of_maps(stage: Stage) -> str:
    digest = hashlib.sha256()
    for each in stage.maps:
        digest.update(repr(each.content.shape).encode() + each.content.tobytes())
    for problem in stage.problems:
        digest.update(show(problem.game, problem.game.start()).encode())
    return digest.hexdigest()
