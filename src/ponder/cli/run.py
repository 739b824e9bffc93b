"""`ponder run`"""

from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from ponder.cli.options import (
    NO_SETTINGS,
    HeuristicName,
    Json,
    MapName,
    Nodes,
    Opening,
    Seconds,
    SettingOptions,
    Steps,
    Trial,
    WorldName,
)
from ponder.cli.output import Printer, complain, printing
from ponder.view.text import count

if TYPE_CHECKING:
    from ponder.arena.batch import Episode


def run(
    world: WorldName,
    /,
    *,
    agent: Annotated[
        list[str] | None, Parameter(help="A name with options, or your file.py. One a seat.")
    ] = None,
    trial: Trial = None,
    map: MapName = None,
    explain: Annotated[
        bool, Parameter(help="Show what the agent knows at each step, and why it acts.")
    ] = False,
    heuristic: HeuristicName = None,
    settings: SettingOptions = NO_SETTINGS,
    seconds: Seconds = None,
    nodes: Nodes = None,
    steps: Steps = None,
    opening: Opening = None,
    of: Annotated[int, Parameter(help="In a match: whose trial it is, by the agent's place from 1.")] = 1,
    threads: Annotated[int | None, Parameter(show=False)] = None,
    json: Json = False,
) -> None:
    """Have an agent play one episode, or one on each map.

    ponder run wampa --map S1 --explain
    ponder run connect4 --agent mcts --agent minimax:depth=6 --explain
    ponder run wumpus --agent MyAI.py --seed 7 --trial 12
    """
    from ponder.arena import running

    given = settings.values()
    seed = given.pop("seed", None)
    with printing(json) as printer:
        episodes = running.run(
            world,
            agent,
            seed=seed,
            trial=trial,
            map=map,
            settings=given,
            explain=explain,
            heuristic=heuristic,
            seconds=seconds,
            nodes=nodes,
            steps=steps,
            opening=opening,
            of=of,
        )
        for message in episodes.skipped:
            complain(message)
        for episode in episodes:
            report(episode, printer)
        if map and seed is None:
            printer.remark(f"Any chance in this came from --seed {episodes.seed}.")


def report(episode: "Episode", printer: Printer) -> None:
    from ponder.view.terminal import draw_picture

    for number, (action, percept, thought) in enumerate(episode.steps, 1):
        if thought.picture:
            if number == 1 and thought.picture.legend:
                printer.remark(f"{thought.picture.legend}\n")
            printer.drawing(draw_picture(thought.picture))
        else:
            printer.remark(f"Percept: {_sensed(percept)}")
        heading = "End." if action is None else f"Step {number}: {action}."
        printer.remark(f"{heading} {thought.reason}".rstrip() + "\n")
    actions = count(len(episode.actions), "action")
    summary = f"{episode.name}: {episode.outcome}, score {float(episode.score):,.10g}, {actions}"
    listed = f"\n  {', '.join(episode.actions)}" if episode.actions and not episode.steps else ""
    verdict = f"\n{episode.facts['verdict']}" if "verdict" in episode.facts else ""
    printer.result(episode.record, summary + listed + verdict)


def _sensed(percept: Any) -> str:
    fields = percept._asdict() if hasattr(percept, "_asdict") else {}
    return ", ".join(f"{name}={value}" for name, value in fields.items()) or str(percept)
