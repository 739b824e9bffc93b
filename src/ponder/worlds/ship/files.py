"""Ships as text: `#` blocked, `.` open, `@` the bot, `B` the button and `F` fire, a row a line."""

import re
from pathlib import Path

import numpy as np

from ponder.core import files
from ponder.core.errors import InputError
from ponder.worlds.episodes import Map
from ponder.worlds.ship.chart import (
    BLOCKED,
    BOT,
    BUTTON,
    IGNITION,
    LONGEST_SIDE,
    NEVER,
    STRIDE,
    Chart,
    as_grid,
    blank,
    cell_at,
)

MARKS = "#.@BF"
SEPARATORS = re.compile(r"""[\s,;|"]+""")


def read(reference: str) -> list[Map]:
    path = Path(reference)
    return [Map(path.stem, parse(files.decode(files.read_bytes(path), reference), reference))]


def parse(text: str, source: str) -> Chart:
    """The ship, whose fire has not spread yet. A title above it, and remarks below, are passed over."""
    lines = [(number, SEPARATORS.sub("", line).upper()) for number, line in enumerate(text.splitlines(), 1)]
    # A line with a mistyped cell is still a row, so that it is reported and not taken for a title.
    is_row = [2 * sum(map(line.count, MARKS)) > len(line) for _, line in lines]
    if not any(is_row):
        raise InputError(f"{source}: there is no ship here. Draw one with {', '.join(MARKS)}, a row a line.")
    rows = [each for each in lines[is_row.index(True) : len(lines) - is_row[::-1].index(True)] if each[1]]
    width = len(rows[0][1])
    if max(len(rows), width) > LONGEST_SIDE:
        raise InputError(
            f"{source}: a ship has at most {LONGEST_SIDE:,} cells a side, not {len(rows):,}x{width:,}."
        )
    for number, row in rows:
        if stray := re.search(f"[^{re.escape(MARKS)}]", row):
            raise InputError(
                f"{source}, line {number}, cell {stray.end()}: {stray[0]!r} is not one of {', '.join(MARKS)}."
            )
        if len(row) != width:
            raise InputError(
                f"{source}, line {number}: this row has {len(row)} cells, but line {rows[0][0]} has {width}. "
                "An open cell is a dot, not a space."
            )
    return _chart(np.array([row for _, row in rows]).view("U1").reshape(len(rows), width), source)


def _chart(marks: np.ndarray, source: str) -> Chart:
    chart = blank(*marks.shape)
    times = np.select([marks == "#", marks == "F"], [BLOCKED, 0], NEVER)
    chart[:, IGNITION] = np.pad(times, 1, constant_values=BLOCKED).ravel()
    for place, mark, name in (BOT, "@", "bot"), (BUTTON, "B", "button"):
        found = np.argwhere(marks == mark).tolist()
        if len(found) != 1:
            raise InputError(f"{source}: a ship needs one {name} ({mark}), but this has {len(found)}.")
        chart[place] = cell_at(int(chart[STRIDE]), *found[0])
    if not (marks == "F").any():
        raise InputError(f"{source}: a ship needs a fire (F), but this has none.")
    return chart


def write(chart: Chart) -> str:
    """The ship as it is at the start."""
    times = chart[:, IGNITION]
    marks = np.select([times == BLOCKED, times == 0], ["#", "F"], ".")
    marks[chart[BOT]], marks[chart[BUTTON]] = "@", "B"
    return "".join("".join(row) + "\n" for row in as_grid(marks, int(chart[STRIDE])).tolist())
