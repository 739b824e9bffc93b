"""A class's records, best first: as a table for the terminal, and as a page."""

import itertools
import math
from collections.abc import Iterator, Sequence

from ponder.core.faults import FAULTS
from ponder.view.markup import document, tag
from ponder.view.standings import Record, estimate
from ponder.view.text import aligned, count, printable, tallies

LONGEST_NAME, LONGEST_REMARK = 48, 100
GROUPS = "A group's members are within noise of its first, by their differences trial by trial."


def describe(records: Sequence[Record]) -> str:
    if not records:
        return "There are no submissions."
    ranked, are_rates, has_points = _ranked(records), _are_rates(records), records[0]["points"] is not None
    heading = ["submission", "rank", "group", "success" if are_rates else "mean", "95% interval"]
    rows = [[*heading, *["points"] * has_points, "outcomes"]]
    for record in ranked:
        outcomes = tallies(record["outcomes"])
        row = [_line(record["submission"], LONGEST_NAME), str(record["rank"]), str(record["group"])]
        row += estimate(record["mean"], record["ci"], "%" if are_rates else None)
        rows.append([*row, *([points_of(record)] if has_points else []), _line(outcomes, LONGEST_REMARK)])
    remarks = [
        f"{_line(each['submission'], LONGEST_NAME)}: {_line(each['problem'], LONGEST_REMARK)}"
        for each in ranked
        if each["problem"]
    ]
    return "\n\n".join(filter(None, [aligned(rows), GROUPS * (len(records) > 1), "\n".join(remarks)]))


def points_of(record: Record) -> str:
    return f"{record['points']:g} of {record['most_points']:g}"


def render(world: str, records: Sequence[Record]) -> bytes:
    """It has no points and no errors, so that it can be shown to the class."""
    trials = max((each["trials"] for each in records), default=0)
    has_all_pairs = all(len(each["versus"]) == len(records) - 1 for each in records)
    body = [
        tag("p", f"{count(len(records), 'submission')}, on the same {count(trials, 'trial')}.", "note"),
        tag("p", f"Lines divide the class into groups. {GROUPS} Their order may be luck.", "headline"),
        '<div class="wide"><table>',
        *_rows(_ranked(records), has_all_pairs),
        "</table></div>",
        tag(
            "p",
            "Two submissions are within noise if the 95% interval of their paired difference holds zero. "
            "Their own intervals can overlap even where one is clearly better. "
            "Among many equal pairs, one in twenty will seem to differ by chance.",
            "note",
        ),
    ]
    return document(f"{world}: leaderboard", body, "leaderboard")


def _rows(ranked: Sequence[Record], has_all_pairs: bool) -> Iterator[str]:
    are_rates, ranks = _are_rates(ranked), {each["submission"]: each["rank"] for each in ranked}
    heading = ["rank", "submission", "success rate" if are_rates else "mean score", "95% interval"]
    heading += [*["within noise of ranks"] * has_all_pairs, "faults", ""]
    yield f"<thead><tr>{''.join(tag('th', each) for each in heading)}</tr></thead>"
    ends = [end for each in ranked for end in each["ci"] if math.isfinite(end)]
    low, high = min(ends, default=0), max(ends, default=0)
    for _, group in itertools.groupby(ranked, lambda each: each["group"]):
        yield "<tbody>"
        for record in group:
            near = sorted(ranks[name] for name, gap in record["versus"].items() if gap["within_noise"])
            cells = [str(record["rank"]), record["submission"]]
            cells += estimate(record["mean"], record["ci"], "%" if are_rates else None)
            cells += [_runs(near, record["rank"], sorted(set(ranks.values())))] if has_all_pairs else []
            cells.append(f"{sum(record['outcomes'].get(each, 0) for each in FAULTS):,}")
            yield f"<tr>{''.join(tag('td', each) for each in cells)}<td>{_bar(record, low, high)}</td></tr>"
        yield "</tbody>"


def _runs(near: Sequence[int], own: int, all_ranks: Sequence[int]) -> str:
    """As in "2 to 5, 8". Its own rank may lie within a run."""
    chosen = {*near, own}
    runs = [list(run) for is_in, run in itertools.groupby(all_ranks, chosen.__contains__) if is_in]
    shown = [run for run in runs if run != [own] or own in near]
    return ", ".join(f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in shown) or "none"


def _bar(record: Record, low: float, high: float) -> str:
    if not (high > low and all(map(math.isfinite, record["ci"]))):
        return ""
    mean, left, right = (f"{(each - low) / (high - low):.1%}" for each in (record["mean"], *record["ci"]))
    line = f'<line x1="{left}" x2="{right}" y1="50%" y2="50%"/>'
    return f'<svg aria-hidden="true">{line}<circle cx="{mean}" cy="50%" r="2"/></svg>'


def _ranked(records: Sequence[Record]) -> list[Record]:
    return sorted(records, key=lambda each: (each["rank"], each["submission"]))


def _are_rates(records: Sequence[Record]) -> bool:
    return all(each["is_rate"] for each in records)


def _line(text: str, longest: int) -> str:
    text = " ".join(printable(text).split())
    return text if len(text) <= longest else f"{text[: longest - 3]}..."
