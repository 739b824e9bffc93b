"""Grades a class: the library's side of `ponder grade`."""

import tempfile
from collections.abc import Generator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from ponder.agents.decider import require_positive
from ponder.arena import processes
from ponder.arena.contestants import Entry
from ponder.arena.design import digest_of_maps
from ponder.arena.problems import Source
from ponder.arena.seeds import Seed, settle_secret_seed
from ponder.arena.sources import code_digest, file_in
from ponder.arena.stage import SLOW_TRIALS, Stage, require_trials
from ponder.core import folders, progress, workers
from ponder.core.errors import InputError
from ponder.core.files import user_path
from ponder.core.plain import plain
from ponder.core.settings import Settings
from ponder.grading import ledger, results
from ponder.grading.assignment import Allowance, Assignment
from ponder.grading.isolation import choose_sandbox
from ponder.grading.lodging import scratch_folder
from ponder.grading.marking import Progress, mark
from ponder.grading.marks import Marks
from ponder.grading.rubric import Rubric, read_rubric
from ponder.grading.sandboxes import TRUST
from ponder.grading.submissions import Submission, find_submissions
from ponder.native.origins import is_built_in
from ponder.worlds.catalog import find_world

MOST_TRIALS, GUESSABLE_SEEDS, LEAST_MEGABYTES = 100_000, 2**64, 64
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
    folder, submissions = None if out is None else user_path(out), user_path(submissions)
    notes, cores = list[str](), workers.cores(threads)
    if seed is None and folder and (begun := ledger.stored_assignment(folder)):
        seed = begun["seed"]
    assignment, scheme = set_assignment(world, rubric=rubric, seed=seed, **options), _rubric(rubric)
    own = (rubric, assignment.map, file_in(world), file_in(assignment.opponent))
    hidden = [path for each in own if each and (path := user_path(each)).exists()]
    found = find_submissions(submissions, notes, [*hidden, *([folder] if folder else [])])
    notes += assignment.stage.skipped
    with ExitStack() as stack:
        megabytes = assignment.allowance.megabytes
        sandbox = choose_sandbox(sandbox, trust, [submissions, *hidden], assignment.seed, megabytes)
        book = None
        if folder:
            ledger.stored_assignment(folder)  # before a stranger's folder is touched
            stack.enter_context(folders.locked(folder, "another ponder grade"))
            with folders.naming(folder):
                folder.chmod(folder.stat().st_mode & 0o700)
            choose_sandbox(None if trust else sandbox, trust, [folder], assignment.seed, megabytes)
            book = ledger.Ledger(folder, _described(assignment))
        digests = {each.name: each.digest() for each in found}
        earlier = book.stored([*digests]) if book else {}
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
                notes += results.publish(folder, assignment, all_marks, records, scheme, fault_score)
    notes += scheme.notes(all_marks)
    if kept := sorted(earlier.keys() - digests.keys()):
        notes.append(f"These were graded into {folder} before, and keep their results: {_listed(kept)}.")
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
        require_positive(f"The limit {name}", value)
    if limits.get("megabytes", LEAST_MEGABYTES) < LEAST_MEGABYTES:
        raise InputError(f"Python itself needs {LEAST_MEGABYTES} megabytes.")
    require_trials(trials, MOST_TRIALS)
    allowance = Allowance(**limits)
    if "episode_seconds" not in limits:  # a long move would else be cut short by its episode
        allowance = allowance._replace(
            episode_seconds=max(allowance.episode_seconds, 5 * allowance.move_seconds)
        )
    seed, source = settle_secret_seed(seed), map and str(map)
    stage = Stage(find_world(world), settings or {}, seed, source or None)
    stage.start(0)
    rival = Entry(opponent or "random", most_steps=steps)
    if stage.seats > 1:
        rival.player(stage)
    elif opponent:
        raise InputError(f"{stage.world.name} is for one player, so it takes no opponent.")
    count = trials or stage.usual_trials()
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


def _described(assignment: Assignment) -> dict[str, Any]:
    """All that a score depends on."""
    stage, policy = assignment.stage, Entry(assignment.opponent).policy
    return {
        "world": stage.world.name,
        "seed": str(assignment.seed),
        "trials": assignment.trials,
        "settings": plain(stage.public_settings()),
        "steps": assignment.steps,
        "opponent": assignment.opponent,
        "limits": assignment.allowance._asdict(),
        "maps": digest_of_maps(stage) if assignment.map else "",
        "world's code": code_digest(assignment.world),
        "opponent's code": policy.contents.checksum() if policy else code_digest(assignment.opponent),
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

    # A process that is killed cannot clear its scratch folders away, so they lie in one of ours.
    with scratch_folder() as scratch, processes.pool(assignment, min(cores, len(waiting))) as pool:
        scratch.chmod(0o711)
        for each in as_completed([pool.submit(_mark_here, *each, sandbox, scratch) for each in waiting]):
            yield each.result()


def _mark_here(submission: Submission, digest: str, sandbox: str, scratch: Path) -> Marks:
    tempfile.tempdir = str(scratch)
    return mark(processes.own_work(), submission, digest, sandbox)
