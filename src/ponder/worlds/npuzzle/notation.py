"""One board, goal or size, as people type it."""

import math
import re
from collections.abc import Sequence

from ponder.core.errors import InputError, unknown
from ponder.worlds.npuzzle.board import (
    BLANK,
    USUAL_GOALS,
    Board,
    Size,
    check_size,
    is_permutation,
    usual_goal,
)

Rows = Sequence[Sequence[str]]  # [["1", "2"], ["3", "_"]]

MOST_RUN_TOGETHER = 10  # past this many cells, a tile has two digits

WORD = re.compile(r"""[^\s,;/|\[\](){}"'`\u2018\u2019\u201c\u201d\ufeff\u200b]+""")
ROW_END = re.compile(r"[/|\])}\r\n]")
_NUMBER = re.compile(r"(\d{1,18})(?:\.0+)?")
_SIZE = re.compile(r"([0-9]{1,9})(?:(?:\s*(?:[x\u00d7*,]|by)\s*|\s+)([0-9]{1,9}))?")
_COMMON = {"_": BLANK, "__": BLANK} | {str(tile): tile for tile in range(100)}


def parse_size(text: str) -> Size:
    """Rows and columns: "3x4" is 3 rows of 4 columns, and "4" is 4x4."""
    match = _SIZE.fullmatch(text.strip().lower())
    if not match:
        raise InputError(f"{_quoted(text)} is not a size. Write rows x columns, as in 3x4, or 4 for 4x4.")
    rows, columns = int(match[1]), int(match[2] or match[1])
    check_size(rows, columns)
    return rows, columns


def parse_board(text: str, size: Size | None = None) -> Board:
    """The board in `text`, such as "1 2 3 / 4 5 _". A flat list is square unless `size` is given."""
    return board_from(split_rows(text), size)


def parse_goal(text: str, rows: int, columns: int) -> Board:
    """A usual goal's name, or tiles, for boards of the given shape."""
    if not any(letter.isdigit() for letter in text):
        name = "-".join(text.lower().replace("_", " ").split())
        if name not in USUAL_GOALS:
            raise unknown("goal", name, USUAL_GOALS)
        return usual_goal(name, rows, columns)
    try:
        return parse_board(text, (rows, columns))
    except InputError as error:
        raise InputError(f"The goal does not fit a {rows}x{columns} board. {error}") from None


def number(word: str) -> int | None:
    """The whole number that `word` spells, if any; the blank is 0."""
    if word in _COMMON:
        return _COMMON[word]
    match = _NUMBER.fullmatch(word)
    return int(match[1]) if match else None


def split_rows(text: str) -> list[list[str]]:
    """The words of each row that `text` marks."""
    return [words for row in ROW_END.split(text) if (words := WORD.findall(row))]


def board_from(rows: Rows, size: Size | None) -> Board:
    """The board that rows of words spell. One row is a flat list."""
    if _is_run_together([word for row in rows for word in row]):
        rows = ["".join(row) for row in rows]
    tiles = tuple(_tile(word) for row in rows for word in row)
    if not tiles:
        raise InputError("The board has no tiles.")
    if len(rows) in (1, len(tiles)):
        return Board(*(size or _square(len(tiles))), tiles)
    for place, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise InputError(f"Rows differ in length: row 1 has {len(rows[0])}, row {place} has {len(row)}.")
    if size and size != (len(rows), len(rows[0])):
        raise InputError(f"The rows make {len(rows)}x{len(rows[0])}, but the size is {size[0]}x{size[1]}.")
    return Board(len(rows), len(rows[0]), tiles)


def _is_run_together(words: list[str]) -> bool:
    return (
        all(len(word) > 1 and not word.strip("0123456789_") for word in words)
        and sum(map(len, words)) <= MOST_RUN_TOGETHER
        and not is_permutation([number(word) for word in words])  # 01 02 03 00
    )


def _tile(word: str) -> int:
    if len(word) > MOST_RUN_TOGETHER and not word.strip("0123456789_"):
        raise InputError(
            f"Digits may run together for at most {MOST_RUN_TOGETHER} cells. "
            f"Put spaces between the tiles of {_quoted(word)}."
        )
    tile = number(word)
    if tile is None:
        raise InputError(f"{_quoted(word)} is not a tile. Tiles are whole numbers, and the blank is 0 or _.")
    return tile


def _square(cells: int) -> Size:
    side = math.isqrt(cells)
    if side * side != cells:
        raise InputError(
            f"{cells} tiles do not make a square. "
            "If none is missing or extra, mark the rows with / or give the size."
        )
    return side, side


def _quoted(text: str) -> str:
    return repr(text if len(text) <= 40 else text[:37] + "...")
