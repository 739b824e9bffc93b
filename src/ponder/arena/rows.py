"""An experiment's trials as the rows of `trials.csv`: by point, then by trial, then by agent."""

import csv
import io
import itertools
import math
import re
import zlib
from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from ponder.arena.batch import Column, batch_of
from ponder.arena.design import Design
from ponder.arena.experiment import Result
from ponder.core.errors import InputError

FIRST_COLUMNS = ("agent", "trial", "score", "outcome", "steps")
TRIALS_AT_ONCE = 2048
# A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first.
FORMULA = re.compile(r"'*\s*[=+\-@\t\r]")


class Reach(NamedTuple):
    """The first lines of a file."""

    offset: int = 0
    lines: int = 0
    checksum: int = 0
    """It passes over the line ends that Git or an editor may change."""

    def after(self, data: bytes) -> "Reach":
        checksum = zlib.crc32(data.replace(b"\r", b""), self.checksum)
        return Reach(self.offset + len(data), self.lines + data.count(b"\n"), checksum)


class Rows:
    def __init__(self, design: Design) -> None:
        self.design = design
        measures = dict.fromkeys(name for agent in design.agents for name in agent["measures"])
        self.extras = [name for name in measures if name not in FIRST_COLUMNS]
        others = [*self.extras, *["map"] * bool(design.map_names)]
        taken = (*FIRST_COLUMNS, *others)
        self.settings = [
            f"setting_{name}" if name in taken else name for name in design.points[0]["settings"]
        ]
        self.columns = [*FIRST_COLUMNS, *self.settings, *others]

    def setting_values(self, point: int) -> list[Any]:
        """Numbers as they are, and the rest as text."""
        settings, typed = (self.design.points[point][key] for key in ("settings", "typed"))
        return [
            each if isinstance(each, int | float | None) else typed.get(name, str(each))
            for name, each in settings.items()
        ]

    def header(self) -> bytes:
        return f"{_cells(self.columns)}\n".encode()

    def write(self, result: Result) -> bytes:
        """By joining strings, which is several times as quick as the csv module."""
        trials, names = result.trials, self.design.map_names
        settings = [itertools.repeat(_cells(self.setting_values(result.point)))] * bool(self.settings)
        numbers = [*map(str, trials)]
        maps = [[_cells([names[each % len(names)]]) for each in trials]] if names else []
        by_agent = []
        for label, batch in zip(self.design.labels, result.batches, strict=True):
            score, steps, *extras = (
                _numbers(batch.measures.get(name)) for name in ("score", "steps", *self.extras)
            )
            outcomes = np.array([_cells([each]) for each in batch.outcomes], object)[batch.endings]
            first = itertools.repeat(_cells([label])), numbers, score, outcomes, steps
            by_agent.append(map(",".join, zip(*first, *settings, *extras, *maps, strict=False)))
        lines = itertools.chain.from_iterable(zip(*by_agent, strict=True))
        return "\n".join([*lines, ""]).encode(errors="replace")

    def read(self, file: BinaryIO, source: str, vouched: Reach) -> Iterator[tuple[Result, Reach]]:
        """Runs of whole trials, each with where it ends. A torn last trial is left out."""
        lines = _Lines(file, vouched)
        reader, design = csv.reader(lines), self.design
        try:
            if next(reader, self.columns) != self.columns:
                raise ValueError("the columns are not this experiment's")
            for point in range(len(design.points)):
                for first in range(0, design.trials, TRIALS_AT_ONCE):
                    wanted = range(first, min(first + TRIALS_AT_ONCE, design.trials))
                    result, end = self._read_run(reader, lines, point, wanted)
                    if result:
                        yield result, end
                    if not result or result.trials != wanted:
                        return
            if next(reader, None):
                raise ValueError("the experiment has no more trials")
        except (ValueError, csv.Error) as error:
            raise InputError(
                f"{source}, line {reader.line_num}: {error}. Was it edited? Choose another folder."
            ) from None

    def _read_run(
        self, reader: Any, lines: "_Lines", point: int, wanted: range
    ) -> tuple[Result | None, Reach]:
        agents, expected = self.design.agents, [shielded(each) for each in self.setting_values(point)]
        places = [[self.columns.index(name) for name in agent["measures"]] for agent in agents]
        labels, found, end = [shielded(each) for each in self.design.labels], list[list[Any]](), 0
        for trial in wanted:
            rows = list(itertools.islice(reader, len(agents)))
            if len(rows) < len(agents) or lines.is_exhausted:
                break
            for row, label in zip(rows, labels, strict=True):
                is_whole = len(row) == len(self.columns)
                if not is_whole or row[:2] != [label, str(trial)] or row[5 : 5 + len(expected)] != expected:
                    raise ValueError(f"the row of {label} in trial {trial} should be here")
            found.append(
                [
                    (_bared(row[3]), *(float(row[at] or "nan") for at in own))
                    for row, own in zip(rows, places, strict=True)
                ]
            )
            end = len(lines.unsummed)
        by_agent = zip(agents, zip(*found, strict=True), strict=False)
        batches = [batch_of(rows, agent["measures"], 0.0) for agent, rows in by_agent]
        return Result(point, wanted[: len(found)], batches, 0.0) if found else None, lines.sum_up(end)


class _Lines:
    """A file's whole lines, and how far they reach. Those that were vouched for must be unchanged."""

    def __init__(self, file: BinaryIO, vouched: Reach) -> None:
        self._file, self._vouched, self._reach, self.is_exhausted = file, vouched, Reach(), False
        self.unsummed: list[bytes] = []

    def __iter__(self) -> Iterator[str]:
        for line in self._file:
            if line.endswith(b"\n"):
                self.unsummed.append(line)
                yield line.decode()
        self.is_exhausted = True

    def sum_up(self, count: int) -> Reach:
        """Take in this many more of the lines that were read."""
        lines, self.unsummed = self.unsummed[:count], []
        left = self._vouched.lines - self._reach.lines
        if 0 < left <= count and self._reach.after(b"".join(lines[:left])).checksum != self._vouched.checksum:
            raise ValueError("the rows up to here are not as they were written")
        self._reach = self._reach.after(b"".join(lines))
        return self._reach


def shielded(value: Any) -> str:
    """A cell that no spreadsheet takes for a formula."""
    if not isinstance(value, str):
        return "" if value is None else str(value)
    return f"'{value}" if FORMULA.match(value) else value


def _bared(cell: str) -> str:
    return cell[1:] if FORMULA.match(cell) else cell


def _cells(values: Sequence[Any]) -> str:
    text = io.StringIO()
    # With one cell more, so that a lone blank stays blank.
    csv.writer(text).writerow([*map(shielded, values), ""])
    return text.getvalue().removesuffix(",\r\n")


def _numbers(column: Column | None) -> Iterator[str]:
    if column is None:
        return itertools.repeat("")
    if (np.abs(column) < 2**53).all() and (column == np.rint(column)).all():
        return map(str, column.astype(np.int64).tolist())
    return ("" if math.isnan(each) else repr(each + 0.0).removesuffix(".0") for each in column.tolist())
