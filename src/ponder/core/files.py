"""Reading the files that users bring."""

import math
import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ponder.core.errors import InputError, guess

MAX_FILE_BYTES, MOST_LINES, LONGEST_ROW = 64 * 2**20, 2_000_000, 100_000
MOST_NAMES_COMPARED = 5000
CLUTTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "venv", "node_modules", "site-packages"}

# In order: the first is CRLF that was converted twice. Joined files hold byte-order marks, web pages
# bring odd spaces, and DOS ends a file with Ctrl-Z.
PLAIN_FORMS = {
    **dict.fromkeys(["\r\r\n", "\r\n", "\r", "\v", "\N{LINE SEPARATOR}", "\N{PARAGRAPH SEPARATOR}"], "\n"),
    **dict.fromkeys("\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{FIGURE SPACE}", " "),
    **dict.fromkeys("\N{BYTE ORDER MARK}\N{ZERO WIDTH SPACE}\f\x1a", ""),
}


def user_path(typed: str | os.PathLike[str]) -> Path:
    """With `~` for a home folder. Unlike `Path.expanduser`, it allows names such as `~draft.txt`."""
    return Path(os.path.expanduser(typed))  # noqa: PTH111


def is_clutter(name: str) -> bool:
    """Whether a system, an editor or a tool left this in a folder."""
    return name.startswith((".", "~$")) or name.endswith("~") or name.lower() in CLUTTER


def read_text(path: Path) -> str:
    """A file's text, made `tidy`."""
    return decode(read_bytes(path), str(path))


def read_rows(path: Path) -> str:
    """The same, for a format with short lines. Splitting a giant one into words would take gigabytes."""
    text = read_text(path)
    if found := re.search(f"^.{{{LONGEST_ROW + 1}}}", text, re.MULTILINE):
        line = text.count("\n", 0, found.start()) + 1
        raise InputError(f"{path}, line {line}: longer than the limit of {LONGEST_ROW:,} characters.")
    return text


def read_bytes(path: Path) -> bytes:
    """The whole of a file, or an error that names it."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError as error:
        raise InputError(f"{path}: {error.strerror}.{_nearest_name(path)}") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}.") from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_FILE_BYTES // 2**20} MB.")
    return data


def _nearest_name(path: Path) -> str:
    with suppress(OSError):
        return guess(path.name, {*islice(os.listdir(path.parent), MOST_NAMES_COMPARED)} - {path.name})  # noqa: PTH208
    return ""


def decode(data: bytes, source: str) -> str:
    """The `tidy` text of `data`: Unicode by its byte-order mark, else UTF-8, else Windows-1252 or Latin-1."""
    from charset_normalizer import from_bytes

    # The library scores text as prose, and boards score as noise: it would refuse them or pick an
    # exotic code page. A one-byte sample with no threshold leaves only "which encoding fits?".
    best = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"],
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        preemptive_behaviour=False,
    ).best()
    text = tidy(str(best))
    if best is None or "\0" in text or text.startswith(r"{\rtf"):
        raise InputError(f"{source}: not a text file. Save it as plain text in UTF-8.")
    if text.count("\n") > MOST_LINES:
        raise InputError(f"{source}: longer than the limit of {MOST_LINES:,} lines.")
    return text


def tidy(text: str) -> str:
    """The text as it looks: with one kind of line end, plain spaces, and no invisible marks."""
    for odd, plain in PLAIN_FORMS.items():
        text = text.replace(odd, plain)
    return text


def double_spacing(lines: Sequence[str], is_row: Callable[[str], object]) -> set[int]:
    """The empty lines that pasting put between a board's rows: those between two rows that touch no other."""

    def holds_row(at: int) -> bool:
        return 0 <= at < len(lines) and bool(lines[at].strip()) and bool(is_row(lines[at]))

    return {
        at
        for at, line in enumerate(lines)
        if not line.strip() and all(holds_row(at + side) and not holds_row(at + 2 * side) for side in (-1, 1))
    }
