"""Small helpers for text that people read."""

import math
from collections.abc import Mapping, Sequence


def printable(text: str) -> str:
    """Text from a file, without the control characters that could take over a terminal."""
    return "".join(each if each.isprintable() or each in "\n\t" else " " for each in text)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "es" if noun.endswith(("sh", "x")) else "s")


def tallies(counts: Mapping[str, int]) -> str:
    """As in "gold 699, left 2,301"."""
    return ", ".join(f"{name} {number:,}" for name, number in counts.items())


def rounded(number: float | None) -> str:
    if number is None or math.isnan(number):
        return "-"
    return f"{number:,.0f}" if abs(number) >= 100 else f"{number:.3g}"


def percent(probability: float) -> str:
    """Never 0% or 100% by rounding alone."""
    if 0 < probability < 0.01:
        return "<1%"
    return ">99%" if 0.99 < probability < 1 - 1e-12 else f"{probability:.0%}"


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """The first and last columns to the left, and the others to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:-1], widths[1:]), row[-1]]).rstrip()
        for row in rows
    )
