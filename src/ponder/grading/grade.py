"""Grades a class: the library's side of `ponder grade`."""

import hashlib
import math
import secrets
from collections.abc import Generator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from ponder.arena import folders, processes
from ponder.arena.contestants import FILE, Entry
from ponder.arena.design import EPISODE_TRIALS, SLOW_TRIALS
from ponder.arena.problems import Source
from ponder.arena.seeds import Seed, settle_seed
from ponder.arena.stage import Stage
from ponder.core import progress, user_code, workers
from ponder.core.errors import InputError
from ponder.core.plain import plain
from ponder.core.settings import Settings
from ponder.grading import ledger, results
from ponder.grading.assignment import Allowance, Assignment
from ponder.grading.isolation import choose_sandbox
from ponder.grading.marking import Progress, mark
from ponder.grading.marks import Marks
from ponder.grading.rubric import Rubric, read_rubric
from ponder.grading.sandboxes import TRUST
from ponder.grading.submissions import Submission, find_submissions
from ponder.native.origins import is_built_in
from ponder.worlds.catalog import find_world

MOST_TRIALS, SEED_BITS, GUESSABLE_SEEDS, LEAST_MEGABYTES = 100_000, 128, 2**64, 64
MOST_NAMED = 20
Folder = str | PathLike[str]


@dataclass(frozen=True)
class Grades:
    records: list[dict[str, Any]]
    """What `--json` prints: one for each submission."""
    marks: list[Marks]
    assignment: Assignment
    rubric: Rubric
    sandbox: str
    notes: list[str]

    @property
    def seed(self) -> int:
        return self.assignment.seed


def grade(
    world: Any,
    submissions: Folder,
    *,
    rubric: Folder | None = None,
    out: Folder | None = None,
    seed: Seed = None,
    threads: int | None = None,
    trust: bool = False,
    sandbox: str | None = None,
    on_progress: Progress | None = None,
    **options: Any,
) -> Grades:
    """Play every submission on the same hidden trials. `options` are those of `set_assignment`.

    `on_progress` is called now and then with a submission's marks so far, if only one is graded at a time.
    """
    folder, notes, cores = None if out is None else Path(out), list[str](), workers.cores(threads)
    if seed is None and folder and (begun := ledger.stored_assignment(folder)):
        seed = begun["seed"]
    assignment, scheme = set_assignment(world, rubric=rubric, seed=seed, **options), _rubric(rubric)
    hidden = [
        each
        for each in (folder, rubric, assignment.map, *_code_files(assignment))
        if each and Path(each).exists()
    ]
    found = find_submissions(Path(submissions), notes, [*map(Path, hidden)])
    notes += assignment.stage.skipped
    with ExitStack() as stack:
        secret = [Path(submissions), *map(Path, hidden)]
        sandbox = choose_sandbox(
            sandbox,
            trust,
            [each for each in secret if each != folder],
            assignment.seed,
            assignment.allowance.megabytes,
        )
        book = None
        if folder:
            ledger.stored_assignment(folder)  # before a stranger's folder is touched
            stack.enter_context(folders.locked(folder, "another ponder grade"))
            with folders.naming(folder):
                folder.chmod(0o700)
            choose_sandbox(
                None if trust else sandbox, trust, [folder], assignment.seed, assignment.allowance.megabytes
            )
            book = ledger.Ledger(folder, _described(assignment))
        digests = {each.name: each.digest() for each in found}
        earlier = book.stored() if book else {}
        done = {name: each for name, each in earlier.items() if digests.get(name, each.digest) == each.digest}
        waiting = [(each, digests[each.name]) for each in found if each.name not in done]
        with progress.task("Grading:", lambda: f"{len(done):,} of {len(earlier | digests):,}"):
            for marks in stack.enter_context(
                closing(_mark_all(assignment, waiting, sandbox, cores, on_progress))
            ):
                done[marks.name] = marks
                if book:
                    book.save(marks)
        all_marks, fault_score = [done[name] for name in sorted(done)], fault_score_of(assignment, scheme)
        with progress.task("Writing the results"):
            records = results.records_of(assignment, all_marks, scheme, fault_score)
            if folder:
                results.publish(folder, assignment, all_marks, records, scheme, fault_score)
    notes += scheme.notes(all_marks)
    if kept := sorted(earlier.keys() - digests.keys()):
        notes.append(f"These were graded into {folder} before, and keep their results: {_listed(kept)}.")
    if borrowers := [each.name for each in all_marks if each.imports_ponder]:
        notes.append(f"These import Ponder, which has agents of its own: {_listed(borrowers)}.")
    if sandbox != TRUST and abs(assignment.seed) < GUESSABLE_SEEDS and not assignment.map:
        notes.append("A submission could guess so short a seed. Leave --seed out to draw a secret one.")
    return Grades(records, all_marks, assignment, scheme, sandbox, notes)


