"""A class's marks as records, and as the files that people read. None of them tells the seed."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np

from ponder.arena.batch import Column, batch_of
from ponder.arena.tally import Tally
from ponder.core import folders
from ponder.core.errors import PonderError
from ponder.core.plain import plain
from ponder.grading import ranking, sheets
from ponder.grading.assignment import Assignment
from ponder.grading.marks import Marks
from ponder.grading.rubric import Rubric
from ponder.view import feedback, leaderboard, markup
from ponder.view.leaderboard import describe
from ponder.view.replay import Replay

__all__ = ["describe", "publish", "records_of", "student_page"]

STUDENTS, LONGEST_NAME, LONGEST_PROBLEM = "students", 100, 200
GRADEBOOK, LAST_WRITTEN = "gradebook.csv", ".gradebook.sha256"
WINDOWS_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
Record = dict[str, Any]


def records_of(
    assignment: Assignment, all_marks: Sequence[Marks], rubric: Rubric, fault_score: float
) -> list[Record]:
    """One for each submission, in the order given."""
    settings, records = plain(assignment.stage.public_settings()), []
    scores = [_scores(marks, fault_score) for marks in all_marks]
    are_rates = assignment.stage.scores_success or any(map(_are_successes, scores))
    for marks, own in zip(all_marks, scores, strict=True):
        record = {"submission": marks.name, "agent": marks.name, "settings": settings}
        record |= _summed(marks, own, are_rates)
        items = rubric.items(record, marks)
        problem = next((each.message for each in marks.incidents), marks.stopped)
        record |= {
            "points": round(sum(each.points for each in items), 2) if items else None,
            "most_points": round(sum(each.most for each in items), 2) if items else None,
            "items": [each._asdict() for each in items],
            "methods": [each._asdict() for each in marks.methods],
            "stopped": marks.stopped,
            "problem": " ".join(problem.split())[:LONGEST_PROBLEM],
        }
        records.append(record)
    ranking.rank(records, scores)
    return records


def _scores(marks: Marks, fault_score: float) -> Column:
    return np.array([fault_score if each is None else each for each in marks.scores], np.float64)


def _are_successes(scores: Column) -> bool:
    return bool(scores.any() and np.isin(scores, (0, 1)).all())


def _summed(marks: Marks, scores: Column, are_rates: bool) -> Record:
    if not len(scores):
        unknown = {"mean": np.nan, "sd": np.nan, "ci": [-np.inf, np.inf], "is_rate": False}
        return {
            "trials": 0,
            **unknown,
            "versus": {},
            "outcomes": {},
            "seconds": marks.seconds,
            "measures": {},
        }
    rows = [*zip(marks.outcomes, scores, marks.steps, strict=True)]
    tally = Tally([marks.name], scores_success=are_rates)
    tally.add(range(len(rows)), [batch_of(rows, ("score", "steps"), marks.seconds)])
    return tally.records()[0]


def publish(
    folder: Path,
    assignment: Assignment,
    all_marks: Sequence[Marks],
    records: Sequence[Record],
    rubric: Rubric,
    fault_score: float,
) -> list[str]:
    """Writes the gradebook, the trials, the leaderboard and the students' pages. Gives any notes."""
    students, pages = folder / STUDENTS, page_names([marks.name for marks in all_marks])
    by_name = {record["submission"]: record for record in records}
    with folders.naming(students):
        students.mkdir(parents=True, exist_ok=True)
    for marks in all_marks:
        page = student_page(assignment, marks, by_name[marks.name], rubric, fault_score)
        folders.save(students, {pages[marks.name]: page})
    with folders.naming(students):
        for old in set(students.glob("*.html")) - {students / each for each in pages.values()}:
            if markup.is_ours(old):
                old.unlink()
    files = {
        GRADEBOOK: sheets.gradebook(records, {name: f"{STUDENTS}/{each}" for name, each in pages.items()}),
        "trials.csv": sheets.trials(all_marks, [_scores(marks, fault_score) for marks in all_marks]),
        "leaderboard.html": leaderboard.render(_world(assignment), records),
    }
    notes = _spare_edits(folder, files[GRADEBOOK])
    folders.save(folder, files | {LAST_WRITTEN: _checksum(files[GRADEBOOK])})
    return notes


def _spare_edits(folder: Path, new: bytes) -> list[str]:
    """An instructor may have changed points in the gradebook, or added remarks."""
    path, last = folder / GRADEBOOK, folder / LAST_WRITTEN
    with folders.naming(path):
        old = path.read_bytes() if path.is_file() else new
        if old == new or (last.is_file() and last.read_bytes() == _checksum(old)):
            return []
    return [f"{path} had been edited. That version is kept as {folders.keep_copy(path, old).name}."]


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()


def student_page(
    assignment: Assignment, marks: Marks, record: Record, rubric: Rubric, fault_score: float
) -> bytes:
    replay = _replay(assignment, marks, fault_score) if rubric.replays and marks.worst else None
    return feedback.render(_world(assignment), record, marks.incidents, marks.output, fault_score, replay)


def _replay(assignment: Assignment, marks: Marks, fault_score: float) -> Replay | str:
    from ponder.grading.worst_game import replay_of

    assert marks.worst
    score = marks.scores[marks.worst[0]]
    try:
        return replay_of(assignment, marks, fault_score if score is None else score)
    except PonderError:  # its message may name the instructor's files
        return "This game could not be drawn."


def _world(assignment: Assignment) -> str:
    """Without the folder, where it is the instructor's own file."""
    return PureWindowsPath(assignment.stage.world.name).name


def page_names(names: Sequence[str]) -> dict[str, str]:
    """By submission: a name that any file system takes, unlike the others in more than case."""

    def safe(name: str) -> str:
        letters = re.sub(r"[^\w.-]+", "_", unicodedata.normalize("NFC", name)).lstrip(".-")
        cut = letters.encode()[:LONGEST_NAME].decode(errors="ignore")
        return f"_{cut}" if not cut or WINDOWS_DEVICES.match(cut) else cut

    def mark(name: str) -> str:
        return "~" + hashlib.sha256(ascii(name).encode()).hexdigest()[:12]

    uses = Counter(safe(name).casefold() for name in names)
    return {name: f"{safe(name)}{mark(name) * (uses[safe(name).casefold()] > 1)}.html" for name in names}
