"""Builds the zip that Gradescope makes an autograder of."""

import json
import sys
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ponder.arena.seeds import Seed
from ponder.arena.sources import Packed, packed_code, packed_data
from ponder.core import folders
from ponder.core.errors import InputError
from ponder.core.files import user_path
from ponder.core.settings import Settings, literal
from ponder.grading.grade import set_assignment
from ponder.grading.gradescope_results import Scorer
from ponder.grading.gradescope_run import FORMAT, ORDERS
from ponder.grading.gradescope_wheel import own_wheel, pinned_dependencies, zipped
from ponder.grading.marks import Marks
from ponder.grading.rubric import read_rubric

SCRIPTS = "setup.sh", "run_autograder"
MEGABYTES = 400  # what Gradescope's 768 leave, beside a Ponder that is compiling
LEAST_MINUTES, MOST_MINUTES = 2, 40
SECONDS_TO_STOP, SECONDS_TO_KILL = 60, 25  # before Gradescope's limit
NOT_STARTED = "The autograder did not get as far as a trial. Submit again, or tell your instructor."


def gradescope(
    world: str | Path,
    out: str | Path = "autograder.zip",
    *,
    trials: int | None = None,
    seed: Seed = None,
    map: str | Path | None = None,
    settings: Settings | None = None,
    steps: int | None = None,
    opponent: str | None = None,
    move_seconds: float | None = None,
    episode_seconds: float | None = None,
    submission_seconds: float | None = None,
    megabytes: int | None = None,
    rubric: str | Path | None = None,
    minutes: int = 10,
) -> Path:
    """Write an autograder that grades as `ponder.grade` would. One that is built again keeps its seed."""
    if not isinstance(world, str | Path):
        raise InputError("An autograder needs its world by name, or as file.py:Class.")
    if not LEAST_MINUTES <= minutes <= MOST_MINUTES:
        raise InputError(f"minutes must be from {LEAST_MINUTES} to {MOST_MINUTES}, not {minutes}.")
    out = user_path(out)
    earlier_seed, scheme = _seed_in(out), read_rubric(None if rubric is None else Path(rubric))
    options: dict[str, Any] = {
        "trials": trials,
        "seed": earlier_seed if seed is None else seed,
        "map": map and str(map),
        "settings": {name: _as_text(name, value) for name, value in (settings or {}).items()},
        "steps": steps,
        "opponent": opponent,
        "move_seconds": move_seconds,
        "episode_seconds": episode_seconds,
        "submission_seconds": submission_seconds,
        "megabytes": scheme.limits.get("megabytes", MEGABYTES) if megabytes is None else megabytes,
        "rubric": rubric,
    }
    assignment = set_assignment(world, **options)

    files: dict[str, bytes] = {}

    def carry(reference: str, pack: Callable[[str], Packed | None], folder: str) -> str:
        """Add the files that it names, and return it as it is in the zip."""
        if not (packed := pack(reference)):
            return reference
        files.update({f"{folder}/{name}": content for name, content in packed.files.items()})
        return folder + packed.reference

    orders = {
        "format": FORMAT,
        "world": carry(str(world), packed_code, "world"),
        "seconds": 60 * minutes - SECONDS_TO_STOP,
        "options": options
        | {
            "seed": str(assignment.seed),
            "map": map and carry(str(map), packed_data, "maps"),
            "opponent": opponent and carry(opponent, packed_code, "opponent"),
            "rubric": rubric and carry(str(rubric), packed_data, "rubric"),
        },
    }
    texts = {
        ORDERS: json.dumps(orders, indent=2),
        "first-results.json": Scorer(assignment, scheme).results(Marks("", ""), NOT_STARTED).decode(),
        "most-seconds": str(60 * minutes - SECONDS_TO_KILL),
        "python-version": "{}.{}".format(*sys.version_info),
        "constraints.txt": pinned_dependencies(),
        # Reading as text undoes any CRLF that a checkout added.
        **{
            name: (Path(__file__).with_name("gradescope_scripts") / name).read_text("utf-8")
            for name in SCRIPTS
        },
    }
    files.update([own_wheel(), *((name, text.encode()) for name, text in texts.items())])
    folders.save(out.parent, {out.name: zipped(files, SCRIPTS)}, mode=folders.OWNERS)  # it holds the seed
    return out


def _seed_in(archive: Path) -> str | None:
    with folders.naming(archive, "Choose another name."):
        if not folders.replaceable(archive).exists():
            return None
    try:
        with zipfile.ZipFile(archive) as earlier:
            return str(json.loads(earlier.read(ORDERS))["options"]["seed"])
    except (OSError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, KeyError, TypeError, ValueError):
        raise InputError(
            f"{archive} is there already, and is damaged or no autograder of Ponder's. Choose another name."
        ) from None


def _as_text(name: str, value: Any) -> str:
    if not isinstance(value, str) and repr(literal(repr(value))) != repr(value):
        raise InputError(f"The setting {name} must be text or a Python literal, to be kept in a zip.")
    return value if isinstance(value, str) else repr(value)
