"""A study's records as tables, and as plots of each seed and of learning."""

from collections.abc import Iterator, Sequence
from typing import Any

from ponder.view.learning import Curve
from ponder.view.standings import Record, estimate
from ponder.view.text import aligned, count, printable

MOST_OUTCOMES = 4


def describe(records: Sequence[Record]) -> str:
    first, outcomes = records[0], _common_outcomes(records)
    heading = (
        f"{first['world']}: {count(len(first['seeds']), 'seed')} from {first['seeds'][0]}, "
        f"each with an exam of {count(first['trials'], 'trial')}.\nIn brackets: 95% intervals over the seeds."
    )
    parts = [heading, *(_means(each, outcomes) for each in records)]
    parts += [
        _verdict(each["arm"], other, gap, outcomes)
        for each in records
        for other, gap in each["versus"].items()
    ]
    if len(records) > 1:
        parts.append("Where a setting changes the rewards, compare outcomes and steps, not scores.")
    return printable("\n\n".join(parts))


def _means(record: Record, outcomes: Sequence[str]) -> str:
    rows = [
        [f"  {name}", *_cells(each["mean"], each, unit)] for name, each, unit in _measures(record, outcomes)
    ]
    return f"{record['arm']}:\n{aligned(rows)}"


def _verdict(arm: str, other: str, gaps: Record, outcomes: Sequence[str]) -> str:
    rows = [
        [
            f"  {name}",
            *_cells(gap["difference"], gap, unit),
            "within noise" if gap["within_noise"] else "higher" if gap["difference"] > 0 else "lower",
        ]
        for name, gap, unit in _measures(gaps, outcomes)
    ]
    return f"{arm} less {other}, seed by seed:\n{aligned(rows)}"


def _cells(value: float, within: Record, unit: str | None) -> tuple[str, str]:
    middle, interval = estimate(value, within["ci"], unit)
    return middle, f"({interval})"


def _common_outcomes(records: Sequence[Record]) -> list[str]:
    shares = {
        name: sum(each["outcomes"][name]["mean"] for each in records) for name in records[0]["outcomes"]
    }
    return sorted(shares, key=lambda name: -shares[name])[:MOST_OUTCOMES]


def _measures(record: Record, outcomes: Sequence[str]) -> Iterator[tuple[str, Record, str | None]]:
    """Each one's name, estimate and, if it is a rate, its unit."""
    yield "score", record, None
    yield "steps", record["length"], None
    for name in outcomes:
        yield name, record["outcomes"][name], "%"


def files(records: Sequence[Record], curves: Sequence[Sequence[Curve]]) -> dict[str, bytes]:
    """`curves` has one for each seed of each record."""
    return {"results.txt": f"{describe(records)}\n".encode()} | _results(records) | _learning(records, curves)


def _results(records: Sequence[Record]) -> dict[str, bytes]:
    from matplotlib.lines import Line2D

    from ponder.view.plots import COLOURS, ROW
    from ponder.view.sheet import FAINT, INK, Labels, Sheet, width_of

    labels, outcomes = Labels(), _common_outcomes(records)
    names = [labels(each["arm"], 40) for each in records]
    mean: dict[str, Any] = {"color": COLOURS[0], "marker": "o", "linewidth": 2}
    seed: dict[str, Any] = {"color": INK, "marker": "|", "linestyle": "", "markersize": 6}
    sheet = Sheet(
        f"{labels(records[0]['world'])}: the exam",
        [(Line2D([], [], **mean), "mean, with its 95% interval"), (Line2D([], [], **seed), "one seed")],
        panels=2 + len(outcomes),
        columns=2,
        height=ROW * len(records) + 0.2,
        left=width_of(names) + 0.35,
    )
    for row, record in enumerate(records):
        for axes, (name, found, unit) in zip(sheet.panels, _measures(record, outcomes), strict=True):
            scale, (low, high) = 100 if unit else 1, found["ci"]
            axes.plot([scale * each for each in (low, found["mean"], high)], [row] * 3, markevery=[1], **mean)
            axes.plot(
                [scale * each for each in found["by_seed"]], [row + 0.28] * len(record["seeds"]), **seed
            )
            axes.set_xlabel(labels(name) + " (% of trials)" * bool(unit))
    for at, axes in enumerate(sheet.panels):
        axes.set_yticks(range(len(names)), names)
        axes.set_ylim(len(names) - 0.4, -0.6)
        axes.tick_params(axis="y", length=0, labelleft=at % 2 == 0)
        axes.locator_params(axis="x", nbins=5)
        axes.grid(color=FAINT)
    return sheet.files("results")


def _learning(records: Sequence[Record], curves: Sequence[Sequence[Curve]]) -> dict[str, bytes]:
    from matplotlib.lines import Line2D
    from matplotlib.ticker import EngFormatter

    from ponder.view.plots import COLOURS, LINES
    from ponder.view.sheet import FAINT, Labels, Sheet

    labels = Labels()
    styles: list[dict[str, Any]] = [
        {"color": COLOURS[at % len(COLOURS)], "linestyle": LINES[at // len(COLOURS) % len(LINES)]}
        for at in range(len(records))
    ]
    legend = [
        (Line2D([], [], **style), labels(each["arm"], 40))
        for style, each in zip(styles, records, strict=True)
    ]
    sheet = Sheet(
        f"{labels(records[0]['world'])}: learning, a line for each seed", legend, height=3.6, left=0.9
    )
    axes = sheet.panels[0]
    for style, seeds in zip(styles, curves, strict=True):
        for curve in seeds:
            axes.plot(*([point[name] for point in curve] for name in ("steps", "mean")), linewidth=1, **style)
    axes.set(xlabel="steps of practice", ylabel="mean score")
    axes.xaxis.set_major_formatter(EngFormatter())
    axes.grid(color=FAINT)
    return sheet.files("curves")
