"""Finding boards in a table whose header names its columns."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ponder.worlds.npuzzle.board import SIDES
from ponder.worlds.npuzzle.layout import Found, holds_tiles
from ponder.worlds.npuzzle.notation import WORD, number, split_rows

# Each list has the likeliest name first, for a header that holds several.
TILE_HEADINGS = ("tiles", "board", "state", "start", "initial", "scramble", "puzzle", "position", "instance")
ID_HEADINGS = ("id", "name", "no", "number", "#", "label", "instance", "problem", "puzzle", "board", "index")
SUMMARIES = ("total", "sum", "mean", "average")

_ROWS_SEARCHED = 1000
_ROWS_SAMPLED = 20
_CELL_HEADING = re.compile(r"([a-z]*) ?[0-9]{1,2}(?:(?: | ?[a-z] ?)[0-9])?")  # t0, tile 12, r1c2, 7
_RULE_OR_COMMENT = re.compile(r"\s*(?:#\s|//)|[\W_]*$")


@dataclass(frozen=True)
class Header:
    """Where a table keeps its ids and tiles."""

    line: int
    delimiter: str
    cells: list[str]
    id_column: int | None
    tile_columns: list[int]


def find_header(lines: list[str]) -> Header | None:
    """The header, if one stands above the first board."""
    for line, text in enumerate(lines[:_ROWS_SEARCHED], 1):
        delimiter = max(",;\t|", key=text.count)
        cells = _cells(text, delimiter)
        headings = [" ".join(re.findall(r"[^\W_]+", cell.lower())) or cell for cell in cells]
        numbered, ids = _cell_columns(headings), _named(headings, ID_HEADINGS)
        # A row of numbers is a board, unless a heading such as "id" stands in it.
        if holds_tiles(text) and not (numbered and {*headings} & {*ID_HEADINGS}):
            return None
        if not numbered and {*headings}.isdisjoint(TILE_HEADINGS + ID_HEADINGS):
            continue
        for columns in [numbered] if numbered else [[column] for column in _named(headings, TILE_HEADINGS)]:
            header = Header(
                line, delimiter, cells, next((at for at in ids if at not in columns), None), columns
            )
            if sum(map(bool, cells)) > 1 and _fits(header, lines):
                return header
    return None


def find_in_table(lines: list[str], header: Header) -> Iterator[Found]:
    """The board in each row below the header."""
    for line, text in _records(lines, header.line):
        cells = _cells(text, header.delimiter)
        if not cells or cells == header.cells:
            continue
        is_note = len(cells) == 1 and number(cells[0]) is None and not holds_tiles(text)
        is_summary = cells[0].lower().rstrip(":s") in SUMMARIES and 0 not in map(number, WORD.findall(text))
        if is_note or is_summary:
            continue
        cells += [""] * (len(header.cells) - len(cells))
        first = header.tile_columns[0]
        if len(header.tile_columns) == 1 and len(cells[first].split()) == 1 and len(cells[first]) < 4:
            # Tiles with unquoted delimiters between them spill over, and push the later columns along.
            later = [cell for cell in header.cells[first + 1 :] if cell]
            end = max(first + 1, len(cells) - len(later))
            cells[first:end] = [" ".join(cells[first:end])]
            cells[first + 1 : first + 1] = [""] * (len(header.cells) - len(cells))
        name = "" if header.id_column is None else cells[header.id_column]
        name = name.removesuffix(".0")  # pandas writes whole numbers so in a column with gaps
        yield Found(line, name, split_rows(" ".join(cells[column] for column in header.tile_columns)))


def _fits(header: Header, lines: list[str]) -> bool:
    """Whether boards stand below it: a title, too, may have a comma and the word "puzzle"."""
    below = lines[header.line : header.line + _ROWS_SAMPLED]
    rows = find_in_table([text for text in below if header.delimiter in text], replace(header, line=0))
    return any(holds_tiles(" ".join(word for row in found.rows for word in row)) for found in rows)


def _named(headings: list[str], names: tuple[str, ...]) -> list[int]:
    """The columns headed by one of `names`, or else by a phrase with one in it ("Start state")."""
    exact = [headings.index(name) for name in names if name in headings]
    phrases = [(column, heading.split()) for column, heading in enumerate(headings)]
    return exact + [
        column
        for name in names
        for column, words in phrases
        if name in words and len(words) == 2 and "goal" not in words
    ]


def _cell_columns(headings: list[str]) -> list[int]:
    """Where each tile has a column: the first family of numbered headings, in order."""
    families: dict[str, list[int]] = {}
    for column, heading in enumerate(headings):
        if match := _CELL_HEADING.fullmatch(heading):
            families.setdefault(match[1], []).append(column)
    family = next((columns for columns in families.values() if len(columns) >= 4), [])
    return sorted(family, key=lambda column: list(map(int, re.findall("[0-9]+", headings[column]))))


def _records(lines: list[str], start: int) -> Iterator[tuple[int, str]]:
    """Rows with their line numbers. A quoted grid spans lines, but a stray quote spoils only its own."""
    while start < len(lines):
        end = start + 1
        if lines[start].count('"') % 2:
            ahead = range(end, min(end + SIDES[-1], len(lines)))
            end = next((at + 1 for at in ahead if lines[at].count('"') % 2), end)
        if not _RULE_OR_COMMENT.match(lines[start]):
            yield start + 1, "\n".join(lines[start:end])
        start = end


def _cells(text: str, delimiter: str) -> list[str]:
    """The cells of one row, less the empty ones at its end."""
    try:
        cells = [
            cell.strip() for cell in next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
        ]
    except csv.Error:
        cells = text.split(delimiter)
    while cells and not cells[-1]:
        cells.pop()
    return cells
