"""How long a command takes when there is next to nothing to do."""

import os
import subprocess
import sys
import tempfile
import time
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


def first_minute(options):
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"PONDER_CACHE": folder, "TMPDIR": folder}
        line, started = [sys.executable, "-m", "ponder", "demo"], time.perf_counter()
        with subprocess.Popen(line, stdout=subprocess.PIPE, env=environment) as demo:
            results = [time.perf_counter() - started for each in demo.stdout if b"solved in" in each]
        seconds = time.perf_counter() - started
    assert demo.returncode == 0
    yield Row(
        "`ponder demo` with an empty cache: its first result", f"{results[0]:.1f} s", "15 s", results[0] <= 15
    )
    yield Row("its end", f"{seconds:.0f} s", "90 s", seconds <= 90)


def commands(options):
    _, seconds = best_of(lambda: command("--help"))
    yield Row("`ponder --help`", f"{seconds:.2f} s", "0.3 s", seconds <= 0.3)
    _, seconds = best_of(lambda: solve("npuzzle", "8 6 7 2 5 4 3 0 1"))
    yield Row("`ponder solve`, the hardest 8-puzzle, warm", f"{seconds:.2f} s", "1 s", seconds <= 1)
    times = [_first_command(*game, "--agent", agent) for game in NEW_GAMES for agent in ("astar", "idastar")]
    yield Row(
        "a new game's first command: the slowest example", f"{max(times):.1f} s", "5 s", max(times) <= 5
    )
