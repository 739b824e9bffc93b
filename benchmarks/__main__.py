"""Prints the table of docs/performance.md: each figure beside its target and its peer."""

import argparse
import os
import platform
from pathlib import Path

from benchmarks import (
    caves,
    connect4,
    dqn,
    game2048,
    grading,
    mcts,
    npuzzle,
    q_learning,
    scale,
    ship,
    sokoban,
    sokoban_shortening,
    startup,
    tensor_wumpus,
    user_games,
    viewer,
)
from benchmarks.harness import Options

GROUPS = {
    "Starting": [startup.first_minute, startup.commands, scale.small_calls],
    "Solvers": [npuzzle.korf, npuzzle.generic, npuzzle.large, user_games.speed_up, user_games.everyday],
    "Sokoban": [sokoban.collections, sokoban.microban, sokoban_shortening.shortening],
    "Wumpus worlds": [caves.wumpus, caves.course, caves.inference, caves.python_agents],
    "The ship": [ship.experiment, ship.cores, ship.forecast, ship.scale],
    "Deciders": [
        connect4.exact,
        connect4.no_hooks,
        mcts.speed,
        mcts.strength,
        mcts.users_game,
        game2048.depth_three,
        game2048.default_agent,
    ],
    "Learning": [
        tensor_wumpus.batched,
        tensor_wumpus.one_cave,
        tensor_wumpus.gpu,
        dqn.learning,
        q_learning.one_layout,
        q_learning.any_game,
    ],
    "The viewer": [viewer.viewer],
    "Grading": [grading.overhead, grading.whole_class],
    "Ten times the size": [scale.tenfold],
}
NEED_DATA = [
    *GROUPS["Sokoban"],
    npuzzle.korf,
    npuzzle.generic,
    npuzzle.large,
    caves.course,
    connect4.exact,
    scale.tenfold,
]
NAMES = [each.__name__ for group in GROUPS.values() for each in group]

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("--only", nargs="+", choices=NAMES, default=NAMES)
parser.add_argument(
    "--data", type=Path, default=Path(__file__).parents[2] / "shared" / "data", help="the public test data"
)
parser.add_argument("--ida-peer", type=Path, help="15md_solver, built from github.com/eaburns/search")
parser.add_argument(
    "--astar-peer", type=Path, help="the solver built from github.com/shunjilin/15PuzzleExternalMemorySearch"
)
parser.add_argument("--connect4-peer", type=Path, help="c4solver, built from github.com/PascalPons/connect4")
parser.add_argument("--peer-2048", type=Path, help="github.com/nneonneo/2048-ai, as docs/performance.md says")
parser.add_argument("--puffer-peer", type=Path, help="a folder with PufferLib 2.0's module cy_squared")
arguments = parser.parse_args()
options = Options(**{name: value for name, value in vars(arguments).items() if name != "only"})
os.environ["PONDER_PROGRESS"] = "0"

print(f"Python {platform.python_version()} on {platform.machine()}\n")
print("| work | measured | target | peer, in the same run |\n| --- | --- | --- | --- |")
for title, group in GROUPS.items():
    if chosen := [each for each in group if each.__name__ in arguments.only]:
        print(f"| **{title}** | | | |")
    for benchmark in chosen:
        if benchmark in NEED_DATA and not options.data.is_dir():
            print(f"| {benchmark.__name__} | skipped: there is no folder {options.data} | | |")
            continue
        for row in benchmark(options):
            missed = " (missed)" if row.is_met is False else ""
            print(f"| {row.work} | {row.measured} | {row.target}{missed} | {row.peer} |", flush=True)
