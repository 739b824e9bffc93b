"""What a comparison gives: its records, and its trials as a table."""

import importlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ponder.arena.design import Design
from ponder.arena.experiment import Result
from ponder.arena.rows import Rows
from ponder.arena.summary import Record
from ponder.core.drawn import Drawn
from ponder.core.errors import InputError


@dataclass(frozen=True)
class Comparison(Drawn):
    records: list[Record]
    """What `--json` prints: one for each agent at each point of the sweep."""
    overall: list[Record]
    """For a sweep: one for each agent, over all its points."""
    notes: list[str]
    """Files that were skipped, and the like."""
    design: Design = field(repr=False)
    results: Callable[[], Iterable[Result]] = field(repr=False, compare=False)

    @property
    def seed(self) -> int:
        return self.design.seed

    def __getitem__(self, agent: str) -> Record:
        """An agent's record; of a sweep, its overall one."""
        by_agent: dict[str, Record] = {record["agent"]: record for record in self.overall or self.records}
        return by_agent[agent]

    def to_pandas(self, summary: bool = False) -> Any:
        """A row for each trial of each agent, as in `trials.csv`; or, as a summary, one for each record."""
        return _library("pandas").DataFrame(self.columns(summary))

    def to_polars(self, summary: bool = False) -> Any:
        columns = {
            name: each.tolist() if each.dtype == object else each
            for name, each in self.columns(summary).items()
        }
        return _library("polars").DataFrame(columns, nan_to_null=True, strict=False)

    def columns(self, summary: bool = False) -> dict[str, np.ndarray[Any, Any]]:
        rows = Rows(self.design)
        parts = list(self._summary_parts(rows) if summary else (_part(rows, each) for each in self.results()))
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]} if parts else {}

    def _summary_parts(self, rows: Rows) -> Iterable[dict[str, Any]]:
        outcomes = sorted({name for record in self.records for name in record["outcomes"]})
        for at, record in enumerate(self.records):
            row = {"agent": record["agent"]}
            row |= dict(zip(rows.settings, rows.setting_values(at // len(self.design.agents)), strict=True))
            row |= {key: record[key] for key in ("trials", "mean", "sd", "seconds")}
            row |= dict(zip(("ci_low", "ci_high"), record["ci"], strict=True))
            row |= {f"outcome_{name}": record["outcomes"].get(name, 0) for name in outcomes}
            yield {name: _column([each]) for name, each in row.items()}


def _part(rows: Rows, result: Result) -> dict[str, Any]:
    design, trials, batches = rows.design, np.arange(result.trials.start, result.trials.stop), result.batches
    none, count = np.full(len(trials), np.nan), len(trials) * len(batches)
    columns = {
        name: np.column_stack([each.measures.get(name, none) for each in batches]).ravel()
        for name in ("score", "steps", *rows.extras)
    }
    columns["agent"] = np.tile(_column(design.labels), len(trials))
    columns["trial"] = trials.repeat(len(batches))
    columns["outcome"] = np.column_stack([_column(each.outcomes)[each.endings] for each in batches]).ravel()
    for name, value in zip(rows.settings, rows.setting_values(result.point), strict=True):
        columns[name] = _column([value]).repeat(count)
    if design.map_names:
        columns["map"] = _column(
            [design.map_names[each % len(design.map_names)] for each in columns["trial"]]
        )
    columns["steps"] = columns["steps"].astype(np.int64)
    return {name: columns[name] for name in rows.columns}


def _column(values: Any) -> np.ndarray[Any, Any]:
    return np.array(values, object if isinstance(values[0], str | None) else None)


def _library(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError:
        raise InputError(f"This needs {name}: pip install {name}") from None
