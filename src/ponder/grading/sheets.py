"""A class's results as CSV, in which no name is ever a formula."""

import csv
import io
import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ponder.arena.batch import Column
from ponder.arena.rows import shielded
from ponder.core.faults import FAULTS
from ponder.grading.marks import Marks


def gradebook(records: Sequence[Mapping[str, Any]], pages: Mapping[str, str]) -> bytes:
    """It starts with a byte-order mark, without which Excel misreads accents."""
    parts = [item["name"] for item in records[0]["items"]] if records else []
    heading = ["submission", *["points", "out_of"] * bool(parts), *(f"points: {each}" for each in parts)]
    heading += ["rank", "group", "mean", "sd", "ci_low", "ci_high", "trials", "faults", "problem", "page"]
    rows: Iterable[list[Any]] = (
        [
            record["submission"],
            *[record["points"], record["most_points"]] * bool(parts),
            *(item["points"] for item in record["items"]),
            *(record[key] for key in ("rank", "group", "mean", "sd")),
            *record["ci"],
            record["trials"],
            sum(record["outcomes"].get(each, 0) for each in FAULTS),
            record["problem"],
            pages[record["submission"]],
        ]
        for record in records
    )
    # All text is in quotes, for the spreadsheets that split at semicolons.
    cells = ([*map(_cell, row)] for row in itertools.chain([heading], rows))
    return _written(cells, csv.QUOTE_NONNUMERIC).encode("utf-8-sig", "backslashreplace")


def trials(all_marks: Sequence[Marks], scores: Sequence[Column]) -> bytes:
    def rows_of(marks: Marks, own: Column) -> Iterable[Sequence[Any]]:
        numbers = own.tolist()
        cells = {each: _cell(each) for each in {*numbers, *marks.outcomes}}
        name, columns = _cell(marks.name), (map(cells.get, numbers), map(cells.get, marks.outcomes))
        return zip(itertools.repeat(name), itertools.count(), *columns, marks.steps)

    rows = itertools.chain(
        [["submission", "trial", "score", "outcome", "steps"]], *map(rows_of, all_marks, scores)
    )
    return _written(rows, csv.QUOTE_MINIMAL).encode(errors="backslashreplace")


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return shielded(value)
    return "" if not math.isfinite(value) else value if value % 1 else int(value)


def _written(rows: Iterable[Sequence[Any]], quoting: Any) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=quoting).writerows(rows)
    return text.getvalue()