def set_assignment(
    world: Any,
    *,
    trials: int | None = None,
    seed: Seed = None,
    map: Source = None,
    settings: Settings | None = None,
    steps: int | None = None,
    opponent: str | None = None,
    rubric: Folder | None = None,
    move_seconds: float | None = None,
    episode_seconds: float | None = None,
    submission_seconds: float | None = None,
    megabytes: int | None = None,
) -> Assignment:
    """A limit that is given here goes before the rubric's."""
    given = zip(
        Allowance._fields, (move_seconds, episode_seconds, submission_seconds, megabytes), strict=True
    )
    limits = {**_rubric(rubric).limits, **{name: value for name, value in given if value is not None}}
    for name, value in limits.items():
        if not (isinstance(value, int | float) and 0 < value < math.inf):
            raise InputError(f"The limit {name} must be a number above 0, not {value!r}.")
    if limits.get("megabytes", LEAST_MEGABYTES) < LEAST_MEGABYTES:
        raise InputError(f"Python itself needs {LEAST_MEGABYTES} megabytes.")
    if trials is not None and not 1 <= trials <= MOST_TRIALS:
        raise InputError(f"The number of trials must be from 1 to {MOST_TRIALS:,}, not {trials}.")
    allowance = Allowance(**limits)
    if "episode_seconds" not in limits:  # a long move would else be cut short by its episode
        allowance = allowance._replace(
            episode_seconds=max(allowance.episode_seconds, 5 * allowance.move_seconds)
        )
    seed, source = secrets.randbits(SEED_BITS) if seed is None else settle_seed(seed), map and str(map)
    stage = Stage(find_world(world), settings or {}, seed, source or None)
    stage.start(0)
    rival = Entry(opponent or "random", most_steps=steps)
    if stage.seats > 1:
        rival.player(stage)
    elif opponent:
        raise InputError(f"{stage.world.name} is for one player, so it takes no opponent.")
    is_quick = stage.world.episodes and not stage.world.episodes.default_agent
    count = trials or stage.fixed_trials() or (EPISODE_TRIALS if is_quick else SLOW_TRIALS)
    assignment = Assignment(world, stage.given, seed, stage.source, count, steps, str(rival.agent), allowance)
    vars(assignment)["stage"] = stage
    return assignment


def fault_score_of(assignment: Assignment, rubric: Rubric) -> float:
    """The rubric's, or a death's. Where the world has none, a fault must pay no better than random play."""
    stage, episodes = assignment.stage, assignment.stage.world.episodes
    if rubric.fault_score is not None:
        return float(rubric.fault_score)
    if episodes and episodes.fault_score:
        return float(episodes.fault_score(stage.game))
    if not episodes or stage.seats > 1 or is_built_in(type(stage.game)):
        return 0.0
    batch = Entry("random", most_steps=assignment.steps).enter(stage.with_seed(0)).play(range(SLOW_TRIALS))
    return min(float(batch.measures["score"].min()), 0.0)


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names[:MOST_NAMED]) + f" and {len(names) - MOST_NAMED:,} more" * (
        len(names) > MOST_NAMED
    )


def _rubric(path: Folder | None) -> Rubric:
    return read_rubric(None if path is None else Path(path))


def _code_files(assignment: Assignment) -> list[Path]:
    """The instructor's own game and opponent."""
    game = user_code.split_reference(str(assignment.world))
    rival = FILE.fullmatch(assignment.opponent)
    return [*(game or ())[:1], *([Path(rival["path"]).expanduser()] if rival else [])]


def _described(assignment: Assignment) -> dict[str, Any]:
    """All that a score depends on."""
    stage, content = assignment.stage, hashlib.sha256()
    for each in stage.maps:
        content.update(repr(each.content.shape).encode() + each.content.tobytes())
    for problem in stage.problems if assignment.map else ():
        content.update(repr(problem.game).encode())
    for file in _code_files(assignment):
        content.update(file.read_bytes())
    return {
        "world": stage.world.name,
        "seed": str(assignment.seed),
        "trials": assignment.trials,
        "settings": plain(stage.public_settings()),
        "steps": assignment.steps,
        "opponent": assignment.opponent,
        "limits": assignment.allowance._asdict(),
        "maps and code": content.hexdigest(),
    }


def _mark_all(
    assignment: Assignment,
    waiting: Sequence[tuple[Submission, str]],
    sandbox: str,
    cores: int,
    on_progress: Progress | None,
) -> Generator[Marks, None, None]:
    if min(cores, len(waiting)) <= 1:
        yield from (mark(assignment, *each, sandbox, on_progress) for each in waiting)
        return
    from concurrent.futures import as_completed

    pool = processes.start(assignment, min(cores, len(waiting)))
    try:
        yield from (
            each.result()
            for each in as_completed([pool.submit(_mark_here, *each, sandbox) for each in waiting])
        )
    finally:
        pool.shutdown(kill_workers=True)


def _mark_here(submission: Submission, digest: str, sandbox: str) -> Marks:
    return mark(processes.own_work(), submission, digest, sandbox)
