"""A training's result in words, and its learning curve as a table and a plot."""

from collections.abc import Mapping, Sequence

from ponder.view.standings import Record, estimate
from ponder.view.text import count, tallies

COLUMNS = ("steps", "seconds", "trials", "mean", "ci_low", "ci_high")
Curve = Sequence[Mapping[str, float]]


def describe(record: Record) -> str:
    unit, what = ("%", "success") if record["is_rate"] else (None, "mean score")
    mean, interval = estimate(record["mean"], record["ci"], unit)
    exam = ", ".join(f"{name}={value}" for name, value in record["exam"].items())
    outcomes = tallies(record["outcomes"])
    lines = [
        f"{record['world']}: {record['agent']} learnt from {count(record['steps'], 'step')} "
        f"in {record['seconds']:,.2f} s, seed {record['seed']}",
        "",
        f"Exam of {count(record['trials'], 'trial')}"
        + f" with {exam}" * bool(exam)
        + f" against {record['opponent']}" * bool(record["opponent"]),
        f"  {what} {mean}" + f" (95% interval: {interval})" * (record["trials"] > 1),
        f"  {outcomes}",
    ]
    if best := record["yardstick"]:
        lines.append(
            f"  {best['agent']} gets {estimate(best['mean'], best['ci'], unit)[0]} on the same trials"
        )
    return "\n".join(lines)


def table(curve: Curve) -> bytes:
    rows = [COLUMNS, *([f"{point[name]:.12g}" for name in COLUMNS] for point in curve)]
    return "".join(",".join(row) + "\n" for row in rows).encode()


def plot(record: Record, curve: Curve) -> dict[str, bytes]:
    from matplotlib.ticker import EngFormatter

    from ponder.view.plots import COLOURS
    from ponder.view.sheet import FAINT, INK, Labels, Sheet

    labels, best = Labels(), record["yardstick"]
    heading = f"{labels(record['world'])}: how {labels(record['agent'])} learnt"
    axes = (sheet := Sheet(heading, height=3.6, left=0.9)).panels[0]
    steps, means, low, high = (
        [point[name] for point in curve] for name in ("steps", "mean", "ci_low", "ci_high")
    )
    axes.plot(steps, means, color=COLOURS[0], marker="o", markersize=4, label="greedy play, 95% interval")
    if best:
        axes.axhline(best["mean"], color=INK, linestyle="--", linewidth=1, label=labels(best["agent"]))
    axes.set_ylim(axes.get_ylim())  # so that one wide interval does not flatten the curve
    axes.fill_between(steps, low, high, color=COLOURS[0], alpha=0.2, linewidth=0)
    axes.set(xlabel="steps of practice", ylabel="success rate" if record["is_rate"] else "mean score")
    axes.xaxis.set_major_formatter(EngFormatter())
    axes.grid(color=FAINT)
    axes.legend(loc="best", frameon=False)
    return sheet.files("curve")
