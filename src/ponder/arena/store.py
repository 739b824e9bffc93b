"""The `--out` folder. Its rows are written as they come, so that a stopped experiment can carry on."""

import dataclasses
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ponder.arena import json_files
from ponder.arena.design import Design
from ponder.arena.experiment import Result
from ponder.arena.rows import Reach, Rows
from ponder.core import folders
from ponder.core.errors import InputError
from ponder.view.report import FILE_NAMES, REPLAYS

FORMAT = 1
DESIGN, TRIALS, PROGRESS = "experiment.json", "trials.csv", "progress.json"
SECONDS_BETWEEN_SAVES = 2.0
CARRY_ON = "The trials so far are kept, and the same command will carry on."


def stored_design(folder: Path) -> Design | None:
    fields = json_files.read(FORMAT, folder / DESIGN)
    return None if fields is None else Design(**fields)


def difference(stored: Design, asked: Design) -> str:
    """Why the two may not be mixed, if so."""

    def parts(design: Design, key: str, *keys: str) -> list[Any]:
        return [[each[name] for name in keys] for each in getattr(design, key)]

    for name, before, now in [
        ("world", stored.world, asked.world),
        ("agents", stored.labels, asked.labels),
        ("seed", stored.seed, asked.seed),
        ("number of trials", stored.trials, asked.trials),
    ]:
        if before != now:
            return f"holds an experiment with the {name} {before}, not {now}"
    for what, is_same in [
        ("other settings", parts(stored, "points", "settings") == parts(asked, "points", "settings")),
        ("other maps", (stored.maps, stored.map_names) == (asked.maps, asked.map_names)),
        ("other limits", _limits(stored) == _limits(asked)),
        ("a world whose code has since changed", stored.world_code == asked.world_code),
        *(
            (f"an agent whose code has since changed: {old['label']}", old["code"] == new["code"])
            for old, new in zip(stored.agents, asked.agents, strict=True)
        ),
    ]:
        if not is_same:
            return f"holds an experiment with {what}"
    return ""


def _limits(design: Design) -> list[dict[str, str]]:
    options = (
        dict(zip(each["arguments"][::2], each["arguments"][1::2], strict=True)) for each in design.agents
    )
    return [each | {"--agent": ""} for each in options]


class Store:
    def __init__(self, folder: Path, design: Design) -> None:
        self.folder, self.design, self._rows = folder, design, Rows(design)
        self._end = Reach()  # of the last whole trial
        self._saved_at, self._has_appended = time.monotonic(), False
        self._seconds: dict[str, list[float]] = {}  # by point, for each agent
        self._vouched = Reach()  # how far the rows had got when the progress was saved
        with suppress(InputError):  # the trials matter more than their timing
            if progress := json_files.read(FORMAT, folder / PROGRESS):
                self._seconds, self._vouched = progress["seconds"], Reach(*progress["rows"])

    def stored(self) -> Iterator[Result]:
        """What is there already. A point's first result carries the seconds that all of them took."""
        path = self.folder / TRIALS
        with folders.naming(path), suppress(FileNotFoundError), path.open("rb") as file:
            for result, self._end in self._rows.read(file, str(path), self._vouched):  # noqa: B020
                seconds = self._seconds.get(str(result.point), ()) if result.trials.start == 0 else ()
                for at, each in zip(range(len(result.batches)), seconds, strict=False):
                    result.batches[at] = dataclasses.replace(result.batches[at], seconds=each)
                yield result

    def append(self, result: Result) -> None:
        """Call it once `stored` has been read to its end."""
        if not self._has_appended:
            self._has_appended = True
            self.save_progress()  # or it might vouch for rows that were cut off, and are now played again
        path = self.folder / TRIALS
        data = self._rows.header() * (not self._end.offset) + self._rows.write(result)
        with folders.naming(path, CARRY_ON), path.open("ab") as file:
            file.truncate(self._end.offset)
            file.write(data)
        self._end = self._end.after(data)
        before = self._seconds.get(str(result.point), ()) if result.trials.start else ()
        pairs = zip(result.batches, before or [0.0] * len(result.batches), strict=True)
        self._seconds[str(result.point)] = [each + batch.seconds for batch, each in pairs]
        if time.monotonic() > self._saved_at + SECONDS_BETWEEN_SAVES:
            with suppress(InputError):  # the next will do
                self.save_progress()

    def save_progress(self) -> None:
        if self._has_appended:
            self._saved_at, self._vouched = time.monotonic(), self._end
            self.save({PROGRESS: json_files.encode(FORMAT, {"seconds": self._seconds, "rows": self._end})})

    def save(self, contents: Mapping[str, bytes]) -> None:
        folders.save(self.folder, contents, CARRY_ON)


@contextmanager
def open_store(folder: Path, design: Design) -> Iterator[Store]:
    """The folder of this experiment, for this process alone. Its store's design is the one that began it."""
    _require_vacant(folder, design)
    with folders.locked(folder, "an experiment"):
        stored = _require_vacant(folder, design)  # again, now that no one else can begin
        store = Store(folder, stored or design)
        if stored is None:
            store.save({DESIGN: json_files.encode(FORMAT, vars(design))})
        try:
            yield store
        finally:
            with suppress(InputError):  # which would hide the error that ended the block
                store.save_progress()


def _require_vacant(folder: Path, design: Design) -> Design | None:
    stored = stored_design(folder)
    with folders.naming(folder):
        others = [name for name in (TRIALS, PROGRESS, REPLAYS, *FILE_NAMES) if (folder / name).exists()]
    reason = difference(stored, design) if stored else others and f"holds a {others[0]} of something else"
    if reason:
        raise InputError(f"{folder} {reason}. Choose another folder, or delete this one.")
    return stored
