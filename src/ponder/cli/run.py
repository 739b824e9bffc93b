"""`ponder run`"""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from ponder.cli import completers
from ponder.cli.options import (
    NO_SETTINGS,
    HeuristicName,
    Html,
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
from ponder.cli.replaying import recording
from ponder.core.errors import InputError
from ponder.view.outcomes import episode_summary

if TYPE_CHECKING:
    from ponder.arena.batch import Episode


def run(
    world: WorldName,
    /,
    *,
    agent: Annotated[
        list[str] | None,
        Parameter(
            help="A name with options, or your file.py. One a seat, or several to show side by side.",
            completer=completers.agents,
        ),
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
    threads: Annotated[
        int | None, Parameter(help="The most cores that an agent such as mcts may use.")
    ] = None,
    html: Html = None,
    json: Json = False,
) -> None:
    """Have an agent play one episode, or one on each map.

    ponder run wampa --map S1 --explain
    ponder run connect4 --agent mcts --agent minimax:depth=6 --explain
    ponder run wumpus --agent MyAI.py --seed 7 --trial 12
    ponder run ship --agent bot2 --agent bot4 --html fire.html
    """
    from ponder.arena import running
    from ponder.arena.batch import Allowance

    given = settings.values()
    seed = given.pop("seed", None)
    with printing(json) as printer, recording(html, world, printer, json) as album:
        episodes = running.run(
            world,
            agent,
            seed=seed,
            trial=trial,
            map=map,
            settings=given,
            heuristic=heuristic,
            seconds=seconds,
            nodes=nodes,
            steps=steps,
            opening=opening,
            of=of,
            threads=threads,
        )
        if len(episodes.labels) > 1 and not album:
            raise InputError(
                f"{episodes.world} is for one player. To play several agents, use compare, "
                "or --html to see them side by side."
            )
        for message in episodes.skipped:
            complain(message)
        for number in episodes.trials:
            is_recorded = album is not None and not album.is_full
            played = episodes.play(number, explain or is_recorded, Allowance(abridges=not explain))
            for episode in played:
                report(episode if explain else replace(episode, steps=[]), printer)
            if album:
                album.add_episodes(played, episodes.labels)
        if map and seed is None:
            printer.remark(f"Any chance in this came from --seed {episodes.seed}.")


def report(episode: "Episode", printer: Printer) -> None:
    from ponder.view.terminal import draw_picture

    for number, (action, _, thought) in enumerate(episode.steps, 1):
        if thought.picture:
            if number == 1 and thought.picture.legend:
                printer.remark(f"{thought.picture.legend}\n")
            printer.drawing(draw_picture(thought.picture))
        heading = "End." if action is None else f"Step {number}: {action}."
        printer.remark(f"{heading} {thought.reason}".rstrip() + "\n")
    name = episode.name + (f", {episode.facts['agent']}" if "agent" in episode.facts else "")
    summary = f"{name}: {episode_summary(episode.score, episode.outcome, len(episode.actions))}"
    listed = f"\n  {', '.join(episode.actions)}" if episode.actions and not episode.steps else ""
    verdict = f"\n{episode.facts['verdict']}" if "verdict" in episode.facts else ""
    printer.result(episode.record, summary + listed + verdict)
