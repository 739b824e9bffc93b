"""How long a command takes when there is next to nothing to do."""

import tempfile
from pathlib import Path

from benchmarks.harness import Row, best_of, command, solve, timed

EXAMPLES = Path(__file__).parents[1] / "examples"
NEW_GAMES = [
    ("jugs.py:Jugs",),
    ("pancakes.py:Pancakes", "--heuristic", "gaps"),
    ("route.py:Route", "--heuristic", "steps_left"),
]


def _first_command(game, *options):
    with tempfile.TemporaryDirectory() as cache:
        return timed(lambda: solve(EXAMPLES / game, *options, "--nodes", 100, cache=cache))[1]


def commands(options):
    _, seconds = best_of(lambda: command("--help"))
    yield Row("ponder --help", f"{seconds:.2f} s", "0.3 s", seconds <= 0.3)
    _, seconds = best_of(lambda: solve("npuzzle", "8 6 7 2 5 4 3 0 1"))
    yield Row("ponder solve, the hardest 8-puzzle, warm", f"{seconds:.2f} s", "1 s", seconds <= 1)
    times = [_first_command(*game, "--agent", agent) for game in NEW_GAMES for agent in ("astar", "idastar")]
    yield Row(
        "a new game's first command: the slowest example", f"{max(times):.1f} s", "5 s", max(times) <= 5
    )
