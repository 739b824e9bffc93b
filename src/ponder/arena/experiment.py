"""What is to be compared, as plain data that another process can be handed."""

import threading
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ponder.arena.batch import Batch
from ponder.arena.contestants import Entry, labels_of
from ponder.arena.lineups import Lineup, line_up
from ponder.arena.stage import Stage
from ponder.core.settings import Settings
from ponder.worlds.catalog import find_world

POINTS_KEPT = 3  # work moves through the points in order, so older ones are not needed again


class Task(NamedTuple):
    point: int
    trials: range


class Result(NamedTuple):
    point: int
    trials: range
    batches: list[Batch]
    """One for each agent."""
    seconds: float
    """That they took in all."""


@dataclass(frozen=True)
class Experiment:
    world: Any
    """Its name, or a game."""
    entries: tuple[Entry, ...]
    points: tuple[Settings, ...]
    """The settings that were given, once for each value of a sweep."""
    seed: int
    source: str | None

    def is_portable(self) -> bool:
        """Whether it names all its code, so that another process can load that."""
        parts = [self.world, *(part for each in self.entries for part in (each.agent, each.heuristic))]
        return all(isinstance(part, str | Path | None) for part in parts)


class Field:
    """An experiment made ready to play in this process."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment, self.world = experiment, find_world(experiment.world)
        self._ready: dict[int, tuple[Stage, Lineup]] = {}
        self._lock = threading.Lock()

    @cached_property
    def labels(self) -> list[str]:
        return labels_of(self.experiment.entries, self.world)

    def stage(self, point: int) -> Stage:
        experiment = self.experiment
        return Stage(self.world, experiment.points[point], experiment.seed, experiment.source)

    def at(self, point: int) -> tuple[Stage, Lineup]:
        with self._lock:
            if point not in self._ready:
                stage = self.stage(point)
                stage.fixed_trials()  # reads the maps
                self._ready[point] = stage, line_up(stage, self.experiment.entries)
                if len(self._ready) > POINTS_KEPT:
                    del self._ready[next(iter(self._ready))]
            return self._ready[point]

    def play(self, task: Task) -> list[Result]:
        stage, lineup = self.at(task.point)
        results = []
        for hand in stage.hands(task.trials):
            started = time.perf_counter()
            batches = lineup.play(hand)
            results.append(Result(task.point, hand, batches, time.perf_counter() - started))
        return results
