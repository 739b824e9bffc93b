"""`ponder demo`"""

import tempfile
from pathlib import Path

from ponder.cli.output import Printer, printing
from ponder.cli.solve import report

SHOWS: list[tuple[str, str, str | None, dict[str, object]]] = [
    ("One of the two hardest 8-puzzles, by IDA*", "npuzzle", "8 6 7 / 2 5 4 / 3 _ 1", {}),
    ("A scrambled 24-puzzle, by beam search", "npuzzle", None, {"size": "5x5", "seed": 1}),
    (
        "Ten Sokoban levels in the fewest pushes, by A*; this is the last",
        "sokoban",
        None,
        {"optimal": "pushes"},
    ),
]
SWEEP = "0:1:0.05"


def demo() -> int:
    """Solve a few puzzles, play a Wumpus game, and run an experiment, to show what Ponder does.

    ponder demo
    """
    from rich.console import Console

    from ponder.arena.problems import open_job
    from ponder.arena.running import run
    from ponder.arena.solving import solve
    from ponder.view.terminal import draw, draw_picture

    console, status = Console(highlight=False), 0
    with printing(as_json=False) as printer:
        for title, world, source, settings in SHOWS:
            console.print(f"\n{title}\n", style="bold")
            game = open_job(world, source, settings).problems[-1].game
            console.print(draw(game, game.start()), end="\n\n")
            status = max(status, report(solve(world, source, settings=settings), printer))

        console.print("\nA Wumpus game, at the moment of the shot\n", style="bold")
        (episode,) = run("wampa", map="S3", explain=True)
        thought = episode.steps[episode.actions.index("shoot")].thought
        assert thought.picture
        console.print(draw_picture(thought.picture))
        printer.remark(f"{thought.picture.legend}\n{thought.reason}")
        printer.remark(f"It ends as {episode.outcome}, with {episode.score} points.")

        console.print("\nThe burning ship: four bots, as the fire gets quicker\n", style="bold")
        _experiment(printer)
        printer.remark(
            "\nCompiled code is cached, so a second run is quicker. Next, try: ponder play sokoban"
        )
    return status


def _experiment(printer: Printer) -> None:
    from ponder.arena.comparing import compare
    from ponder.view.standings import describe

    bots, folder = ["bot1", "bot2", "bot3", "bot4"], Path(tempfile.mkdtemp(prefix="ponder-demo-"))
    command = f"ponder compare ship --agent {' --agent '.join(bots)} --set q={SWEEP} --trials 100 --seed 1"
    done = compare("ship", bots, settings={"q": SWEEP}, trials=100, seed=1, out=folder, command=command)
    printer.remark(describe("ship", done.records, done.overall, done.design.swept))
    printer.remark(f"\nThe report is {folder / 'report.html'}")
