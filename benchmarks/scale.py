"""Whole commands at a usual size and at ten times that, and calls that have next to nothing to do."""

import random
import tempfile
from pathlib import Path

import ponder
from benchmarks.harness import Row, best_of, measured
from examples.jugs import Jugs
from ponder.worlds.connect4 import ConnectFour

CALLS = 1000


def _jobs(data, folder):
    """Each has a name, a usual size, and what makes a command of a size."""
    levels = (data / "sokoban" / "sets" / "boxoban_hard_000.txt").read_text("utf-8").strip().split("\n\n")
    positions = (data / "connect4" / "Test_L3_R1").read_text("utf-8").splitlines()
    draw, one_core = random.Random(2027), ("--threads", 1)

    def solving(world, make_text):
        def command(size):
            (file := folder / f"{world}{size}.txt").write_text(make_text(size), "utf-8")
            return "solve", world, file, *one_core

        return command

    def boards(size):
        return "\n".join(" ".join(map(str, draw.sample(range(9), 9))) for _ in range(size))

    def comparing(world, *agents):
        entered = [f"--agent={each}" for each in agents]
        return lambda size: (
            *("compare", world, *entered, "--trials", size, "--seed", 1, *one_core),
            *("--out", folder / f"{world}{size}"),
        )

    def generating(size):
        return "generate", "ship", "--count", size, "--seed", 1, "--out", folder / f"maps{size}"

    return [
        ("`solve`: random 8-puzzles", 1000, solving("npuzzle", boards)),
        ("`solve`: Boxoban levels", 100, solving("sokoban", lambda size: "\n\n".join(levels[:size]))),
        (
            "`solve`: Connect Four endgames",
            100,
            solving("connect4", lambda size: "\n".join(positions[:size])),
        ),
        ("`compare --out`: two Wumpus agents, trials", 100_000, comparing("wumpus", "logic", "cautious")),
        (
            "`compare --out`: a Connect Four match, games",
            200,
            comparing("connect4", "minimax:depth=4", "random"),
        ),
        ("`generate`: ships", 1000, generating),
    ]


def tenfold(options):
    with tempfile.TemporaryDirectory() as folder:
        for name, size, command in _jobs(options.data, Path(folder)):
            measured(*command(size // 2))  # compiles
            (_, usual, its_peak), (_, large, peak) = (measured(*command(each)) for each in (size, 10 * size))
            both = f"{usual:.1f} s and {its_peak:.0f} MB; {large:.1f} s and {peak:.0f} MB"
            yield Row(f"{name}, {size:,} and {10 * size:,}", both, "under 10x", large < 10 * usual)


def small_calls(options):
    jugs, game = Jugs(), ConnectFour()
    session = ponder.Minimax(depth=1).session(game)
    for name, call in [
        ("`solve` of a tiny compiled puzzle", lambda: ponder.AStar().solve(jugs)),
        ("`decide`, one move deep", lambda: ponder.Minimax(depth=1).decide(game)),
        ("the same, in a session", lambda: session.decide(wants_line=False)),
    ]:
        seconds = best_of(lambda call=call: [call() for _ in range(CALLS)])[1]
        yield Row(name, f"{seconds / CALLS * 1e6:.0f} µs a call")
