"""Reads a map that is drawn with one character a cell and one row a line."""

import re

import numpy as np

from ponder.core.errors import InputError

SEPARATORS = re.compile(r"""[\s,;|"]+""")


def parse_grid(text: str, source: str, marks: str, noun: str, longest_side: int) -> np.ndarray:
    """The marks, in capitals. A title above them, and remarks below, are passed over."""
    lines = [(number, SEPARATORS.sub("", line).upper()) for number, line in enumerate(text.splitlines(), 1)]
    # A line with a mistyped cell is still a row, so that it is reported and not taken for a title.
    is_row = [2 * sum(map(line.count, marks)) > len(line) for _, line in lines]
    if not any(is_row):
        raise InputError(
            f"{source}: there is no {noun} here. Draw one with {', '.join(marks)}, a row a line."
        )
    rows = [each for each in lines[is_row.index(True) : len(lines) - is_row[::-1].index(True)] if each[1]]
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
