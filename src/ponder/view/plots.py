"""A report's plots: scores, paired differences, outcomes and solvers' effort."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from ponder.view.results import Point, Results, is_bound, numbers, setting_text, settings_text
from ponder.view.sheet import FAINT, INK, WIDTH, Labels, Sheet, width_of
from ponder.view.standings import Record, title

MOST_PANELS, MOST_OUTCOMES, MOST_TICKS, MOST_MARKERS = 9, 8, 12, 25
MOST_WHISKERS = 40  # more categories are drawn as bands, since their bars would hide each other
# Okabe and Ito's colours, with a wine for their yellow, which is too pale for a line. There are seven, and
# eight markers, so 56 agents each get a pair of their own.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#661133")
MARKERS = "os^DvPX*"
LINES = ("-", ":", "-.")  # dashes are for upper bounds
HATCHES = ("", "//", "", "..", "", "\\\\", "", "xx")
EFFORTS = {"expanded": "states expanded", "seconds": "seconds", "cost": "cost, where solved"}
ROW = 0.32  # inches for each agent


class Quantity(NamedTuple):
    label: str
    of: Callable[[Record], Record | None]
    """Finds a record's estimate and interval."""
    scale: int = 1
    is_gap: bool = False
    may_be_log: bool = False


class Plots:
    def __init__(self, world: str, results: Results) -> None:
        self.results, self.labels = results, Labels()
        self.world = self.labels(world)
        self.names = [
            self.labels(each["agent"]) + title(each).removeprefix(each["agent"]) for each in results.agents
        ]
        panels: dict[str, list[Point]] = defaultdict(list)
        for point in results.points:
            panels[settings_text(point[0], results.swept[1:])].append(point)
        self.all_panels = len(panels)
        shown = np.linspace(0, len(panels) - 1, min(len(panels), MOST_PANELS)).round()
        self.panels = {name: points for at, (name, points) in enumerate(panels.items()) if at in shown}

    def files(self) -> dict[str, bytes]:
        results, everyone = self.results, range(len(self.names))
        scale = 100 if results.are_rates else 1
        what = "success rate" if results.are_rates else "mean score"
        score = Quantity(what + " (%)" * results.are_rates, lambda record: record, scale)
        files = self._plot(what, [score], everyone).files("score")
        if others := [agent for agent in everyone if agent != results.baseline]:
            unit = "percentage points" if results.are_rates else "score"
            gap = Quantity(f"difference ({unit})", results.gap, scale, is_gap=True)
            baseline = self.labels(results.agents[results.baseline]["agent"])
            files |= self._plot(f"paired difference from {baseline}", [gap], others).files("differences")
        files |= self._outcomes().files("outcomes")
        if results.has("expanded"):
            files |= self._plot("effort", list(map(_effort, EFFORTS)), everyone).files("effort")
        return files

    def _plot(self, heading: str, quantities: Sequence[Quantity], agents: Sequence[int]) -> Sheet:
        heading = f"{self.world}: {heading}"
        if self.results.swept:
            return self._curves(heading, quantities[0], agents)
        return self._dots(heading, quantities, agents)

    def _style(self, agent: int) -> dict[str, Any]:
        style = {"marker": MARKERS[agent % len(MARKERS)], "markersize": 4.5, "linewidth": 1.5}
        if is_bound(self.results.agents[agent]):
            return style | {"color": INK, "linestyle": "--", "markerfacecolor": "white"}
        lap, colour = divmod(agent, len(COLOURS))
        return style | {"color": COLOURS[colour], "linestyle": LINES[lap % len(LINES)]}

    def _rows(
        self, heading: str, agents: Sequence[int], legend: Sequence[tuple[Artist, str]] = (), panels: int = 1
    ) -> Sheet:
        """A sheet with a row for each agent."""
        names = [self.names[agent] for agent in agents]
        height, left = ROW * len(names) + 0.2, min(width_of(names) + 0.35, WIDTH * 0.6)
        sheet = Sheet(heading, legend, panels=panels, height=height, left=left)
        for axes in sheet.panels:
            axes.set_yticks(range(len(names)), names)
            axes.set_ylim(len(names) - 0.4, -0.6)
            axes.tick_params(axis="y", length=0)
        return sheet

    def _dots(self, heading: str, quantities: Sequence[Quantity], agents: Sequence[int]) -> Sheet:
        sheet = self._rows(heading, agents, panels=len(quantities))
        for axes, quantity in zip(sheet.panels, quantities, strict=True):
            values = _values(quantity, [self.results.agents[agent] for agent in agents])
            for row, (agent, (middle, low, high)) in enumerate(zip(agents, values.T, strict=True)):
                style: dict[str, Any] = self._style(agent) | {"markersize": 7, "linewidth": 2}
                axes.plot([low, middle, high], [row] * 3, markevery=[1], **style)
            if quantity.is_gap:
                axes.axvline(0, color=INK, linewidth=0.8, zorder=1)
            scale, limits = _range(quantity, values)
            axes.set(xscale=scale, xlim=limits)
            _mark(axes.xaxis, scale)
            axes.set_xlabel(quantity.label + " (log scale)" * (scale == "log"))
            axes.grid(color=FAINT)
        return sheet

    def _curves(self, heading: str, quantity: Quantity, agents: Sequence[int]) -> Sheet:
        setting = self.results.swept[0]
        settings = [point[0]["settings"].get(setting) for point in self.results.points]
        are_numbers = all(type(each) is not bool and _is_finite(each) for each in settings)
        categories = [] if are_numbers else list(dict.fromkeys(map(setting_text, settings)))
        places = {category: at for at, category in enumerate(categories)}

        def place(point: Point) -> float:
            value = point[0]["settings"].get(setting)
            return float(value if are_numbers else places[setting_text(value)])

        count = len(self.panels)
        columns = 2 if count == 4 else min(count, 3)
        ticks = range(0, len(categories), math.ceil(len(categories) * columns / MOST_TICKS) or 1)
        tick_names = [self.labels(categories[tick], 20) for tick in ticks]
        slant = width_of(tick_names) * (width_of(tick_names) * len(ticks) * columns > WIDTH - 2.5)
        legend = [(Line2D([], [], **self._style(agent)), self.names[agent]) for agent in agents]
        height = 3.6 if count == 1 else 2.5 if count <= 3 else 1.9
        sheet = Sheet(
            heading, legend, panels=count, columns=columns, height=height, left=0.95, bottom=0.6 + slant
        )
        drawn = []
        for at, (axes, (name, points)) in enumerate(zip(sheet.panels, self.panels.items(), strict=True)):
            points = sorted(points, key=place)
            across = np.array([place(point) for point in points])
            for turn, agent in enumerate(agents):
                drawn.append(_values(quantity, [point[agent] for point in points]))
                if len(points) > (1 if are_numbers else MOST_WHISKERS):
                    _band(axes, across, drawn[-1], self._style(agent))
                else:
                    aside = 0.6 * ((turn + 0.5) / len(agents) - 0.5) * (not are_numbers)
                    _whiskers(axes, across + aside, drawn[-1], self._style(agent))
            if are_numbers:
                _mark(axes.xaxis, "linear", 10 // columns, all(isinstance(each, int) for each in settings))
            else:
                axes.set_xticks(ticks, tick_names, rotation=90 if slant else 0)
                axes.set_xlim(-0.5, len(categories) - 0.5)
            if at >= count - columns:
                axes.set_xlabel(self.labels(setting))
            if count > 1:
                axes.set_title(self.labels(name, 80 // columns), size=10, y=1)

        scale, limits = _range(quantity, np.hstack(drawn))
        for at, axes in enumerate(sheet.panels):
            if quantity.is_gap:
                axes.axhline(0, color=INK, linewidth=0.8, zorder=1.5)
            axes.set(yscale=scale, ylim=limits)
            _mark(axes.yaxis, scale)
            axes.grid(axis="y", color=FAINT)
            axes.tick_params(labelleft=at % columns == 0)
        middle = (sheet.panels[0].get_position().y1 + sheet.panels[-1].get_position().y0) / 2
        sheet.figure.supylabel(quantity.label + " (log scale)" * (scale == "log"), y=middle, size=10)
        return sheet

    def _outcomes(self) -> Sheet:
        agents = range(len(self.names))
        counts = [self.results.outcomes(agent) for agent in agents]
        ranked = [name for name, _ in sum(counts, Counter[str]()).most_common()]
        named = ranked if len(ranked) <= MOST_OUTCOMES else ranked[: MOST_OUTCOMES - 1]
        groups = [(self.labels(name), [name]) for name in named]
        if rest := ranked[len(named) :]:
            groups.append((f"{len(rest)} other outcomes", rest))
        fills: list[dict[str, Any]] = [
            {"facecolor": colour, "hatch": hatch, "edgecolor": "white", "linewidth": 0.5}
            for colour, hatch in zip((*COLOURS, "#888888"), HATCHES, strict=True)
        ]
        legend: list[tuple[Artist, str]] = [(Patch(**fills[at]), name) for at, (name, _) in enumerate(groups)]
        sheet = self._rows(f"{self.world}: outcomes", agents, legend)
        axes, start = sheet.panels[0], np.zeros(len(agents))
        for fill, (_, outcomes) in zip(fills, groups, strict=False):
            shares = np.array([100 * sum(each[name] for name in outcomes) / each.total() for each in counts])
            axes.barh(agents, shares, 0.72, left=start, **fill)
            for row in np.flatnonzero(shares >= 10):
                card = {"boxstyle": "round,pad=0.15", "facecolor": "white", "linewidth": 0, "alpha": 0.9}
                middle, share = start[row] + shares[row] / 2, f"{shares[row]:.1f}"
                axes.text(middle, int(row), share, ha="center", va="center", size=8, color=INK, bbox=card)
            start += shares
        axes.set(xlim=(0, 100), xlabel="share of trials (%)")
        return sheet


def _effort(measure: str) -> Quantity:
    return Quantity(EFFORTS[measure], lambda record: record["measures"].get(measure), may_be_log=True)


def _is_finite(value: object) -> bool:
    return isinstance(value, int | float) and math.isfinite(value)


def _values(quantity: Quantity, records: Sequence[Record]) -> np.ndarray:
    """Three rows: the estimates, and the low and high ends of their intervals."""
    return np.asarray(np.array([numbers(quantity.of(each)) for each in records], float).T * quantity.scale)


def _band(axes: Axes, across: np.ndarray, values: np.ndarray, style: dict[str, Any]) -> None:
    axes.fill_between(across, values[1], values[2], color=style["color"], alpha=0.13, linewidth=0)
    axes.plot(across, values[0], markevery=math.ceil(len(across) / MOST_MARKERS), **style)


def _whiskers(axes: Axes, across: np.ndarray, values: np.ndarray, style: dict[str, Any]) -> None:
    """One line for all the intervals, broken by NaN, with a marker at each estimate."""
    ends = np.column_stack([values[1], values[0], values[2], np.full(len(across), np.nan)])
    axes.plot(across.repeat(4), ends.ravel(), markevery=(1, 4), **style)


def _range(quantity: Quantity, values: np.ndarray) -> tuple[str, tuple[float, float]]:
    """The scale and the limits that show all of the values."""
    middles, known = values[0][np.isfinite(values[0])], values[np.isfinite(values)]
    if not middles.size:
        return "linear", (0, 1)
    if quantity.may_be_log and 0 < 30 * middles.min() < middles.max():
        return "log", (middles.min() / 3, known.max() * 1.5)
    low, high = (0 if quantity.may_be_log else known.min()), known.max()
    if quantity.is_gap:
        low, high = min(low, 0), max(high, 0)
    margin = (high - low) * 0.04 or max(abs(high) * 0.04, 1)
    return "linear", (low - margin, high + margin)


def _mark(axis: Axis, scale: str, most: int = 7, are_whole: bool = False) -> None:
    linear = MaxNLocator(most, steps=[1, 2, 5, 10], integer=are_whole)
    axis.set_major_locator(LogLocator(numticks=most) if scale == "log" else linear)
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{round(value, 12):z,.7g}"))
