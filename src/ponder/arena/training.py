"""Has an agent learn a world: the library's side of `ponder train`."""

import re
from collections import Counter
from contextlib import nullcontext
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from ponder.agents.encoding import all_actions_of
from ponder.arena import checkpoints, exams
from ponder.arena.checkpoints import CARRY_ON, ELSEWHERE, Course, Log
from ponder.arena.design import digest_of_maps
from ponder.arena.learners import DEVICES, LEARNERS, USUAL, find_learner
from ponder.arena.policies import POLICY, Trained
from ponder.arena.practice import Budget, Practice
from ponder.arena.problems import Source
from ponder.arena.seeds import Seed, settle_seed, streams_of
from ponder.arena.sources import code_digest
from ponder.arena.stage import Stage, require_trials
from ponder.arena.sweeps import points_of, variants_of
from ponder.core import folders, progress, workers
from ponder.core.errors import GameError, InputError, unknown
from ponder.core.files import user_path
from ponder.core.game import name_of
from ponder.core.plain import plain
from ponder.core.settings import Settings, resolve
from ponder.view import learning
from ponder.worlds.catalog import find_world
from ponder.worlds.world import World

LEARNERS_SEED_BITS = 48


@dataclass(frozen=True)
class Training:
    record: dict[str, Any]
    """What `--json` prints: `world`, `agent`, `settings`, `seed`, `steps` and `seconds` of learning; from the
    exam `trials`, `mean`, `sd`, `ci`, `outcomes`, `length` and `yardstick`; and the `policy` file."""
    curve: list[dict[str, float]] = field(repr=False)
    """`steps`, `seconds`, `trials`, `mean`, `ci_low` and `ci_high`, at even shares of the budget, from 0."""
    policy: Trained = field(repr=False)
    """An agent for `run` and `compare`."""
    folder: Path | None
    notes: list[str]
    """Files that were skipped, and how much had been done before."""


def train(
    world: Any,
    agent: str | None = None,
    *,
    seconds: float | None = None,
    steps: int | None = None,
    seed: Seed = None,
    map: Source = None,
    settings: Settings | None = None,
    trials: int | None = None,
    device: str = "cpu",
    threads: int | None = None,
    out: str | PathLike[str] | None = None,
) -> Training:
    """Learn for `seconds` or for `steps`, and then play an exam of `trials`, the same whatever the seed.

    The folder `out` gets the policy, its curve and checkpoints, and a stopped training resumes from it.
    With none, nothing is written.
    """
    found, (name, options), cores = find_world(world), find_learner(agent), workers.cores(threads)
    budget = Budget(LEARNERS[name].seconds if seconds is None and steps is None else seconds, steps)
    require_trials(trials)
    if device not in DEVICES:
        raise unknown("device", device, DEVICES)
    folder, source = None if out is None else user_path(out), None if map is None else str(map)
    begun = checkpoints.read(folder) if folder else None
    seed = begun[0].course.seed if begun and seed is None else settle_seed(seed)

    given = dict(settings or {})
    for_practice, for_exam = _kept_apart(found, given) if source is None else ({}, {})
    stage = Stage(found, {**given, **for_practice}, seed, source)
    stage.fixed_trials()  # reads the maps
    own = plain(stage.public_settings())
    maps, code = digest_of_maps(stage) if source else "", code_digest(world) if folder else ""
    course = Course(found.name, name, plain(options), own, seed, maps, code)
    _require_same(folder, begun and begun[0], course)

    with progress.task("Getting ready to learn"):
        actions = _action_names(stage.start(0)[0])
        own_seed = streams_of(seed, LEARNERS_SEED_BITS).start_seed(0)
        learner = LEARNERS[name].learner(stage, own_seed, device, cores, options)
    quiz, exam = (
        Stage(found, {**given, **for_exam}, each, source) for each in (exams.QUIZ_SEED, exams.EXAM_SEED)
    )

    with folders.locked(folder, "a training") if folder else nullcontext():
        log, notes = Log(course), list(stage.skipped)
        if folder and (begun := checkpoints.read(folder)):  # again, now that no one else can write
            log = begun[0]
            _require_same(folder, log, course)
            learner.restore(begun[1])
            notes.append(_resumed(folder, log, budget))
        practice = Practice(learner, log, budget, actions, quiz, folder)
        practice.finish()
        policy = practice.policy()
        record = {"world": found.name, "agent": name, "options": options, "settings": own, "seed": seed}
        record |= {"steps": log.steps, "seconds": log.seconds, "exam": for_exam}
        record |= exams.exam(exam, policy, trials) | {"policy": folder and str(folder / POLICY)}
        if folder:
            folders.save(folder, learning.plot(record, log.curve), CARRY_ON)
    return Training(record, log.curve, policy, folder, notes)


def is_swept(world: Any, agent: str | None, settings: Settings) -> bool:
    """Whether these name several trainings, which make a study."""
    return len(points_of(find_world(world).settings, settings)) * len(variants_of(agent)) > 1


def usual_folder(world: Any, agent: str | None, is_study: bool) -> Path:
    """As in `tensor-wumpus-dqn`."""
    name = (agent or USUAL).partition(":")[0].strip() + "-study" * is_study
    return Path(re.sub(r"[\W_]+", "-", f"{find_world(world).name}-{name}").lower())


def _kept_apart(world: World, given: Settings) -> tuple[Settings, Settings]:
    """The settings that practice adds, and those that the exam does, so that no trial is in both."""
    if not world.episodes:
        return {}, {}
    asked, usual = (resolve(world.settings, each, world.name) for each in (given, {}))
    for name, value in world.episodes.practice.items():
        if asked[name] != value and (name in given or asked[name] != usual[name]):
            raise InputError(
                f"Training with {name}={asked[name]} would practise on the trials of its own exam. "
                f"Leave {name} out: practice uses {name}={value}."
            )
    return world.episodes.practice, world.episodes.exam


def _action_names(game: Any) -> list[str]:
    names = [name_of(game, action) for action in all_actions_of(game)]
    name, uses = Counter(names).most_common(1)[0]
    if uses > 1:
        raise GameError(f"A policy knows actions by name, and name() calls {uses} of them {name!r}.")
    return names


def _require_same(folder: Path | None, log: Log | None, course: Course) -> None:
    if log and (reason := log.course.difference(course)):
        raise InputError(f"{folder} holds a training with {reason}. {ELSEWHERE}")


def _resumed(folder: Path, log: Log, budget: Budget) -> str:
    done = f"{log.steps:,} steps in {log.seconds:,.2f} s"
    if budget.share_spent(log) < 1:
        return f"Resumed the training in {folder}, after {done}."
    return f"The training in {folder} was finished already, with {done}. A larger budget would carry on."
