"""How results become points."""

import bisect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ponder.core.faults import FAULTS
from ponder.grading.marks import Marks

Record = Mapping[str, Any]


class Item(NamedTuple):
    name: str
    points: float
    most: float
    detail: str


@dataclass(frozen=True)
class Scale:
    thresholds: Sequence[tuple[float, float]]
    """Rising values, each with the points for reaching it. Below the first there are none."""
    is_line: bool = False

    @property
    def most(self) -> float:
        return max(points for _, points in self.thresholds)

    def points(self, value: float) -> float:
        if not value >= self.thresholds[0][0]:  # also NaN, the mean of no trials
            return 0.0
        reached = bisect.bisect_right(self.thresholds, value, key=lambda each: each[0])
        low, points = self.thresholds[reached - 1]
        if self.is_line and reached < len(self.thresholds):
            high, next_points = self.thresholds[reached]
            points += (next_points - points) * (value - low) / (high - low)
        return round(points, 2)

    def describe(self, style: str) -> str:
        steps = ", ".join(f"{points:g} at {style.format(value)}" for value, points in self.thresholds)
        return f"Points: {steps}{', and in proportion between' * self.is_line}."


@dataclass(frozen=True)
class ByMean:
    name: str
    scale: Scale

    def item(self, record: Record, marks: Marks) -> Item:
        detail = f"The mean score is {record['mean']:z,.6g}. {self.scale.describe('{:,.10g}')}"
        return Item(self.name, self.scale.points(record["mean"]), self.scale.most, detail)


@dataclass(frozen=True)
class ByOutcome:
    name: str
    outcomes: Sequence[str]
    scale: Scale

    def item(self, record: Record, marks: Marks) -> Item:
        times, trials = sum(record["outcomes"].get(each, 0) for each in self.outcomes), record["trials"]
        rate = times / trials if trials else float("nan")
        detail = f"{times:,} of {trials:,} trials ended as {' or '.join(self.outcomes)}"
        detail += f" ({rate:.1%})" * bool(trials) + f". {self.scale.describe('{:.1%}')}"
        return Item(self.name, self.scale.points(rate), self.scale.most, detail)


@dataclass(frozen=True)
class ByMethod:
    method: str
    """If it is empty, all the tested methods share the points equally."""
    points: float
    is_partial: bool = False

    @property
    def name(self) -> str:
        return self.method or "Methods"

    def item(self, record: Record, marks: Marks) -> Item:
        tested = [each for each in marks.methods if self.method in ("", each.name) and each.cases]
        if not tested:
            return Item(self.name, 0.0, self.points, "It could not be tested.")
        shares = [
            each.passed / each.cases if self.is_partial else each.passed == each.cases for each in tested
        ]
        if self.method:
            detail = f"{tested[0].passed:,} of {tested[0].cases:,} cases passed."
        else:
            detail = f"{sum(each == 1 for each in shares)} of {len(shares)} methods passed every case."
        return Item(self.name, round(self.points * sum(shares) / len(shares), 2), self.points, detail)


@dataclass(frozen=True)
class Rubric:
    fault_score: float | None = None
    replays: bool = False
    limits: dict[str, Any] = field(default_factory=dict)
    """Those fields of an `Allowance` that were given."""
    parts: Sequence[ByMean | ByOutcome | ByMethod] = ()

    def items(self, record: Record, marks: Marks) -> list[Item]:
        return [part.item(record, marks) for part in self.parts]

    def notes(self, all_marks: Sequence[Marks]) -> list[str]:
        """Names in the rubric that no submission's results have, and so may be misspelt."""
        outcomes = {outcome for marks in all_marks for outcome in marks.outcomes}
        methods = {method.name for marks in all_marks for method in marks.methods}
        notes = []
        for part in self.parts:
            if isinstance(part, ByOutcome):
                notes += [
                    f"The rubric counts {each!r}, but trials ended only as: {', '.join(sorted(outcomes))}."
                    for each in part.outcomes
                    if each not in outcomes and each not in FAULTS
                ]
            elif isinstance(part, ByMethod) and not (part.method in methods if part.method else methods):
                tested = ", ".join(sorted(methods)) or "none"
                notes.append(
                    f"The rubric has points for {part.name!r}, but the methods tested are: {tested}."
                )
        return notes


def read_rubric(path: Path | None) -> Rubric:
    """With no path: a rubric that gives no points."""
    from ponder.grading import rubric_files

    return Rubric() if path is None else rubric_files.read(Path(path))
