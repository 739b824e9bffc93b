"""Splitting a collection into one file for each level."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from ponder.core import folders
from ponder.worlds.sokoban.files import Entry, read_levels

MAX_TITLE_IN_NAME = 60


@dataclass(frozen=True)
class Split:
    """What came of a split."""

    files: tuple[Path, ...]  # one for each valid level, in order
    invalid: tuple[Entry, ...]


def split(path: Path, folder: Path) -> Split:
    """Write each valid level of `path` to an .xsb file in `folder`, which is made if need be.

    If any of those files exists with other content, nothing is written.
    """
    entries = read_levels(path)
    digits = max(3, len(str(len(entries))))
    contents = {
        folder / _file_name(entry, digits): f"{entry.level.text()}\nTitle: {entry.title}\n".encode()
        for entry in entries
        if entry.level
    }
    for file in [file for file, content in contents.items() if not folders.is_saved(file, content)]:
        folders.save_new(file, contents[file])
    return Split(tuple(contents), tuple(entry for entry in entries if not entry.level))


def _file_name(entry: Entry, digits: int) -> str:
    """Leading with the number keeps names in order, unique, and clear of reserved ones such as CON."""
    unaccented = unicodedata.normalize("NFKD", entry.title).encode("ascii", "ignore").decode()
    words = "-".join(re.findall(r"[a-z0-9]+", unaccented.lower()))[:MAX_TITLE_IN_NAME].rstrip("-")
    number = f"{entry.number:0{digits}}"
    return f"{number}.xsb" if words in ("", str(entry.number)) else f"{number}-{words}.xsb"
