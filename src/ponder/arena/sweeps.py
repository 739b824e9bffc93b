"""Reads `q=0:1:0.05` and `q=0.1,0.4`, in settings and in agents' options, as the values to try."""

import itertools
import math
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

import numpy as np

from ponder.core.errors import InputError
from ponder.core.settings import Setting, parse_options

MOST_POINTS, MOST_AGENTS = 10_000, 200
NUMBER = r"\s*([-+]?(?:\d{1,30}\.?\d{0,30}|\.\d{1,30})(?:[eE][-+]?\d{1,2})?)\s*"
RANGE = re.compile(f"{NUMBER}:{NUMBER}(?::{NUMBER})?")
THOUSANDS = re.compile(r"(?<![\d.])[1-9]\d{0,2},0\d\d(?![\d.])")  # 10,000 would be 10 and 0
TOKEN = re.compile(r""""[^"]*"|'[^']*'|.""", re.DOTALL)
OPTIONS = re.compile(r"(.*?):(\s*[\w-]+\s*=.*)", re.DOTALL)


def values_of(name: str, given: Any, is_row: bool = False) -> list[Any]:
    """The values that are meant. Where a setting `is_row`, such as a tuple, `1,2,3` is one value."""
    values = list(itertools.islice(_values(name, given, is_row), MOST_POINTS + 1))
    if not 1 <= len(values) <= MOST_POINTS:
        raise InputError(f"A sweep of {name} needs from 1 to {MOST_POINTS:,} values.")
    return values


def _values(name: str, given: Any, is_row: bool) -> Iterable[Any]:
    if isinstance(given, list | range | np.ndarray) and not is_row:
        return given.tolist() if isinstance(given, np.ndarray) else given
    if not isinstance(given, str):
        return [given]
    parts = _split(given)
    is_several = len(parts) > 1 or RANGE.fullmatch(given)
    if not is_several or (is_row and not all(part.startswith(("(", "[")) for part in parts)):
        return [given]
    if THOUSANDS.search(given):
        raise InputError(f"{name}={given}: commas part the values to try. Write a number without them.")
    return (each for part in parts if part for each in _expand(name, part))


def _split(text: str) -> list[str]:
    """At the commas outside brackets and quotes."""
    parts, depth = [""], 0
    for token in TOKEN.findall(text):
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if token == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += token
    return [part.strip() for part in parts]


def _expand(name: str, text: str) -> list[str]:
    """Decimal arithmetic, so that 0:1:0.05 gives 0.15 and ends on 1."""
    if not (match := RANGE.fullmatch(text)):
        return [text]
    first, last, step = (Decimal(each or 1) for each in match.groups())
    if not step or (last - first) / step < 0:
        raise InputError(f"{name}={text} never reaches its end. Write first:last:step, as in 0:1:0.05.")
    if (count := int((last - first) / step) + 1) > MOST_POINTS:
        raise InputError(f"{name}={text} has {count:,} values, and the limit is {MOST_POINTS:,}.")
    return [f"{(first + at * step).normalize():f}" for at in range(count)]


def _combinations(values: Mapping[str, list[Any]], most: int) -> list[dict[str, Any]]:
    if (count := math.prod(map(len, values.values()))) > most:
        raise InputError(
            f"Sweeping {' and '.join(values)} gives {count:,} combinations, and the limit is {most:,}."
        )
    return [dict(zip(values, each, strict=True)) for each in itertools.product(*values.values())]


def points_of(settings: Iterable[Setting], given: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Every combination of the settings' values. The last setting changes fastest."""
    rows = {each.name for each in settings if each.is_row}
    values = {name: values_of(name, each, name.replace("-", "_") in rows) for name, each in given.items()}
    return _combinations(values, MOST_POINTS)


def variants_of(agent: Any) -> list[Any]:
    """An agent once for each combination of its options' values."""
    if not (isinstance(agent, str) and (match := OPTIONS.fullmatch(agent))):
        return [agent]
    values = {name: values_of(name, text) for name, text in parse_options(match[2]).items()}
    return [
        f"{match[1]}:{','.join(map('='.join, each.items()))}" for each in _combinations(values, MOST_AGENTS)
    ]
