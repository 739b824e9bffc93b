"""`ponder solve`"""

import contextvars
import os
import sys
import time
from collections import Counter
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from ponder.cli.options import (
    NO_SETTINGS,
    Agent,
    HeuristicName,
    Html,
    Json,
    Nodes,
    Seconds,
    SettingOptions,
    Source,
    Threads,
    WorldName,
)
from ponder.cli.output import BAD_USAGE, DONE, NOT_SOLVED, Printer, complain, printing
from ponder.cli.replaying import recording
from ponder.view.outcomes import solution_summary
from ponder.view.tracker import Tracker

if TYPE_CHECKING:
    from ponder.arena.album import Album
    from ponder.arena.solving import Solution


def solve(
    world: WorldName,
    /,
    *source: Source,
    agent: Agent = None,
    heuristic: HeuristicName = None,
    settings: SettingOptions = NO_SETTINGS,
    seconds: Seconds = None,
    nodes: Nodes = None,
    memory: Annotated[int | None, Parameter(help="The memory limit for each problem, in MB.")] = None,
    threads: Threads = None,
    out: Annotated[
        Path | None, Parameter(help="Write solutions to this file as they come. The same command resumes.")
    ] = None,
    html: Html = None,
    json: Json = False,
) -> int:
    """Solve a puzzle, or every puzzle in a file.

    ponder solve npuzzle "1 2 3/4 5 6/_ 7 8"
    ponder solve sokoban levels.sok --level 3 --optimal pushes --html level3.html
    ponder solve sokoban levels.sok --seconds 10 --out solved.sok
    ponder solve jugs.py:Jugs --set wanted=6 --agent breadth-first
    """
    from ponder.arena import solving

    tracker = Tracker()
    with printing(json) as printer, recording(html, world, printer, json) as album:
        solutions = solving.solve(
            world,
            " ".join(source) if source else None,
            settings=settings.values(),
            agent=agent,
            heuristic=heuristic,
            seconds=seconds,
            nodes=nodes,
            memory=memory and memory * 2**20,
            threads=threads,
            out=out,
            tracker=tracker,
        )
        with closing(solutions):
            if (
                tracker.total > 1
                and not json
                and sys.stdout.isatty()
                and os.environ.get("PONDER_PROGRESS") != "0"
            ):
                # In a context of its own, since the table takes over the progress line.
                return contextvars.copy_context().run(_report_live, solutions, tracker, album)
            return report(solutions, printer, album)


def _report_live(solutions: Iterable["Solution"], tracker: Tracker, album: "Album | None") -> int:
    from ponder.cli.live import live_table

    with live_table(tracker) as printer:
        return report(solutions, printer, album)


def report(solutions: Iterable["Solution"], printer: Printer, album: "Album | None" = None) -> int:
    """Print each solution as it comes, and return the exit status."""
    started, statuses, messages = time.perf_counter(), Counter[str](), []
    for solution in solutions:
        printer.result(solution.record, solution_summary(solution.record))
        if album:
            album.add_solution(solution)
        statuses[solution.record["status"]] += 1
        messages.append(solution.record.get("message", ""))
    if statuses.total() > 1:
        others = "".join(f", {number} {status}" for status, number in statuses.items() if status != "solved")
        elapsed = time.perf_counter() - started
        printer.remark(f"Solved {statuses['solved']} of {statuses.total()}{others}, in {elapsed:.2f} s.")
    if statuses["invalid"] == statuses.total():
        complain(f"Nothing here is valid. {messages[0]}")
        return BAD_USAGE
    return DONE if statuses["solved"] == statuses.total() else NOT_SOLVED
