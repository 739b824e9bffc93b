"""Has several agents meet the same trials: the library's side of `ponder compare`."""

from collections.abc import Iterable, Sequence
from contextlib import closing, nullcontext
from dataclasses import replace
from functools import partial
from os import PathLike
from typing import Any

import numpy as np

from ponder.arena.comparison import Comparison
from ponder.arena.contestants import Agent, Entry, agents_of
from ponder.arena.design import Design, design_of
from ponder.arena.experiment import Experiment, Field, Result, Task
from ponder.arena.loss_replays import save_losses
from ponder.arena.problems import Source
from ponder.arena.seeds import Seed, settle_seed
from ponder.arena.sharing import play_all
from ponder.arena.stage import require_trials
from ponder.arena.store import DESIGN, Store, open_store, stored_design
from ponder.arena.summary import Summary
from ponder.arena.sweeps import MOST_AGENTS, points_of, variants_of
from ponder.core import progress, workers
from ponder.core.errors import InputError
from ponder.core.files import user_path
from ponder.core.game import Heuristic
from ponder.core.limits import Limits
from ponder.core.settings import Settings
from ponder.view import report
from ponder.worlds.catalog import find_world
from ponder.worlds.episodes import YARDSTICK
from ponder.worlds.world import World

MOST_ROWS_KEPT = 500_000  # in memory, for a table, where there is no folder to read them from
TRIALS_REPLAYED = 20


def compare(
    world: Any,
    agents: Iterable[Agent] | Agent = (),
    *,
    trials: int | None = None,
    seed: Seed = None,
    map: Source = None,
    settings: Settings | None = None,
    heuristics: Sequence[str | Heuristic] = (),
    regret: bool = False,
    seconds: float | None = None,
    nodes: int | None = None,
    steps: int | None = None,
    opening: int | None = None,
    threads: int | None = None,
    out: str | PathLike[str] | None = None,
    cluster: str | None = None,
    command: str = "",
) -> Comparison:
    """Play every agent on the same trials of a world, which is a name or a game.

    A setting that is a list, or text such as "0:1:0.05", is swept. Each solver is entered once for each of
    `heuristics`, and `regret` adds the world's best possible agent. The folder `out` gets the trials and a
    report, which cites `command`. `cluster` is the address of a Dask scheduler.
    """
    require_trials(trials)
    cores, found = workers.cores(threads), find_world(world)
    folder = None if out is None else user_path(out)
    entries = _entries(
        found, agents, heuristics, regret, Entry(None, None, Limits(seconds, nodes), steps, opening)
    )
    if seed is None and folder and (begun := stored_design(folder)):
        seed = begun.seed
    points, source = points_of(found.settings, settings or {}), None if map is None else str(map)
    field = Field(Experiment(world, entries, tuple(points), settle_seed(seed), source))
    design = design_of(field, trials, folder is not None, command)
    with open_store(folder, design) if folder else nullcontext() as store:
        comparison = _conduct(field, design, store, cores, cluster)
        if store:
            with progress.task("Writing the report"):
                records = [*comparison.records, *comparison.overall]
                links = save_losses(field, comparison, store)
                store.save(report.render(design.world, records, design.swept, store.design.command, links))
    return comparison


def load(folder: str | PathLike[str]) -> Comparison:
    """The comparison in an `--out` folder, as far as it has got."""
    design = stored_design(path := user_path(folder))
    if design is None:
        raise InputError(f"{folder} holds no experiment: it has no {DESIGN}.")
    store, summary = Store(path, design), Summary(design)
    for result in store.stored():
        summary.add(result)
    summary.end_point()
    total = design.trials * len(design.points)
    notes = [f"Only {summary.trials:,} of {total:,} trials are done."] * (summary.trials < total)
    return Comparison(summary.records, summary.overall(), notes, design, store.stored)


def _conduct(
    field: Field, design: Design, store: Store | None, cores: int, cluster: str | None
) -> Comparison:
    summary, total = Summary(design), design.trials * len(design.points)
    notes, kept = dict.fromkeys(field.at(0)[0].skipped), list[Result]()
    with progress.task(f"Comparing on {design.world}:", lambda: f"{summary.trials:,} of {total:,} trials"):
        for result in store.stored() if store else ():
            summary.add(result)
            if store and store.design.ponder != design.ponder and result.trials.start == 0:
                _require_same_play(field, result, store)
        done_points, done_trials = divmod(summary.trials, design.trials)
        work = [
            Task(point, range(done_trials * (point == done_points), design.trials))
            for point in range(done_points, len(design.points))
        ]
        with closing(play_all(field, work, cores, cluster)) as results:
            for result in results:
                if store:
                    store.append(result)
                elif total * len(design.agents) <= MOST_ROWS_KEPT:
                    kept.append(result)
                summary.add(result)
                notes |= dict.fromkeys(note for batch in result.batches for note in batch.notes)
    results_again = store.stored if store else partial(_kept, kept)
    return Comparison(summary.records, summary.overall(), list(notes), design, results_again)


def _kept(results: list[Result]) -> list[Result]:
    if not results:
        raise InputError(
            f"Over {MOST_ROWS_KEPT:,} rows are not kept in memory. Give compare a folder as `out`."
        )
    return results


def _require_same_play(field: Field, stored: Result, store: Store) -> None:
    """Another version of Ponder may carry on only if it plays the stored trials as they were played."""
    for again in field.play(Task(stored.point, stored.trials[:TRIALS_REPLAYED])):
        part = slice(again.trials.start, again.trials.stop)
        for label, old, new in zip(store.design.labels, stored.batches, again.batches, strict=True):
            if not all(
                np.array_equal(old.measures[name][part], new.measures[name]) for name in ("score", "steps")
            ):
                raise InputError(
                    f"{store.folder} was made by another version of Ponder, in which {label} played "
                    "differently. Choose another folder. ponder.load still opens this one."
                )


def _entries(
    world: World,
    agents: Iterable[Agent] | Agent,
    heuristics: Sequence[str | Heuristic],
    regret: bool,
    model: Entry,
) -> tuple[Entry, ...]:
    named = list(agents) if isinstance(agents, Iterable) and not isinstance(agents, str) else [agents]
    variants = [each for agent in named or [None] for each in variants_of(agent)]
    entries = [
        each for agent in variants for each in replace(model, agent=agent).guided_by(heuristics, world)
    ]
    if len(entries) > MOST_AGENTS:
        raise InputError(f"These are {len(entries):,} agents, and the limit is {MOST_AGENTS}.")
    if regret and all(entry.role(world) != YARDSTICK for entry in entries):
        best = [name for name, kind in agents_of(world).items() if kind.role == YARDSTICK]
        if not best:
            raise InputError(f"No best policy is known for {world.name}, so there is no regret to report.")
        entries.append(replace(model, agent=best[0]))
    return tuple(entries)
