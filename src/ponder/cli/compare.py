"""`ponder compare`"""

import shlex
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ponder.cli import completers
from ponder.cli.options import (
    COMMAND_LINE,
    NO_SETTINGS,
    Json,
    MapName,
    Nodes,
    Opening,
    Seconds,
    SettingOptions,
    Steps,
    Threads,
    WorldName,
)
from ponder.cli.output import complain, printing


def compare(
    world: WorldName,
    /,
    *,
    agent: Annotated[
        list[str] | None,
        Parameter(help="A name with options, or your file.py. Repeat it.", completer=completers.agents),
    ] = None,
    trials: Annotated[
        int | None, Parameter(help="Default: each map, or else 1000 (100 for searches).")
    ] = None,
    map: MapName = None,
    heuristic: Annotated[
        list[str] | None,
        Parameter(help="Enter each solver with this. Repeat it.", completer=completers.heuristics),
    ] = None,
    regret: Annotated[bool, Parameter(help="Measure each agent against the best possible one.")] = False,
    settings: SettingOptions = NO_SETTINGS,
    seconds: Seconds = None,
    nodes: Nodes = None,
    steps: Steps = None,
    opening: Opening = None,
    threads: Threads = None,
    out: Annotated[
        Path | None, Parameter(help="A folder for the trials and a report. A stopped run resumes.")
    ] = None,
    cluster: Annotated[str | None, Parameter(help="The address of a Dask scheduler to play on.")] = None,
    json: Json = False,
) -> None:
    """Have agents meet the same worlds, and say which is better.

    ponder compare wumpus --agent logic --agent MyAI.py --trials 10000 --seed 1
    ponder compare ship --agent bot2 --agent bot3 --set q=0:1:0.05 --out fires
    ponder compare wumpus --agent cautious --set size=4x4 --regret
    ponder compare npuzzle --agent astar --heuristic misplaced --heuristic manhattan
    """
    from ponder.arena import comparing
    from ponder.view.standings import describe

    given = settings.values()
    with printing(json) as printer:
        comparison = comparing.compare(
            world,
            agent or (),
            trials=trials,
            seed=given.pop("seed", None),
            map=map,
            settings=given,
            heuristics=heuristic or (),
            regret=regret,
            seconds=seconds,
            nodes=nodes,
            steps=steps,
            opening=opening,
            threads=threads,
            out=out,
            cluster=cluster,
            command=shlex.join(["ponder", *COMMAND_LINE.get()]),
        )
        for note in comparison.notes:
            complain(note)
        design = comparison.design
        printer.results(
            comparison.records, describe(design.world, comparison.records, comparison.overall, design.swept)
        )
        if out:
            printer.remark(f"\nThe report is {out / 'report.html'}")
