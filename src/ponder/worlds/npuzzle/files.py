"""Reading boards, typed or saved. The forms are listed in docs/worlds/npuzzle.md."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from ponder.core.errors import InputError
from ponder.core.files import read_rows, tidy
from ponder.worlds.npuzzle.board import Board, Size, check_size
from ponder.worlds.npuzzle.layout import Found, find_in_text
from ponder.worlds.npuzzle.notation import WORD, board_from, parse_board, parse_goal, parse_size
from ponder.worlds.npuzzle.table import find_header, find_in_table

__all__ = ["Entry", "parse_board", "parse_boards", "parse_goal", "parse_size", "read_boards"]

_LONGEST_BOARD = 4096  # characters
_OPENING = re.compile(r"\s*\[\s*(?=\[)")
_COMMA = re.compile(r"\s*+(?:,?\s*+\]\s*+\Z|,\s*)")  # or the end of the list


@dataclass(frozen=True)
class Entry:
    """One board of a file or, where `board` is None, the `message` that says what is wrong with it."""

    name: str
    board: Board | None
    message: str = ""


def read_boards(path: str | PathLike[str], size: Size | None = None) -> list[Entry]:
    """The boards of a file, in order. A bad board is an entry with a message, and the others still load."""
    return parse_boards(read_rows(Path(path)), str(path), size)


def parse_boards(text: str, source: str, size: Size | None = None) -> list[Entry]:
    """The boards in the text of a file, which messages call `source`."""
    if size:
        check_size(*size)
    text = tidy(text)
    if len(text) <= _LONGEST_BOARD:
        with suppress(InputError):
            return [Entry("1", parse_board(text, size))]
    lines = text.split("\n")
    header = find_header(lines)
    boards = list(find_in_table(lines, header)) if header else _find_without_header(text, lines, size)
    if not boards:
        raise InputError(f"{source}: no boards found. A board looks like 1 2 3 / 4 5 6 / 7 8 _.")
    return [_entry(found, count, source, size) for count, found in enumerate(boards, 1)]


def _find_without_header(text: str, lines: list[str], size: Size | None) -> list[Found]:
    items = _json_items(text)
    if sum("1" in WORD.findall(item) for _, item in items) <= len(items) / 2:  # then they are rows, or none
        return find_in_text(lines, size)
    found = find_in_text([item for _, item in items], size)
    return [each._replace(line=items[each.line - 1][0]) for each in found]


def _json_items(text: str) -> list[tuple[int, str]]:
    """If the text is a JSON list of lists: where each begins, and its text on one line."""
    opening = _OPENING.match(text)
    items, at, line, counted, decoder = [], opening.end() if opening else 0, 1, 0, json.JSONDecoder()
    with suppress(ValueError, RecursionError):
        while opening and (comma := _COMMA.match(text, decoder.raw_decode(text, at)[1])):
            line, counted = line + text.count("\n", counted, at), at
            items.append((line, " ".join(text[at : comma.start()].split())))
            if (at := comma.end()) == len(text):
                return items
    return []


def _entry(found: Found, count: int, source: str, size: Size | None) -> Entry:
    name, cause = found.name or str(count), found.doubt
    if not cause:
        try:
            return Entry(name, board_from(found.rows, size or found.size))
        except InputError as error:
            cause = str(error)
    return Entry(name, None, f"{source}, line {found.line}: {cause}")
