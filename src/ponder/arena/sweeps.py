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
TOKEN = re.compile(r""""[^"]*"|'[^']*'|.""", re.DOTALL)
OPTIONS = re.compile(r"(.*?):(\s*[\w-]+\s*=.*)", re.DOTALL)


def values_of(name: str, given: Any, is_row: bool = False) -> list[Any]:
    """The values that are meant. Where a setting `is_row`, such as a tuple, `1,2,3` is one value."""
    values = [given]
    if isinstance(given, list | range | np.ndarray) and not is_row:
        values = given.tolist() if isinstance(given, np.ndarray) else list(given)
    elif isinstance(given, str):
        parts = _split(given)
        is_several = len(parts) > 1 or RANGE.fullmatch(given)
        if is_several and (not is_row or all(part.startswith(("(", "[")) for part in parts)):
            values = [each for part in parts if part for each in _expand(name, part)]
    if not 1 <= len(values) <= MOST_POINTS:
        raise InputError(f"A sweep of {name} needs from 1 to {MOST_POINTS:,} values.")
    return values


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
