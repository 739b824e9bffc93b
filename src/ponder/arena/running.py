"""Plays single episodes: the library's side of `ponder run`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ponder.arena.batch import UNBOUNDED, Allowance, Episode
from ponder.arena.contestants import Agent, Entry, labels_of
from ponder.arena.lineups import line_up
from ponder.arena.problems import Source
from ponder.arena.seeds import Seed, settle_seed
from ponder.arena.stage import Stage
from ponder.core import workers
from ponder.core.drawn import Drawn
from ponder.core.errors import InputError
from ponder.core.game import Heuristic
from ponder.core.limits import Limits
from ponder.core.settings import Settings
from ponder.worlds.catalog import find_world

MOST_SIDE_BY_SIDE = 6


class Run(Drawn):
    """Iterate over it to play them."""

    def __init__(self, stage: Stage, entries: Sequence[Entry], trials: range, of: int, explain: bool) -> None:
        self._lineup, self._names = line_up(stage, entries), labels_of(entries, stage.world)
        self._agents = range(len(entries)) if stage.seats == 1 else [of - 1]
        self.world, self.seed, self.trials = stage.world.name, stage.seed, trials
        self.labels = [self._names[each] for each in self._agents]
        """Whose episodes each trial gives."""
        self.skipped = stage.skipped
        """Why each file or problem that could not be read was left out."""
        self._episodes = (episode for trial in trials for episode in self.play(trial, explain))

    def __iter__(self) -> Iterator[Episode]:
        return self._episodes

    def __repr__(self) -> str:
        return f"Run(world={self.world!r}, agents={self.labels}, seed={self.seed}, trials={self.trials})"

    def play(self, trial: int, explain: bool, allowance: Allowance = UNBOUNDED) -> list[Episode]:
        """An episode for each of `labels`."""
        return [self._episode(agent, trial, explain, allowance) for agent in self._agents]

    def _episode(self, agent: int, trial: int, explain: bool, allowance: Allowance) -> Episode:
        episode, label = (
            self._lineup.replay(agent, trial, explain, self._names, allowance),
            self._names[agent],
        )
        if len(self.labels) > 1:
            episode = replace(episode, facts={"agent": label, **episode.facts})
        return episode.with_origin((label, partial(self._episode, agent, trial, True)))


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
    threads: int | None = None,
) -> Run:
    """Play one trial of a world, which is a name or a game. Given maps and no trial, play each of them.

    In a game for several, `agent` is a list as for `compare`, and `of` says whose trial it is, from 1.
    In a game for one, each agent of a list plays each trial. `threads` bounds those of an agent.
    """
    stage = Stage(find_world(world), settings or {}, settle_seed(seed), None if map is None else str(map))
    trials = stage.chosen_trials(trial)
    named = list(agent) if isinstance(agent, Sequence) and not isinstance(agent, str) else [agent]
    model = Entry(
        None,
        None,
        Limits(seconds, nodes),
        steps,
        opening,
        threads=None if threads is None else workers.cores(threads),
    )
    heuristics = [heuristic] if heuristic else []
    entries = [replace(model, agent=each).guided_by(heuristics, stage.world)[0] for each in named or [None]]
    if stage.seats == 1 and len(entries) > MOST_SIDE_BY_SIDE:
        raise InputError(f"At most {MOST_SIDE_BY_SIDE} agents play side by side. For more, use compare.")
    if not 1 <= of <= len(entries):
        raise InputError(f"--of names one of the agents by its place, from 1 to {len(entries)}.")
    return Run(stage, entries, trials, of, explain)
