"""Reads a map that is drawn with one character a cell and one row a line."""

import re
import unicodedata

import numpy as np

from ponder.core.errors import InputError

SEPARATORS = re.compile(r"""[\s,;|"'\[\]]+""")
HEADING = re.compile(r"#+ +[^\W\d_]{3}")  # as in Markdown


def parse_grid(text: str, source: str, marks: str, noun: str, longest_side: int) -> np.ndarray:
    """The marks, in capitals. A title above them, and remarks below, are passed over."""
    typed = unicodedata.normalize("NFKC", text).upper().splitlines()  # editors join three dots into one
    lines = [
        (number, cells)
        for number, line in enumerate(typed, 1)
        if (cells := SEPARATORS.sub("", line)) and not (HEADING.match(line) and cells.strip(marks))
    ]
    is_row = _are_rows([cells for _, cells in lines], marks)
    if not any(is_row):
        raise InputError(
            f"{source}: there is no {noun} here. Draw one with {', '.join(marks)}, a row a line."
        )
    rows = lines[is_row.index(True) : len(lines) - is_row[::-1].index(True)]
    width = len(rows[0][1])
    if max(len(rows), width) > longest_side:
        raise InputError(
            f"{source}: a {noun} has at most {longest_side:,} cells a side, not {len(rows):,}x{width:,}."
        )
    for number, row in rows:
        if stray := re.search(f"[^{re.escape(marks)}]", row):
            raise InputError(
                f"{source}, line {number}, cell {stray.end()}: {stray[0]!r} is not one of {', '.join(marks)}."
            )
        if len(row) != width:
            raise InputError(
                f"{source}, line {number}: this row has {len(row)} cells, but line {rows[0][0]} has {width}. "
                "An open cell is a dot, not a space."
            )
    return np.array([row for _, row in rows]).view("U1").reshape(len(rows), width)


def _are_rows(lines: list[str], marks: str) -> list[bool]:
    """A row with mistyped cells is still a row, so that it is reported and not taken for a title."""
    is_drawn = [2 * sum(map(line.count, marks)) > len(line) for line in lines]
    width = len(lines[is_drawn.index(True)]) if any(is_drawn) else 0
    return [
        drawn or (len(line) == width and len(set(line)) > 1 and len(set(line) - set(marks)) == 1)
        for line, drawn in zip(lines, is_drawn, strict=True)
    ]
