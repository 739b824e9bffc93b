"""One place in a collection, and how a file's rows become its level."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from ponder.core.errors import InputError
from ponder.worlds.sokoban.level import MAX_SIDE, BoardError, Level
from ponder.worlds.sokoban.runlength import expand

# A few encoded bytes can stand for a huge board or solution. This keeps the work linear in the file.
BASE_ALLOWANCE = 2_000_000
ALLOWANCE_PER_CHARACTER = 5

_MAX_LINE = 2 * MAX_SIDE * MAX_SIDE  # A whole board, with room for separators and margins.
_ENCODED = re.compile(r"[0-9()|]")
_UNLIKE_AN_ENCODER = re.compile(r"(?<!\d)[01](?!\d)|(\D)\d+\1|\d(\D)\2|[^\d\s] |###")  # 1#, #3#, 3##, 3# #
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ufeff\u200b]")


class Line(NamedTuple):
    number: int
    text: str


@dataclass(frozen=True)
class Entry:
    """A level of a collection or, where `level` is None, the `message` that says what is wrong with it."""

    number: int
    title: str
    level: Level | None
    message: str = ""
    solutions: tuple[str, ...] = ()

    def titled(self, title: str) -> "Entry":
        """This entry under `title`, made one printable line. An empty title changes nothing."""
        title = " ".join(_CONTROL.sub(" ", title).split()) or self.title
        return replace(self, title=title, level=self.level and replace(self.level, title=title))


class Source:
    """The file being read: its name for messages, and how much more it may expand to."""

    def __init__(self, name: str, size: int) -> None:
        self.name = name
        self.allowance = self.left = BASE_ALLOWANCE + ALLOWANCE_PER_CHARACTER * size

    def spend(self, symbols: int, line: int) -> None:
        self.left -= symbols
        if self.left < 0:
            raise InputError(
                f"{self.name}, line {line}: the file expands to more than "
                f"{self.allowance:,} symbols, the limit for a file of this size."
            )


def make_entry(number: int, lines: list[Line], source: Source) -> Entry:
    """The entry for a board that is written on `lines`, plainly or encoded, titled by its number."""
    title = str(number)

    def invalid(line: Line, cause: str) -> Entry:
        return Entry(number, title, None, f"{source.name}, line {line.number}: level {number}: {cause}.")

    rows: list[Line] = []
    for line in lines:
        if not _ENCODED.search(line.text):
            rows.append(line)
            continue
        try:
            plain = expand(line.text.rstrip(), _MAX_LINE)
        except InputError as error:
            return invalid(line, f"this is neither a plain row nor a run-length encoded one ({error})")
        source.spend(len(plain), line.number)
        indent = plain[: plain.rfind("\t") + 1] if plain.startswith("\t") else ""
        parts = plain.removeprefix(indent).removesuffix("|").split("|")
        rows += [Line(line.number, indent + part) for part in parts]
    if stray := _stray_digit(lines, rows):
        return invalid(stray, "this looks like a typo: if the row is run-length encoded, encode the others")
    try:
        return Entry(number, title, Level.parse([row.text for row in rows], title))
    except BoardError as error:
        return invalid(rows[error.row or 0], error.cause)


def _stray_digit(lines: list[Line], rows: list[Line]) -> Line | None:
    """The line where a missed shift key (3 for #, 4 for $) would pass for run-length encoding."""
    encoded = [index for index, line in enumerate(lines) if _ENCODED.search(line.text)]
    if len(encoded) != 1 or len(rows) != len(lines) or len(lines) == 1:
        return None
    [index] = encoded
    line = lines[index]
    widths = {len(rows[near].text.rstrip()) for near in (index - 1, index + 1) if 0 <= near < len(rows)}
    fits_only_expanded = len(rows[index].text) in widths and len(line.text.rstrip()) not in widths
    return None if fits_only_expanded and not _UNLIKE_AN_ENCODER.search(line.text.strip()) else line
