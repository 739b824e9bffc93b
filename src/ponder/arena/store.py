"""The `--out` folder. Its rows are written as they come, so that a stopped experiment can carry on."""

import dataclasses
import json
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ponder.arena import folders
from ponder.arena.design import Design
from ponder.arena.experiment import Result
from ponder.arena.rows import Rows
from ponder.core import files
from ponder.core.errors import InputError
from ponder.view.report import FILE_NAMES, REPLAYS

FORMAT = 1
DESIGN, TRIALS, TIMING = "experiment.json", "trials.csv", "seconds.json"
SECONDS_BETWEEN_TIMINGS = 2.0
CARRY_ON = "The trials so far are kept, and the same command will carry on."


def stored_design(folder: Path) -> Design | None:
    path = folder / DESIGN
    if not path.is_file():
        return None
    try:
        fields = json.loads(files.read_bytes(path))
        if (version := fields.pop("format")) != FORMAT:
            raise InputError(f"{path} has format {version}, which this Ponder does not know. Upgrade Ponder.")
        design = Design(**fields)
        Rows(design)
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{path} is damaged, or is not Ponder's ({error}). Choose another folder.") from None
    return design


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
        self._end = 0  # of the last whole trial
        self._timed_at = time.monotonic()
        self._seconds: dict[str, list[float]] = {}  # by point, for each agent
        with suppress(OSError, ValueError):
            self._seconds = dict(json.loads((folder / TIMING).read_bytes()))

    def stored(self) -> Iterator[Result]:
        """What is there already. A point's first result carries the seconds that all of them took."""
        path = self.folder / TRIALS
        with folders.naming(path), suppress(FileNotFoundError), path.open("rb") as file:
            for result, self._end in self._rows.read(file, str(path)):  # noqa: B020
                seconds = self._seconds.get(str(result.point), ()) if result.trials.start == 0 else ()
                for at, each in zip(range(len(result.batches)), seconds, strict=False):
                    result.batches[at] = dataclasses.replace(result.batches[at], seconds=each)
                yield result

    def append(self, result: Result) -> None:
        """Call it once `stored` has been read to its end."""
        path, data = self.folder / TRIALS, self._rows.header() * (not self._end) + self._rows.write(result)
        with folders.naming(path, CARRY_ON), path.open("ab") as file:
            file.truncate(self._end)
            file.write(data)
        self._end += len(data)
        before = self._seconds.get(str(result.point), ()) if result.trials.start else ()
        pairs = zip(result.batches, before or [0.0] * len(result.batches), strict=True)
        self._seconds[str(result.point)] = [each + batch.seconds for batch, each in pairs]
        if time.monotonic() > self._timed_at + SECONDS_BETWEEN_TIMINGS:
            self.save_timing()

    def save_timing(self) -> None:
        self._timed_at = time.monotonic()
        with suppress(InputError):
            self.save({TIMING: json.dumps(self._seconds).encode()})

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
            store.save({DESIGN: json.dumps({"format": FORMAT, **vars(design)}, indent=1).encode()})
        try:
            yield store
        finally:
            store.save_timing()


def _require_vacant(folder: Path, design: Design) -> Design | None:
    stored = stored_design(folder)
    others = [name for name in (TRIALS, TIMING, REPLAYS, *FILE_NAMES) if (folder / name).exists()]
    reason = difference(stored, design) if stored else others and f"holds a {others[0]} of something else"
    if reason:
        raise InputError(f"{folder} {reason}. Choose another folder, or delete this one.")
    return stored
