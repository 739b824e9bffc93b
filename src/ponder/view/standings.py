"""A comparison's records as a table and plain sentences."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ponder.view.text import aligned, count, rounded, tallies

Record = Mapping[str, Any]
MOST_AGENTS_FOR_ALL_PAIRS = 4
SOLVERS_MEASURES = {
    "cost": "finds cheaper plans",
    "expanded": "expands fewer states",
    "seconds": "takes fewer seconds",
}


class Losses(NamedTuple):
    total: int
    avoidable: int


def describe(
    world: str, records: Sequence[Record], overall: Sequence[Record] = (), swept: Sequence[str] = ()
) -> str:
    first, pooled = records[0], overall or records
    each_setting = f" at each of {len(records) // len(overall):,} settings" if overall else ""
    parts = [f"{world}: {count(first['trials'], 'trial')}{each_setting}, seed {first['seed']}"]
    parts += [_sweep(records, len(overall), swept), "Over the whole sweep:"] if overall else []
    return "\n\n".join(
        filter(None, [*parts, _table(pooled), "\n".join([*verdicts(pooled), *_avoidable(pooled)])])
    )


def _sweep(records: Sequence[Record], agents: int, swept: Sequence[str]) -> str:
    """Means alone: the intervals are in the report and the JSON."""
    rows = [[*swept, *(each["agent"] for each in records[:agents]), ""]]
    are_rates = all(each["is_rate"] for each in records)
    for at in range(0, len(records), agents):
        values = (records[at]["settings"][name] for name in swept)
        means = (
            f"{each['mean']:.1%}" if are_rates else f"{each['mean']:,.2f}"
            for each in records[at : at + agents]
        )
        rows.append(
            [
                *("x".join(map(str, each)) if isinstance(each, list) else str(each) for each in values),
                *means,
                "",
            ]
        )
    return aligned(rows)


def league(records: Sequence[Record]) -> list[list[str]]:
    """A match's table, best first, under its heading."""
    rows = [["agent", "wins", "draws", "losses", "points", "Elo", "95% interval"]]
    for record in sorted(records, key=lambda each: -each["mean"]):
        rating = ["-", "-"]
        if "elo" in record:
            rating = [f"{record['elo']:+z.0f}", "{:+z.0f} to {:+z.0f}".format(*record["elo_ci"])]
        counts = (f"{record[key]:,}" for key in ("wins", "draws", "losses"))
        rows.append([record["agent"], *counts, f"{record['mean']:.1%}", *rating])
    return rows


def _table(records: Sequence[Record]) -> str:
    if "wins" in records[0]:
        unfinished = max(each["outcomes"].get("unfinished", 0) for each in records)
        remark = f"\nUp to {unfinished:,} of an agent's games were unfinished, and count as ties." * bool(
            unfinished
        )
        return aligned([[*row, ""] for row in league(records)]) + remark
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
        outcomes = tallies(record["outcomes"])
        rows.append([title(record), mean, interval, *map(rounded, others), outcomes])
    return aligned(rows)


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


def losses(records: Sequence[Record]) -> Losses:
    """A win is a trial that could be won, so the avoidable losses are the rest of those trials."""
    trials = wins = winnable = 0
    for record in records:
        won = round(record["mean"] * record["trials"])
        could_win = record["measures"].get("could_win")
        trials, wins = trials + record["trials"], wins + won
        winnable += (
            round(could_win["mean"] * could_win["trials"]) if could_win and could_win["trials"] else won
        )
    return Losses(trials - wins, max(winnable - wins, 0))


def _avoidable(records: Sequence[Record]) -> Iterator[str]:
    for record in records:
        if "could_win" in record["measures"] and (lost := losses([record])).total:
            trials = count(lost.total, "trial")
            yield f"{record['agent']} lost {trials}, of which {lost.avoidable:,} could have been won."


def _verdict(first: Record, second: Record) -> str:
    better, worse = (first, second) if first["mean"] >= second["mean"] else (second, first)
    gap = better["versus"][worse["agent"]]
    size = _gap(gap, " points" if "wins" in better or (better["is_rate"] and worse["is_rate"]) else None)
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
        return rounded(mean) + (percent or ""), "none"
    if high > low:
        decimals = min(max(1 - math.floor(math.log10((high - low) / 2)), 0), 6)
    else:
        decimals = 2 if mean % 1 else 0
    return f"{mean:z,.{decimals}f}{percent or ''}", f"{low:z,.{decimals}f} to {high:z,.{decimals}f}"
