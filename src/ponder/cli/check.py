"""`ponder check`"""

import dataclasses
import sys
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from ponder.cli import completers
from ponder.cli.options import (
    NO_SETTINGS,
    HeuristicName,
    Json,
    MapName,
    Opponent,
    SettingOptions,
    Steps,
    WorldName,
)
from ponder.cli.output import DONE, NOT_SOLVED, Printer, printing
from ponder.core import files
from ponder.core.errors import InputError
from ponder.view.text import count

PUBLIC_SEED, PUBLIC_TRIALS, PUZZLE_TRIALS, PUZZLE_STEPS = 0, 100, 10, 2000


def check(
    world: WorldName,
    source: Annotated[
        str | None,
        Parameter(help="Your agent's file.py, a file of levels, or a board.", completer=completers.paths),
    ] = None,
    solution: Annotated[
        str | None,
        Parameter(
            help="The moves, a file that holds them, or - to read them.",
            completer=completers.paths,
            allow_leading_hyphen=True,
        ),
    ] = None,
    /,
    *,
    heuristic: HeuristicName = None,
    settings: SettingOptions = NO_SETTINGS,
    states: Annotated[
        int, Parameter(help="The most states of your game to examine. Default: 20000.")
    ] = 20_000,
    seconds: Annotated[float, Parameter(help="The most time to spend on them. Default: 10.")] = 10,
    trials: Annotated[
        int | None, Parameter(help="Your agent's episodes. Default: 100, or 10 of a puzzle.")
    ] = None,
    map: MapName = None,
    steps: Steps = None,
    opponent: Opponent = None,
    json: Json = False,
) -> int:
    """Test your agent or your game for mistakes, or replay a solution.

    ponder check wampa agent.py
    ponder check pancakes.py:Pancakes --heuristic gaps
    ponder check sokoban levels.sok "rrdLLu" --level 2
    ponder check sokoban solved.sok
    """
    from ponder.arena.judging import judge
    from ponder.arena.problems import open_job
    from ponder.worlds.catalog import find_world

    with printing(json) as printer:
        options = {"trials": trials, "map": map, "steps": steps, "opponent": opponent}
        if source and Path(source).suffix == ".py":
            if solution or heuristic:
                raise InputError("An agent is checked alone, with no solution and no --heuristic.")
            return _check_agent(world, Path(source), settings.values(), options, printer)
        if given := [name for name, value in options.items() if value is not None]:
            raise InputError(f"--{given[0]} is for checking an agent, as in: ponder check {world} agent.py")
        if find_world(world).judge is None or heuristic:
            job = open_job(world, source, settings.values(), heuristic=heuristic)
            return _check_game(job.only_problem(), job.heuristic, states, seconds, printer)
        verdicts = judge(world, source, solution and _read(solution), settings=settings.values())
        for name, verdict in verdicts:
            record = {"name": name, "status": "solved" if verdict.solved else "invalid", **verdict.facts}
            if verdict.solved:
                pushes = f", {count(record['pushes'], 'push')}" if "pushes" in record else ""
                printer.result(record, f"{name}: solved in {count(len(record['moves']), 'move')}{pushes}.")
            else:
                printer.result(
                    record | {"message": verdict.message}, f"{name}: not solved. {verdict.message}"
                )
        return DONE if all(verdict.solved for _, verdict in verdicts) else NOT_SOLVED


def _check_agent(
    world: str, file: Path, settings: dict[str, Any], options: dict[str, Any], printer: Printer
) -> int:
    """Grades it as an instructor would, but on trials that anyone can see."""
    from ponder.grading.feedback import feedback_of
    from ponder.grading.grade import grade
    from ponder.worlds.catalog import find_world

    if options["trials"] is None and options["map"] is None:
        options["trials"] = PUBLIC_TRIALS if find_world(world).episodes else PUZZLE_TRIALS
    if options["steps"] is None and not find_world(world).episodes:
        options["steps"] = PUZZLE_STEPS  # an agent that is lost would wander for minutes
    seed = settings.pop("seed", PUBLIC_SEED)
    grades = grade(world, file, trust=True, seed=seed, settings=settings, **options)
    (record,), (marks,) = grades.records, grades.marks
    failed = [each.name for each in marks.methods if each.passed < each.cases]
    faults = sum(score is None for score in marks.scores)
    methods = f", {len(marks.methods) - len(failed)} of {len(marks.methods)} methods right" * bool(
        marks.methods
    )
    summary = f"mean score {record['mean']:,.2f} with seed {grades.seed}, {count(faults, 'fault')}{methods}"
    details = {name: [each._asdict() for each in getattr(marks, name)] for name in ("incidents", "methods")}
    printer.result({**record, **details}, f"{feedback_of(marks)}\n\n{file}: {summary}.")
    return NOT_SOLVED if faults or failed else DONE


def _read(solution: str) -> str:
    if solution == "-":
        return sys.stdin.read(files.MAX_FILE_BYTES)
    is_file = len(solution) < 250 and (Path(solution).exists() or Path(solution).suffix)
    return files.read_text(Path(solution)) if is_file else solution


def _check_game(problem: Any, heuristic: Any, states: int, seconds: float, printer: Printer) -> int:
    from ponder.arena import checking

    report = checking.check(problem.game, heuristic, states=states, seconds=seconds)
    lines = []
    for fault in report.faults:
        route = f"after {', '.join(fault.actions)}" if fault.actions else "the start"
        lines.append(f"Fault: {fault.message}\n  In the state {fault.state!r} ({route}).")
    extent = "all" if report.is_complete else "the nearest"
    lines.append(
        f"{problem.name}: {count(len(report.faults), 'fault')} in {extent} {count(report.states, 'state')}."
    )
    if heuristic is None:
        lines.append("No heuristic was checked: name one with --heuristic.")
    elif hasattr(problem.game, "is_goal") and not report.goals:
        lines.append(
            "No goal was among them, so the heuristic is untested. Check a smaller case, with --set."
        )
    faults = [dataclasses.asdict(fault) | {"state": repr(fault.state)} for fault in report.faults]
    printer.result({"name": problem.name, **vars(report), "faults": faults}, "\n".join(lines))
    return NOT_SOLVED if report.faults else DONE
