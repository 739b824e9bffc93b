"""`ponder demo`"""

from ponder.cli.output import printing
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


def demo() -> int:
    """Solve a few puzzles, to show what Ponder does."""
    from rich.console import Console

    from ponder.arena.problems import open_job
    from ponder.arena.solving import solve
    from ponder.view.terminal import draw

    console, status = Console(highlight=False), 0
    with printing(as_json=False) as printer:
        for title, world, source, settings in SHOWS:
            console.print(f"\n{title}\n", style="bold")
            game = open_job(world, source, settings).problems[-1].game
            console.print(draw(game, game.start()), end="\n\n")
            status = max(status, report(solve(world, source, settings=settings), printer))
        printer.remark(
            "\nCompiled code is cached, so a second run is quicker. Next, try: ponder play sokoban"
        )
    return status
