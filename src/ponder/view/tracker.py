"""How far a collection has got: what is running and what has finished, and a table of that."""

import time
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ponder.view.text import printable

if TYPE_CHECKING:
    from rich.console import RenderableType

MOST_ROWS = 12
STYLES = {"running": "cyan", "solved": "green", "limit": "yellow"}


@dataclass
class Tracker:
    """Solving threads write to it, and any other may draw it."""

    total: int = 0
    running: dict[int, tuple[str, float]] = field(default_factory=dict)
    """By position in the collection: the name, and when it was begun."""
    finished: list[Mapping[str, Any]] = field(default_factory=list)
    """Records, in the order of finishing."""

    def begin(self, place: int, name: str) -> None:
        self.running[place] = name, time.monotonic()

    def finish(self, place: int, record: Mapping[str, Any]) -> None:
        del self.running[place]
        self.finished.append(record)

    def table(self, note: str = "") -> "RenderableType":
        """The latest to finish, those that run, and the totals. No title is read as markup."""
        from rich.console import Group
        from rich.table import Column, Table
        from rich.text import Text

        finished, running, now = self.finished[:], list(self.running.values()), time.monotonic()
        rows = [(each["name"], each["status"], each.get("cost"), each.get("seconds")) for each in finished]
        rows += [(name, "running", None, now - begun) for name, begun in running]
        table = Table(
            Column("Problem", no_wrap=True, min_width=16, max_width=40),
            Column("Status", min_width=10),
            Column("Cost", justify="right"),
            Column("Seconds", justify="right"),
            box=None,
            pad_edge=False,
        )
        for name, status, cost, seconds in rows[-MOST_ROWS:]:
            numbers = "" if cost is None else f"{cost:,}", "" if seconds is None else f"{seconds:.1f}"
            table.add_row(Text(printable(name)), Text(status, STYLES.get(status, "red")), *numbers)
        counts = Counter(status for _, status, _, _ in rows)
        totals = [f"{counts.pop('solved', 0):,} of {self.total:,} solved"]
        totals += [f"{number:,} {status}" for status, number in sorted(counts.items())]
        return Group("", table, Text.assemble((", ".join(totals), "bold"), (f"  {note}", "dim")))
