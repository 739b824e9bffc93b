"""Saves a replay, and never over a file that is something else."""

import os
import tempfile
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from ponder.core import folders
from ponder.core.errors import InputError
from ponder.core.files import user_path
from ponder.view import replay
from ponder.view.text import count

SIGNATURE, SIGNED_WITHIN = b'<meta name="generator" content="Ponder replay 1">', 1000


@dataclass(frozen=True)
class Replay(replay.Replay):
    omissions: tuple[str, ...] = ()
    """What was left out to keep the page small. The page says so too."""

    def __repr__(self) -> str:
        """A notebook stores this too, so it leaves the steps out."""
        return f"<Replay {self.title!r} of {count(len(self.scenes), 'scene')}>"

    def save(self, path: str | PathLike[str]) -> Path:
        target = require_writable(path)
        folders.save(target.parent, {target.name: self.contents()})
        return target

    def contents(self) -> bytes:
        return self.html().encode(errors="replace")  # a file's name need not be Unicode


def is_foreign(path: Path) -> bool:
    if not path.is_file():
        return os.path.lexists(path)
    with folders.naming(path), path.open("rb") as file:
        head = file.read(SIGNED_WITHIN)
    return bool(head) and SIGNATURE not in head  # an empty file, as from mktemp, has nothing to lose


def require_writable(path: str | PathLike[str]) -> Path:
    """The file that a replay saved as `path` would be."""
    with folders.naming(Path(path), "Choose another name for the replay."):
        target = folders.replaceable(user_path(path))
        if is_foreign(target):
            raise InputError(f"{path} exists, and is not a replay of Ponder's. Choose another name.")
        tempfile.TemporaryFile(dir=target.parent).close()
    return target
