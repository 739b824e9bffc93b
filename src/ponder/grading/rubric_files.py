"""Reads a rubric from TOML."""

import tomllib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import Any

from ponder.core.errors import InputError, unknown
from ponder.core.files import read_text
from ponder.grading.assignment import Allowance
from ponder.grading.rubric import ByMean, ByMethod, ByOutcome, Rubric, Scale

FORMAT, LARGEST = 1, 1e15
MOST_CHARACTERS = 20_000  # tomllib's memory grows with the square of a dotted key's length
TOP_KEYS = ("format", "fault_score", "replays", "limits", "mean", "outcome", "method")
Table = dict[str, Any]


def read(path: Path) -> Rubric:
    text = read_text(path)
    with _within(str(path)):
        if len(text) > MOST_CHARACTERS:
            raise InputError(f"longer than the limit of {MOST_CHARACTERS:,} characters for a rubric.")
        try:
            return _rubric(tomllib.loads(text))
        except InputError:
            raise
        except (ValueError, RecursionError) as error:
            raise InputError(f"not valid TOML. {error}.") from None


@contextmanager
def _within(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _rubric(top: Table) -> Rubric:
    if not top:
        raise InputError("It is empty. To grade with no points, give no rubric.")
    _check_keys(top, TOP_KEYS)
    if top.get("format", FORMAT) != FORMAT:
        raise InputError(f"format is {top['format']!r}, and this Ponder reads format {FORMAT}.")
    readers: dict[str, Callable[[Table], ByMean | ByOutcome | ByMethod]]
    readers, parts = {"mean": _mean, "outcome": _outcome, "method": _method}, []
    for kind in (key for key in top if key in readers):
        for number, table in enumerate(top[kind] if isinstance(top[kind], list) else [top[kind]], 1):
            with _within(f"[[{kind}]] number {number}"):
                parts.append(readers[kind](table))
    for name, times in Counter(part.name for part in parts).items():
        if times > 1:
            raise InputError(f"{times} parts are called {name!r}. Give each a name of its own.")
    with _within("[limits]"):
        limits = _limits(top.get("limits", {}))
    fault_score = _number(top["fault_score"], "fault_score") if "fault_score" in top else None
    return Rubric(fault_score, _flag(top, "replays"), limits, tuple(parts))


def _limits(table: Table) -> Table:
    _check_keys(table, Allowance._fields)
    for key, value in table.items():
        if _number(value, key) <= 0:
            raise InputError(f"{key} must be more than 0, not {value}.")
        if key == "megabytes" and value % 1:
            raise InputError(f"megabytes must be a whole number, not {value}.")
    return {key: int(value) if key == "megabytes" else float(value) for key, value in table.items()}


def _mean(table: Table) -> ByMean:
    _check_keys(table, ["name", "thresholds", "between"], needed=["thresholds"])
    return ByMean(_text(table.get("name", "Mean score"), "name"), _scale(table))


def _outcome(table: Table) -> ByOutcome:
    _check_keys(table, ["name", "outcomes", "thresholds", "between"], needed=["outcomes", "thresholds"])
    given, scale = table["outcomes"], _scale(table)
    outcomes = [
        _text(each, "An outcome") for each in (given if given and isinstance(given, list) else [given])
    ]
    for rate, _ in scale.thresholds:
        if not 0 <= rate <= 1:
            raise InputError(f"A rate is from 0 to 1, not {rate:g}. Write 25% as 0.25.")
    name = _text(table.get("name", f"Rate of {' or '.join(outcomes)}"), "name")
    return ByOutcome(name, tuple(dict.fromkeys(outcomes)), scale)


def _method(table: Table) -> ByMethod:
    _check_keys(table, ["name", "points", "partial"], needed=["points"])
    name = _text(table["name"], "name") if "name" in table else ""
    return ByMethod(name, _points(table["points"]), _flag(table, "partial"))


def _scale(table: Table) -> Scale:
    pairs, between = table["thresholds"], _text(table.get("between", "steps"), "between").lower()
    if between not in ("steps", "line"):
        raise unknown("`between`", between, ["steps", "line"])
    if not (pairs and isinstance(pairs, list) and all(isinstance(x, list) and len(x) == 2 for x in pairs)):
        raise InputError("thresholds must be pairs of a value and its points, as in [[0, 5], [0.5, 10]].")
    thresholds = sorted((_number(value, "A threshold"), _points(points)) for value, points in pairs)
    for (low, _), (high, _) in pairwise(thresholds):
        if low == high:
            raise InputError(f"The threshold {low:g} is there twice.")
    if between == "line" and len(thresholds) < 2:
        raise InputError("A line needs two thresholds or more.")
    return Scale(tuple(thresholds), between == "line")


def _check_keys(table: Any, known: Sequence[str], needed: Sequence[str] = ()) -> None:
    if not isinstance(table, dict):
        raise InputError(f"This must be a table with the keys {', '.join(known)}, not {table!r}.")
    for key in (key for key in table if key not in known):
        if key in ("format", "fault_score", "replays"):
            raise InputError(f"{key} belongs at the top of the file, before any [table].")
        if key in Allowance._fields:
            raise InputError(f"{key} belongs under [limits].")
        raise unknown("key", key, known)
    if missing := [key for key in needed if key not in table]:
        raise InputError(f"It needs {' and '.join(missing)}.")


def _number(value: Any, what: str) -> float:
    if type(value) not in (int, float) or not abs(value) <= LARGEST:
        raise InputError(f"{what} must be a number within ±{LARGEST:g}, with no quotes, not {value!r}.")
    return float(value)


def _points(value: Any) -> float:
    if (points := _number(value, "points")) < 0:
        raise InputError(f"points must be 0 or more, not {value}.")
    return points


def _text(value: Any, what: str) -> str:
    if not (isinstance(value, str) and value.strip()):
        raise InputError(f"{what} must be some text in quotes, not {value!r}.")
    return value.strip()


def _flag(table: Table, key: str) -> bool:
    if not isinstance(value := table.get(key, False), bool):
        raise InputError(f"{key} must be true or false, with no quotes, not {value!r}.")
    return value
