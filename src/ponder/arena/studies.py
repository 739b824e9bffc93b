"""Trains an agent under several settings and seeds, and says which differences outlast the seeds' luck."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np

from ponder.arena import json_files
from ponder.arena.checkpoints import CARRY_ON
from ponder.arena.learners import find_learner
from ponder.arena.problems import Source
from ponder.arena.seeds import Seed, settle_seed
from ponder.arena.statistics import Moments, mean_interval
from ponder.arena.summary import Record
from ponder.arena.sweeps import points_of, variants_of
from ponder.arena.training import Training, train
from ponder.core import folders
from ponder.core.errors import InputError
from ponder.core.files import user_path
from ponder.core.plain import plain
from ponder.core.settings import Settings, resolve
from ponder.view import studies as view
from ponder.worlds.catalog import find_world

FORMAT, MARKER, USUAL_SEEDS, MOST_ARMS, MOST_TRAININGS, LONGEST_NAME = 1, "study.json", 3, 64, 1000, 100
SHARED = ("world", "agent", "options", "settings", "trials", "yardstick")


@dataclass(frozen=True)
class Study:
    records: list[Record]
    """What `--json` prints: one for each arm, which is an agent at one point of the sweep."""
    folder: Path | None
    trainings: list[list[Training]] = field(repr=False)
    """For each arm, one for each seed."""

    def __str__(self) -> str:
        return view.describe(self.records)


@dataclass(frozen=True)
class Arm:
    agent: str | None
    settings: Settings
    swept: dict[str, str]
    """What sets it apart from the others."""

    @property
    def label(self) -> str:
        pairs = (value if name == "--agent" else f"{name}={value}" for name, value in self.swept.items())
        return ",".join(pairs) or "runs"

    @property
    def folder(self) -> str:
        name = quote(self.label, safe="=,")
        return name if len(name) <= LONGEST_NAME else hashlib.sha256(name.encode()).hexdigest()[:16]


def study(
    world: Any,
    agent: str | None = None,
    *,
    settings: Settings | None = None,
    seeds: int | None = None,
    seconds: float | None = None,
    steps: int | None = None,
    seed: Seed = None,
    map: Source = None,
    trials: int | None = None,
    out: str | PathLike[str] | None = None,
    threads: int | None = None,
    device: str = "cpu",
) -> Study:
    """`train` each combination of the swept settings and options, with `seeds` seeds counting up from `seed`.

    Each training has the whole budget of `seconds` or `steps`, and a folder of its own under `out`.
    """
    arms, count = _arms(world, agent, settings or {}), USUAL_SEEDS if seeds is None else seeds
    if count not in range(1, (most := MOST_TRAININGS // len(arms)) + 1):
        raise InputError(f"The number of seeds must be from 1 to {most:,} here, not {count}.")
    folder = None if out is None else user_path(out)
    shared: dict[str, Any] = {"seconds": seconds, "steps": steps, "map": map, "trials": trials}
    shared |= {"threads": threads, "device": device}
    trainings: list[list[Training]] = [[] for _ in arms]
    with _claimed(folder, seed) as first:
        for each in range(first, first + count):
            for arm, done in zip(arms, trainings, strict=True):
                place = folder and folder / arm.folder / f"seed-{each}"
                done.append(train(world, arm.agent, settings=arm.settings, seed=each, out=place, **shared))
        records = records_of(arms, [[each.record for each in runs] for runs in trainings])
        if folder:
            stored = json.dumps({"format": FORMAT, "records": plain(records)}, indent=1).encode()
            curves = [[each.curve for each in runs] for runs in trainings]
            folders.save(folder, {"results.json": stored} | view.files(records, curves), CARRY_ON)
    return Study(records, folder, trainings)


def records_of(arms: Sequence[Arm], runs: Sequence[Sequence[Record]]) -> list[Record]:
    """Each seed's exam counts once: the intervals are about the luck of training, not that of the trials."""
    outcomes = sorted({name for seeds in runs for run in seeds for name in run["outcomes"]})
    samples = {
        arm.label: np.array([_measures(run, outcomes) for run in each])
        for arm, each in zip(arms, runs, strict=True)
    }

    def named(estimates: list[Record]) -> Record:
        score, length, *rates = estimates
        return {**score, "length": length, "outcomes": dict(zip(outcomes, rates, strict=True))}

    records = []
    for arm, seeds in zip(arms, runs, strict=True):
        own = samples[arm.label]
        estimates = [*map(_estimate, own.T[:2]), *(_estimate(rates, 0, 1) for rates in own.T[2:])]
        record = {name: seeds[0][name] for name in SHARED}
        record |= {"arm": arm.label, "seeds": [run["seed"] for run in seeds], **named(estimates)}
        record |= {name: float(np.mean([run[name] for run in seeds])) for name in ("steps", "seconds")}
        record["versus"] = {
            other.label: named([*map(_difference, (own - samples[other.label]).T)])
            for other in _controls(arm, arms)
        }
        records.append(record)
    return records


