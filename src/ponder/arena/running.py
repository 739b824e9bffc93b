"""Plays single episodes: the library's side of `ponder run`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ponder.arena.batch import Episode
from ponder.arena.contestants import Agent, Entry, labels_of
from ponder.arena.lineups import line_up
from ponder.arena.problems import Source
from ponder.arena.seeds import Seed, settle_seed
from ponder.arena.stage import Stage
from ponder.core.errors import InputError
from ponder.core.game import Heuristic
from ponder.core.limits import Limits
from ponder.core.settings import Settings
from ponder.worlds.catalog import find_world


@dataclass(frozen=True)
class Run:
    """Iterate over it to play them."""

    seed: int
    skipped: list[str]
    """Why each file or problem that could not be read was left out."""
    _episodes: Iterator[Episode]

    def __iter__(self) -> Iterator[Episode]:
        return self._episodes


def run(
    world: Any,
    agent: Sequence[Agent] | Agent = None,
    *,
    seed: Seed = None,
    trial: int | None = None,
    map: Source = None,
    settings: Settings | None = None,
    explain: bool = False,
    heuristic: str | Heuristic | None = None,
    seconds: float | None = None,
    nodes: int | None = None,
    steps: int | None = None,
    opening: int | None = None,
    of: int = 1,
) -> Run:
    """Play one trial of a world, which is a name or a game. Given maps and no trial, play each of them.

    In a game for several, `agent` is a list as for `compare`, and `of` says whose trial it is, from 1.
    """
    stage = Stage(find_world(world), settings or {}, settle_seed(seed), None if map is None else str(map))
    trials = stage.chosen_trials(trial)
    named = list(agent) if isinstance(agent, Sequence) and not isinstance(agent, str) else [agent]
    model = Entry(None, None, Limits(seconds, nodes), steps, opening)
    heuristics = [heuristic] if heuristic else []
    entries = [replace(model, agent=each).guided_by(heuristics, stage.world)[0] for each in named or [None]]
    if stage.seats == 1 and len(entries) > 1:
        raise InputError(f"{stage.world.name} is for one player. To play several agents, use compare.")
    if not 1 <= of <= len(entries):
        raise InputError(f"--of names one of the agents by its place, from 1 to {len(entries)}.")
    lineup, labels = line_up(stage, entries), labels_of(entries, stage.world)
    return Run(stage.seed, stage.skipped, (lineup.replay(of - 1, each, explain, labels) for each in trials))
