"""Keeps a live table of a collection at the foot of a terminal, with the results scrolling above it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import StringIO

from rich.console import Console
from rich.live import Live

from ponder.cli.output import Printer
from ponder.core import progress
from ponder.view.tracker import Tracker


@contextmanager
def live_table(tracker: Tracker) -> Iterator[Printer]:
    """Gives the printer for the results. They wait for the next frame: a frame for each would be slow."""
    lines, ended, tasks = StringIO(), threading.Event(), list[Callable[[], str]]()
    live = Live(console=Console(highlight=False), auto_refresh=False, transient=True)

    def draw() -> None:
        with progress.paused():  # the printer holds this lock as it writes
            text = lines.getvalue()
            lines.seek(0)
            lines.truncate()
        live.update(tracker.table("".join(describe() for describe in tasks[-1:])), refresh=not text)
        if text:
            live.console.out(text, end="")

    def keep_drawing() -> None:
        while not ended.wait(progress.REFRESH):
            draw()

    drawer = threading.Thread(target=keep_drawing, daemon=True)
    with live:
        progress.divert(tasks)
        drawer.start()
        try:
            yield Printer(lines, as_json=False)
        finally:
            ended.set()
            drawer.join()
            draw()
