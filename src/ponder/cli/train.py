"""`ponder train`"""

from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from ponder.cli import completers
from ponder.cli.options import NO_SETTINGS, Json, MapName, SettingOptions, Threads, WorldName
from ponder.cli.output import complain, printing


def train(
    world: WorldName,
    /,
    *,
    agent: Annotated[
        str | None,
        Parameter(
            help="dqn (the default) or q-learning, with options. See `ponder list`.",
            completer=completers.learners,
        ),
    ] = None,
    seconds: Annotated[
        float | None, Parameter(help="How long to learn. Default: 60, or 5 for a table.")
    ] = None,
    steps: Annotated[
        int | None, Parameter(help="How many actions to learn from, in place of a time.")
    ] = None,
    map: MapName = None,
    settings: SettingOptions = NO_SETTINGS,
    trials: Annotated[int | None, Parameter(help="The size of the final exam. Default: up to 5000.")] = None,
    seeds: Annotated[int | None, Parameter(help="Train this many times, and compare the results.")] = None,
    device: Annotated[str, Parameter(help="cpu or cuda.")] = "cpu",
    threads: Threads = None,
    out: Annotated[
        Path | None, Parameter(help="A folder, in which a stopped run resumes. Default: WORLD-AGENT.")
    ] = None,
    json: Json = False,
) -> None:
    """Have an agent learn a world, and save its policy and its learning curve.

    ponder train tensor-wumpus --agent dqn --seconds 60 --out brain
    ponder run tensor-wumpus --agent brain --explain
    ponder train examples/jugs.py --agent q-learning --seconds 1
    ponder train tensor-wumpus --set unvisited=-1,0 --seeds 5 --seconds 20
    """
    from ponder.arena import training
    from ponder.view.learning import describe

    given = settings.values()
    shared: dict[str, Any] = {
        "seed": given.pop("seed", None),
        "settings": given,
        "map": map,
        "trials": trials,
    }
    shared |= {"seconds": seconds, "steps": steps, "device": device, "threads": threads}
    with printing(json) as printer:
        is_study = seeds is not None or training.is_swept(world, agent, given)
        folder = out or training.usual_folder(world, agent, is_study)
        if is_study:
            from ponder.arena.studies import study

            studied = study(world, agent, seeds=seeds, out=folder, **shared)
            printer.results(studied.records, f"{studied}\n\nThe policies and plots are in {folder}")
            return
        trained = training.train(world, agent, out=folder, **shared)
        for note in trained.notes:
            complain(note)
        printer.result(trained.record, describe(trained.record))
        printer.remark(f"\nThe policy is {trained.record['policy']}, and its curve {folder / 'curve.png'}")
