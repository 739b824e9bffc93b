"""What runs inside Gradescope's container: `python -m ponder.grading.gradescope_run warm|grade ROOT`."""

import json
import os
import sys
import time
from contextlib import suppress
from pathlib import Path

from ponder.core import folders
from ponder.core.errors import InputError
from ponder.grading.assignment import Assignment
from ponder.grading.grade import set_assignment
from ponder.grading.gradescope_results import Scorer
from ponder.grading.isolation import choose_sandbox
from ponder.grading.marking import mark
from ponder.grading.marks import Marks
from ponder.grading.rubric import read_rubric
from ponder.grading.submission import Submission

ORDERS, FORMAT = "autograder.json", 1
UNFINISHED, OUT_OF_TIME = "The autograder ended early.", "The autograder ran out of time."
TRIALS_TO_WARM = 2000


class _OutOfTimeError(Exception):
    pass


def _read_orders(root: Path) -> tuple[Scorer, float]:
    """Also gives the seconds that a grading may take."""
    os.chdir(root / "source")  # the paths in them are relative
    orders = json.loads(Path(ORDERS).read_bytes())
    if orders["format"] != FORMAT:
        raise InputError(f"{ORDERS} has format {orders['format']}, not {FORMAT}. Build the zip again.")
    assignment = set_assignment(orders["world"], **orders["options"])
    return Scorer(assignment, read_rubric(orders["options"]["rubric"])), orders["seconds"]


def warm(root: Path) -> None:
    """Fill the compile cache. An assignment that cannot be played here fails the build, not a student."""
    scorer, _ = _read_orders(root)
    stage, trials = scorer.assignment.stage, range(min(scorer.assignment.trials, TRIALS_TO_WARM))
    stage.with_seed(stage.seed, draws_compiled=True).starts(trials)
    scorer.results(Marks("", ""))


def grade_submission(root: Path) -> None:
    started = time.monotonic()
    scorer, most_seconds = _read_orders(root)
    assignment = scorer.assignment

    def publish(marks: Marks, why_unfinished: str = "") -> None:
        results = scorer.results(marks, why_unfinished, time.monotonic() - started)
        folders.save(root / "results", {"results.json": results})

    def on_progress(_: Assignment, marks: Marks) -> None:
        is_late = time.monotonic() - started > most_seconds
        publish(marks, OUT_OF_TIME if is_late else UNFINISHED)
        if is_late:
            raise _OutOfTimeError

    # Not through `grade`, which would take a folder with two agents in it for a class.
    secrets = [root / each for each in ("source", "results", "submission")]
    sandbox = choose_sandbox(None, False, secrets, assignment.seed, assignment.allowance.megabytes)
    print(f"The sandbox is {sandbox}.", flush=True)
    with suppress(_OutOfTimeError):
        publish(mark(assignment, Submission.at(root / "submission"), "", sandbox, on_progress))


if __name__ == "__main__":
    {"warm": warm, "grade": grade_submission}[sys.argv[1]](Path(sys.argv[2]).resolve())
