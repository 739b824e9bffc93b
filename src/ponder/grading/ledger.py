"""A grading's folder: what was set, and each submission's marks as soon as they are known."""

import dataclasses
import hashlib
from pathlib import Path
from typing import Any

from ponder.arena import json_files
from ponder.core import folders
from ponder.core.errors import InputError
from ponder.core.faults import MethodResult
from ponder.grading.marks import Incident, Marks

FORMAT, ASSIGNMENT, MARKS = 1, "assignment.json", "marks"
ELSEWHERE = "Choose a new folder for --out."
CARRY_ON = "The marks so far are kept, and the same command will carry on."


def stored_assignment(folder: Path) -> dict[str, Any] | None:
    """None for a folder that is new or empty. One with other things in it is refused."""
    with folders.naming(folder):
        has_files = folder.exists() and any(not each.name.startswith(".") for each in folder.iterdir())
    stored = json_files.read(FORMAT, folder / ASSIGNMENT, ELSEWHERE)
    if has_files and stored is None:
        raise InputError(f"{folder} holds something else already. {ELSEWHERE}")
    return stored


class Ledger:
    def __init__(self, folder: Path, described: dict[str, Any]) -> None:
        self._folder, stored = folder / MARKS, stored_assignment(folder)
        if stored is None:
            folders.save(folder, {ASSIGNMENT: json_files.encode(FORMAT, described)})
        elif differing := [key for key, value in described.items() if stored.get(key) != value]:
            raise InputError(
                f"{folder} holds a grading that differs in: {', '.join(differing)}. "
                f"Repeat what its {ASSIGNMENT} says, or choose a new folder for --out."
            )
        with folders.naming(self._folder):
            self._folder.mkdir(exist_ok=True)

    def stored(self, at_hand: list[str]) -> dict[str, Marks]:
        """By name. Damaged marks are left out if their submission is at hand, to be graded again."""
        found, replaceable = {}, set(map(_file_of, at_hand))
        advice = "It held the marks of a submission that is not among these. Add that one, or delete this."
        for file in self._folder.glob("[!.]*.json"):
            try:
                fields = json_files.read(FORMAT, file, advice)
            except InputError:
                if file.name in replaceable:
                    continue
                raise
            if fields:
                marks = found[fields["name"]] = Marks(**fields)
                marks.incidents = [Incident(*each) for each in marks.incidents]
                marks.methods = [MethodResult(*each) for each in marks.methods]
                marks.worst = marks.worst and (marks.worst[0], marks.worst[1])
        return found

    def save(self, marks: Marks) -> None:
        content = json_files.encode(FORMAT, dataclasses.asdict(marks), indent=None)
        folders.save(self._folder, {_file_of(marks.name): content}, CARRY_ON)


def _file_of(name: str) -> str:
    return hashlib.sha256(name.encode(errors="backslashreplace")).hexdigest()[:24] + ".json"
