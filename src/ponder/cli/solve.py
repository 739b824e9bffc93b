"""`ponder solve`"""

import time
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from ponder.cli.options import (
    NO_SETTINGS,
    Agent,
    HeuristicName,
    Json,
    Nodes,
    Seconds,
    SettingOptions,
    Threads,
    WorldName,
)
from ponder.cli.output import BAD_USAGE, DONE, NOT_SOLVED, Printer, complain, printing
from ponder.view.text import count

if TYPE_CHECKING:
    from ponder.arena.solving import Solution


def solve(
    world: WorldName,
    /,
    *source: Annotated[str, Parameter(help="A file of boards or levels, or a board's tiles.")],
    agent: Agent = None,
    heuristic: HeuristicName = None,
    settings: SettingOptions = NO_SETTINGS,
    seconds: Seconds = None,
    nodes: Nodes = None,
    memory: Annotated[int | None, Parameter(help="The memory limit for each problem, in MB.")] = None,
    threads: Threads = None,
    json: Json = False,
) -> int:
    """Solve a puzzle, or every puzzle in a file.

    ponder solve npuzzle "1 2 3/4 5 6/_ 7 8"
    ponder solve sokoban levels.sok --level 3 --optimal pushes
    ponder solve jugs.py:Jugs --set wanted=6 --agent breadth-first
    """
    from ponder.arena import solving

    with printing(json) as printer:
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
        )
        return report(solutions, printer)


def report(solutions: Iterable["Solution"], printer: Printer) -> int:
    """Print each solution as it comes, and return the exit status."""
    started, statuses, messages = time.perf_counter(), Counter[str](), []
    for solution in solutions:
        printer.result(solution.record, describe(solution.record))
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


def describe(record: Mapping[str, Any]) -> str:
    head = f"{record['name']}: {record['status']}"
    effort = (
        f"{count(record['expanded'], 'state')} expanded in {record['seconds']:.3f} s"
        if record.get("expanded")
        else ""
    )
    if record["status"] != "solved":
        return f"{head}. {record['message']}" + f" ({effort})" * bool(effort)
    if "score" in record:
        verdict = "wins" if record["score"] > 0 else "loses" if record["score"] < 0 else "draws"
        best = f", by playing {record['best']}" if record["best"] else ""
        effort = f"{count(record['nodes'], 'position')} in {record['seconds']:.3f} s"
        return f"{record['name']}: the player to move {verdict}{best}, score {record['score']} ({effort})"
    steps = record.get("moves", record.get("actions"))
    facts = [count(len(steps), "move")]
    if "pushes" in record:
        facts.append(count(record["pushes"], "push"))
    elif record["cost"] != len(steps):
        facts.append(f"cost {record['cost']}")
    measure = "" if "pushes" not in record else "move-" if record["cost"] == len(steps) else "push-"
    facts.append(f"{measure}optimal" if record["optimal"] else "not proved optimal")
    written = steps if isinstance(steps, str) else ", ".join(steps)
    return f"{head} in {', '.join(facts)}" + f" ({effort})" * bool(effort) + f"\n  {written}" * bool(written)