def _measures(run: Record, outcomes: Sequence[str]) -> list[float]:
    rates = (run["outcomes"].get(name, 0) / run["trials"] for name in outcomes)
    return [run["mean"], run["length"], *rates]


def _estimate(values: np.ndarray, floor: float = -np.inf, ceiling: float = np.inf) -> Record:
    (moments := Moments()).add(values)
    low, high = mean_interval(moments)
    if moments.count > 1:
        low, high = max(low, floor), min(high, ceiling)
    return {"mean": moments.mean, "ci": [low, high], "by_seed": values.tolist()}


def _difference(values: np.ndarray) -> Record:
    found = _estimate(values)
    low, high = found["ci"]
    return {"difference": found["mean"], "ci": [low, high], "within_noise": bool(low <= 0 <= high)}


def _controls(arm: Arm, arms: Sequence[Arm]) -> Iterator[Arm]:
    """The arms that differ from this in one thing only, by having its first value."""
    for name, first in arms[0].swept.items():
        if arm.swept[name] != first:
            yield next(other for other in arms if other.swept == arm.swept | {name: first})


def _arms(world: Any, agent: str | None, settings: Settings) -> list[Arm]:
    found = find_world(world)
    agents, points = variants_of(agent), points_of(found.settings, settings)
    if (count := len(agents) * len(points)) > MOST_ARMS:
        raise InputError(f"This sweep has {count:,} combinations, and the limit for training is {MOST_ARMS}.")
    for point in points:  # so that a bad last value does not wait for the trainings before it
        values = resolve(found.settings, point, found.name)
        if found.episodes:
            found.episodes.game(values)
    for each in agents:
        find_learner(each)
    names = [name for name in settings if len({str(point[name]) for point in points}) > 1]
    arms = [
        Arm(
            each,
            point,
            ({"--agent": each} if len(agents) > 1 else {}) | {name: str(point[name]) for name in names},
        )
        for each in agents
        for point in points
    ]
    if len({arm.label for arm in arms}) < count:
        raise InputError("A sweep has the same value twice. To repeat a training, ask for more seeds.")
    return arms


@contextmanager
def _claimed(folder: Path | None, seed: Seed) -> Iterator[int]:
    """Gives the first seed. A study that is there already keeps its own, unless another is given."""
    if folder is None:
        yield settle_seed(seed)
        return
    with folders.naming(folder):
        has_files = folder.is_dir() and any(not each.name.startswith(".") for each in folder.iterdir())
    if json_files.read(FORMAT, folder / MARKER) is None and has_files:
        raise InputError(f"{folder} holds other files, and no {MARKER}. Choose a new or empty folder.")
    with folders.locked(folder, "a study"):
        stored = json_files.read(FORMAT, folder / MARKER)  # again, now that no one else can begin
        first = settle_seed(stored["seed"] if stored and seed is None else seed)
        if stored is None:
            folders.save(folder, {MARKER: json_files.encode(FORMAT, {"seed": first})})
        yield first
