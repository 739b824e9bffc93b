"""`ponder grade`"""

import signal
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ponder.cli.options import (
    NO_SETTINGS,
    EpisodeSeconds,
    Json,
    MapName,
    MoveSeconds,
    Opponent,
    Rubric,
    SettingOptions,
    Steps,
    Threads,
    WorldName,
)
from ponder.cli.output import complain, printing


def grade(
    world: WorldName,
    submissions: Annotated[Path, Parameter(help="A folder of files, folders or zips; or one submission.")],
    /,
    *,
    trials: Annotated[
        int | None, Parameter(help="Default: each map, or else 1000 (100 in slow worlds).")
    ] = None,
    map: MapName = None,
    settings: SettingOptions = NO_SETTINGS,
    rubric: Rubric = None,
    out: Annotated[
        Path | None, Parameter(help="A folder for the results. A stopped grading resumes.")
    ] = None,
    move_seconds: MoveSeconds = None,
    episode_seconds: EpisodeSeconds = None,
    submission_seconds: Annotated[
        float | None, Parameter(help="The limit for all trials. Default: 300.")
    ] = None,
    megabytes: Annotated[int | None, Parameter(help="The limit on memory. Default: 1024.")] = None,
    steps: Steps = None,
    opponent: Opponent = None,
    sandbox: Annotated[
        str | None, Parameter(help="bubblewrap or user. Default: the first that works.")
    ] = None,
    trust: Annotated[
        bool, Parameter(help="Run the submissions with your own rights, in no sandbox.")
    ] = False,
    threads: Threads = None,
    json: Json = False,
) -> None:
    """Grade a class's agents on the same hidden worlds, each in a sandbox.

    ponder grade wumpus submissions --out results
    ponder grade wampa export.zip --map hidden --rubric rubric.toml --out results
    """
    from ponder.grading import results
    from ponder.grading.grade import grade

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that students' files are cleared away
    given = settings.values()
    with printing(json) as printer:
        grades = grade(
            world,
            submissions,
            trials=trials,
            seed=given.pop("seed", None),
            map=map,
            settings=given,
            rubric=rubric,
            out=out,
            move_seconds=move_seconds,
            episode_seconds=episode_seconds,
            submission_seconds=submission_seconds,
            megabytes=megabytes,
            steps=steps,
            opponent=opponent,
            sandbox=sandbox,
            trust=trust,
            threads=threads,
        )
        for note in grades.notes:
            complain(note)
        printer.results(grades.records, results.describe(grades.records))
        if out:
            printer.remark(f"\nThe gradebook and pages are in {out}, and the seed in its assignment.json.")
        elif settings.seed is None and not map:
            complain(f"Nothing was saved, as there is no --out. The secret seed was {grades.seed}.")
