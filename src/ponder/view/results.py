"""A comparison's records, arranged by point of the sweep and by agent for a report."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

from ponder.view.standings import Record

Point = Sequence[Record]  # each agent's record at one choice of settings
NUMBERS = {"mean", "sd", "difference", "ci"}
UPPER_BOUND = "upper bound"


class Results:
    def __init__(self, records: Sequence[Record], swept: Sequence[str]) -> None:
        self.records = [record for record in records if not record.get("overall")]
        width = len({record["agent"] for record in self.records})
        self.points: list[Point] = [
            self.records[at : at + width] for at in range(0, len(self.records), width)
        ]
        self.agents = self.points[0]
        self.swept = list(swept) if len(self.points) > 1 else []
        pooled = [record for record in records if record.get("overall")] if self.swept else self.agents
        self.overall: Point = [_with_nans(record) for record in pooled]
        self.are_rates = all(record["is_rate"] for record in self.records)
        self.baseline = next((at for at, each in enumerate(self.agents) if not is_bound(each)), 0)

    def of(self, agent: int) -> list[Record]:
        return [point[agent] for point in self.points]

    def has(self, measure: str) -> bool:
        return any(measure in record["measures"] for record in self.agents)

    def outcomes(self, agent: int) -> Counter[str]:
        return sum((Counter(record["outcomes"]) for record in self.of(agent)), Counter[str]())

    def gap(self, record: Record) -> Record | None:
        """An agent's score less the baseline's, unless it is the baseline."""
        gap: Record | None = record["versus"].get(self.agents[self.baseline]["agent"])
        return gap


def is_bound(record: Record) -> bool:
    return record.get("role") == UPPER_BOUND


def numbers(summary: Record | None) -> tuple[float, float, float]:
    """A mean or a difference, and the ends of its interval. NaN stands for what is not known."""
    summary = summary or {}
    found = (summary.get("mean", summary.get("difference")), *(summary.get("ci") or (None, None)))
    middle, low, high = (each if each is not None and math.isfinite(each) else math.nan for each in found)
    return middle, low, high


def setting_text(value: object) -> str:
    if isinstance(value, tuple | list):
        return "x".join(map(setting_text, value))
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def settings_text(record: Record, names: Sequence[str]) -> str:
    return ", ".join(f"{name} = {setting_text(record['settings'].get(name))}" for name in names)


def _with_nans(value: Any, is_number: bool = False) -> Any:
    """JSON turns NaN and infinity into None, which arithmetic refuses."""
    if isinstance(value, dict):
        return {key: _with_nans(each, key in NUMBERS) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_with_nans(each, is_number) for each in value]
    return math.nan if value is None and is_number else value
