"""A grading's folder: what was set, and each submission's marks as soon as they are known."""

import dataclasses
import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from ponder.arena import folders
from ponder.core.errors import InputError
from ponder.core.faults import MethodResult
from ponder.core.files import read_bytes
from ponder.grading.marks import Incident, Marks

FORMAT, ASSIGNMENT, MARKS = 1, "assignment.json", "marks"


def stored_assignment(folder: Path) -> dict[str, Any] | None:
    """None for a folder that is new or empty. One with other things in it is refused."""
    path = folder / ASSIGNMENT
    if not path.exists():
        with folders.naming(folder):
            if folder.exists() and any(not each.name.startswith(".") for each in folder.iterdir()):
                raise InputError(f"{folder} holds something else already. Choose a new folder for --out.")
        return None
    try:
        stored: dict[str, Any] = json.loads(read_bytes(path))
        number, _ = stored["format"], int(stored["seed"])
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path} is damaged. Choose a new folder for --out.") from None
    if number != FORMAT:
        raise InputError(f"{path} has format {number}, and this Ponder reads {FORMAT}. Use a newer one.")
    return stored


class Ledger:
    def __init__(self, folder: Path, described: dict[str, Any]) -> None:
        self._folder, described = folder / MARKS, {"format": FORMAT, **described}
        stored = stored_assignment(folder)
        if stored is None:
            folders.save(folder, {ASSIGNMENT: json.dumps(described, indent=2).encode()})
        elif differing := [key for key, value in described.items() if stored.get(key) != value]:
            raise InputError(
                f"{folder} holds a grading that differs in: {', '.join(differing)}. "
                f"Repeat what its {ASSIGNMENT} says, or choose a new folder for --out."
            )
        with folders.naming(self._folder):
            self._folder.mkdir(exist_ok=True)

    def stored(self) -> dict[str, Marks]:
        """By name. Marks that are damaged are left out, and so made again."""
        found = {}
        for file in self._folder.glob("*.json"):
            with suppress(OSError, ValueError, TypeError):
                marks = Marks(**json.loads(file.read_bytes()))
                marks.incidents = [Incident(*each) for each in marks.incidents]
                marks.methods = [MethodResult(*each) for each in marks.methods]
                marks.worst = marks.worst and (marks.worst[0], marks.worst[1])
                found[marks.name] = marks
        return found

    def save(self, marks: Marks) -> None:
        folders.save(self._folder, {_file_of(marks.name): json.dumps(dataclasses.asdict(marks)).encode()})


def _file_of(name: str) -> str:
    return hashlib.sha256(name.encode(errors="backslashreplace")).hexdigest()[:24] + ".json"
