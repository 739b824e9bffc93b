"""A Matplotlib figure with a title, a legend and a grid of panels, which saves to the same bytes each time.

Margins are worked out from the text: a layout engine would draw everything twice more.
"""

import io
import math
import re
from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

WIDTH, EDGE, LINE, SWATCH = 8.0, 0.15, 0.22, 0.62  # inches
FONT_SIZE, LONGEST_LABEL, DOTS_PER_INCH = 10, 30, 150
INK, FAINT = "#222222", "#e4e4e4"
RANDOM_ID = re.compile(r'(?:(?<=id=")|(?<=href="#)|(?<=url\(#))[a-z][0-9a-f]{10}(?=[")])')


class Labels:
    """Makes users' text fit to draw. Text that had to change gets a number, which `key` explains."""

    def __init__(self) -> None:
        self.key: dict[str, str] = {}  # from the text to its label
        self._letters = get_font(findfont(FontProperties())).get_charmap()

    def __call__(self, text: str, longest: int = LONGEST_LABEL) -> str:
        label = "".join(each if each.isprintable() and ord(each) in self._letters else "?" for each in text)
        if len(label) > longest:
            start = longest // 4  # paths differ at their ends
            label = f"{label[:start]}…{label[start + 5 - longest :]}"
        if label != text:
            label = self.key.setdefault(text, f"{label} [{len(self.key) + 1}]")
        return label.replace("$", r"\$")  # or it would be read as mathematics


def width_of(labels: Sequence[str]) -> float:
    """The widest, in inches."""
    font = FontProperties(size=FONT_SIZE)
    sizes = (text_to_path.get_text_width_height_descent(label, font, False) for label in labels)
    return max((size[0] for size in sizes), default=0) / 72


def _columns_that_fit(names: Sequence[str]) -> int:
    """Of a legend, which Matplotlib fills column by column."""
    widths = np.array([width_of([name]) + SWATCH for name in names])
    for columns in range(len(names), 1, -1):
        if sum(column.max() for column in np.array_split(widths, columns)) <= WIDTH - EDGE:
            return columns
    return 1


class Sheet:
    def __init__(
        self,
        title: str,
        legend: Sequence[tuple[Artist, str]] = (),
        *,
        panels: int = 1,
        columns: int = 1,
        height: float,
        left: float,
        bottom: float = 0.6,
    ) -> None:
        """`height` is a panel's, and `left` and `bottom` are the room for the axes' labels, in inches."""
        names = [name for _, name in legend]
        legend_columns = _columns_that_fit(names)
        legend_rows, rows = math.ceil(len(legend) / legend_columns), math.ceil(panels / columns)
        heading = 0.3 * (columns > 1)  # panels side by side have titles
        top, between = 0.55 + LINE * legend_rows + heading, bottom + 0.15
        total = top + rows * height + (rows - 1) * between + bottom
        self.figure = Figure(figsize=(WIDTH, total), dpi=DOTS_PER_INCH)
        self.figure.text(EDGE / WIDTH, 1 - EDGE / total, title, size=12, weight="bold", va="top")
        if legend:
            self.figure.legend(
                [handle for handle, _ in legend],
                [" " + name for name in names],  # Matplotlib hides a label that starts with an underscore
                loc="upper left",
                bbox_to_anchor=(EDGE / WIDTH, 1 - 0.42 / total),
                ncols=legend_columns,
                fontsize=FONT_SIZE,
                frameon=False,
                borderaxespad=0,
                borderpad=0,
                columnspacing=1.2,
                handlelength=2.6,
                handletextpad=0.2,
            )
        grid = self.figure.add_gridspec(
            rows,
            columns,
            left=left / WIDTH,
            right=1 - 0.3 / WIDTH,
            top=1 - top / total,
            bottom=bottom / total,
            hspace=between / height,
            wspace=0.15,
        )
        self.panels: list[Axes] = [self.figure.add_subplot(grid[at]) for at in range(panels)]
        for axes in self.panels:
            axes.spines[["top", "right"]].set_visible(False)
            axes.tick_params(labelsize=FONT_SIZE)
            axes.set_axisbelow(True)

    def files(self, name: str) -> dict[str, bytes]:
        for text in self.figure.findobj(Text):
            text.set_usetex(False)  # whatever the user's matplotlibrc says: names are not TeX
        svg, png = io.StringIO(), io.BytesIO()
        self.figure.savefig(svg, format="svg", metadata={"Date": None})
        self.figure.savefig(png, format="png", dpi=DOTS_PER_INCH, pil_kwargs={"compress_level": 3})
        ids: dict[str, str] = {}
        steady = RANDOM_ID.sub(lambda found: ids.setdefault(found[0], f"id{len(ids)}"), svg.getvalue())
        return {f"{name}.svg": steady.encode(), f"{name}.png": png.getvalue()}
