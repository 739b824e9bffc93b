"""Plays single episodes: the library's side of `ponder run`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ponder.arena.batch import Episode
from ponder.arena.contestants import Agent, Entry
from ponder.arena.problems import Source
from ponder.arena.seeds import Seed, settle_seed
from ponder.arena.stage import Stage
from ponder.core.game import Heuristic
from ponder.core.limits import Limits
from ponder.core.settings import Settings
from ponder.worlds.catalog import find_world


@dataclass(frozen=True)
class Episodes:
    """Iterate over it to play them."""

    seed: int
    skipped: list[str]
    """Why each file or problem that could not be read was left out."""
    _episodes: Iterator[Episode]

    def __iter__(self) -> Iterator[Episode]:
        return self._episodes


def run(
    world: Any,
    agent: Agent = None,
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
) -> Episodes:
    """Play one trial of a world, which is a name or a game. Given maps and no trial, play each of them."""
    stage = Stage(find_world(world), settings or {}, settle_seed(seed), None if map is None else str(map))
    trials = stage.chosen_trials(trial)
    contestant = Entry(agent, heuristic, Limits(seconds, nodes), steps).enter(stage)
    return Episodes(stage.seed, stage.skipped, (contestant.replay(each, explain) for each in trials))
