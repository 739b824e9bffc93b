"""Named options, as people type them: `--set q=0.3`, or `astar:weight=2`."""

import ast
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ponder.core.errors import InputError, guess, unknown

Settings = Mapping[str, Any]


def literal(text: str) -> Any:
    """The number, tuple or other Python literal in `text`, or else the text itself."""
    try:
        return ast.literal_eval({"true": "True", "false": "False"}.get(text.strip().lower(), text.strip()))
    except (ValueError, SyntaxError, TypeError, OverflowError, MemoryError, RecursionError):
        return text


@dataclass(frozen=True)
class Setting:
    name: str
    help: str
    default: Any = None
    parse: Callable[[str], Any] = literal
    """Reads a value that was given as text. It raises ValueError with what it expected."""
    is_row: bool = False
    """Whether a value is itself several things, so that commas do not mean a sweep."""


def whole_number(least: int, most: int | None = None) -> Callable[[str], int]:
    def parse(text: str) -> int:
        value = literal(text.strip().lstrip("0") or text)
        if type(value) is not int or value < least or (most is not None and value > most):
            span = f"{least} or more" if most is None else f"from {least} to {most:,}"
            raise ValueError(f"It must be a whole number, {span}.")
        return value

    return parse


def number(least: float, most: float, *, is_above: bool = False) -> Callable[[str], float]:
    """With `is_above`, `least` itself is refused."""

    def parse(text: str) -> float:
        value = literal(text)
        if type(value) not in (int, float) or not least <= value <= most or (is_above and value == least):
            span = f"above {least:,.15g}, and at most" if is_above else f"from {least:,.15g} to"
            raise ValueError(f"It must be a number {span} {most:,.15g}.")
        return float(value)

    return parse


def probability(most: float = 1.0) -> Callable[[str], float]:
    return number(0, most)


def one_of(*choices: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text.strip().lower() not in choices:
            raise ValueError(f"It must be {' or '.join(choices)}.{guess(text.strip(), choices)}")
        return text.strip().lower()

    return parse


def switch(text: str) -> bool:
    return one_of("true", "false", "1", "0", "on", "off", "yes", "no")(text) in ("true", "1", "on", "yes")


def parse_pairs(pairs: Iterable[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise InputError(f"{pair!r} should be written as name=value.")
        if found.setdefault(name.strip(), value) != value:
            raise InputError(f"{name.strip()} is given twice. To compare values, list them: {name}=a,b.")
    return found


def parse_options(text: str) -> dict[str, str]:
    """The pairs in `width=10,order=1,2`. A comma ends one only if another name follows."""
    return parse_pairs(filter(None, re.split(r",(?=\s*[\w-]+\s*=|\s*$)", text)))


def resolve(settings: Iterable[Setting], given: Mapping[str, Any], owner: str) -> dict[str, Any]:
    """Every setting's value: the given one, read if it is text, or else the default."""
    declared = {setting.name: setting for setting in settings}
    values = {name: setting.default for name, setting in declared.items()}
    for typed, value in given.items():
        name = typed if typed in declared else typed.replace("-", "_")
        if name not in declared:
            raise unknown(f"{owner} setting", typed, declared)
        # Ponder's own settings are checked as text, however they come; a user's fields take any value.
        is_read = isinstance(value, str) or (
            declared[name].parse is not literal and isinstance(value, int | float)
        )
        try:
            values[name] = declared[name].parse(str(value)) if is_read else value
        except ValueError as error:
            raise InputError(f"{name}={value} will not do for {owner}. {error}") from None
    return values
