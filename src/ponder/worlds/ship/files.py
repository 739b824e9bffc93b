"""Ships as text: `#` blocked, `.` open, `@` the bot, `B` the button and `F` fire, a row a line."""

from pathlib import Path

import numpy as np

from ponder.core import files
from ponder.core.errors import InputError
from ponder.core.grids import parse_grid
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


def read(reference: str) -> list[Map]:
    path = Path(reference)
    return [Map(path.stem, parse(files.read_rows(path), reference))]


def parse(text: str, source: str) -> Chart:
    """The ship, whose fire has not spread yet."""
    marks = parse_grid(text, source, MARKS, "ship", LONGEST_SIDE)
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
