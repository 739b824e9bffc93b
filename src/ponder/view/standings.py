"""A comparison's records as a table and plain sentences."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ponder.view.text import count

Record = Mapping[str, Any]
MOST_AGENTS_FOR_ALL_PAIRS = 4
SOLVERS_MEASURES = {
    "cost": "finds cheaper plans",
    "expanded": "expands fewer states",
    "seconds": "takes fewer seconds",
}


def describe(world: str, records: Sequence[Record]) -> str:
    first = records[0]
    heading = f"{world}: {count(first['trials'], 'trial')}, seed {first['seed']}"
    return "\n\n".join(filter(None, [heading, _table(records), "\n".join(verdicts(records))]))


def _table(records: Sequence[Record]) -> str:
    measures = [name for name in SOLVERS_MEASURES if any(name in each["measures"] for each in records)]
    are_rates = all(each["is_rate"] for each in records)
    rows = [
        ["agent", "success" if are_rates else "mean", "95% interval", *(measures or ["seconds"]), "outcomes"]
    ]
    for record in records:
        mean, interval = estimate(record["mean"], record["ci"], "%" if are_rates else None)
        others = [record["measures"].get(name, {}).get("mean", math.nan) for name in measures] or [
            record["seconds"]
        ]
        outcomes = ", ".join(f"{name} {number:,}" for name, number in record["outcomes"].items())
        rows.append([title(record), mean, interval, *map(_rounded, others), outcomes])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:-1], widths[1:]), row[-1]]) for row in rows
    )


def title(record: Record) -> str:
    return f"{record['agent']} ({record['role']})" if "role" in record else str(record["agent"])


def verdicts(records: Sequence[Record]) -> list[str]:
    """Every pair of a few agents. Of many, each against the next best; of solvers, each against the first."""
    ranked = sorted(records, key=lambda record: -record["mean"])
    if "expanded" in records[0]["measures"]:
        pairs = [(each, records[0]) for each in records[1:]]
    elif len(ranked) <= MOST_AGENTS_FOR_ALL_PAIRS:
        pairs = list(itertools.combinations(ranked, 2))
    else:
        pairs = list(itertools.pairwise(ranked))
    lines = [line for pair in pairs for line in (_verdict(*pair), *_efforts(*pair))]
    return lines + [
        f"The regret of {each['agent']} is {_gap(each['regret'])}." for each in ranked if "regret" in each
    ]


def _verdict(first: Record, second: Record) -> str:
    better, worse = (first, second) if first["mean"] >= second["mean"] else (second, first)
    gap = better["versus"][worse["agent"]]
    size = _gap(gap, " points" if better["is_rate"] and worse["is_rate"] else None)
    if gap["within_noise"]:
        return f"The gap between {better['agent']} and {worse['agent']} is within noise: {size}."
    return f"{better['agent']} beats {worse['agent']} by {size}."


def _efforts(first: Record, second: Record) -> Iterator[str]:
    for name, words in SOLVERS_MEASURES.items():
        gap = first["versus"][second["agent"]]["measures"].get(name)
        if gap and abs(gap["difference"]) > 0:
            less, more = (first, second) if gap["difference"] < 0 else (second, first)
            size = _gap(more["versus"][less["agent"]]["measures"][name])
            yield f"  {less['agent']} {words} by {size}{', which is within noise' * gap['within_noise']}."


def _gap(gap: Record, unit: str | None = None) -> str:
    size, interval = estimate(gap["difference"], gap["ci"], unit)
    return f"{size} (95% interval: {interval})"


def estimate(mean: float, interval: Sequence[float], percent: str | None) -> tuple[str, str]:
    """A mean and its interval, with as many decimals as the interval can bear. `percent` is a rate's unit."""
    mean, low, high = (each * (1 if percent is None else 100) for each in (mean, *interval))
    if not math.isfinite(high - low):
        return _rounded(mean) + (percent or ""), "none"
    decimals = (
        min(max(1 - math.floor(math.log10((high - low) / 2)), 0), 6) if high > low else 0 + 2 * (mean % 1 > 0)
    )
    return f"{mean:z,.{decimals}f}{percent or ''}", f"{low:z,.{decimals}f} to {high:z,.{decimals}f}"


def _rounded(number: float) -> str:
    return "-" if math.isnan(number) else f"{number:,.0f}" if abs(number) >= 100 else f"{number:.3g}"
