"""Prints each figure beside its target and its peer."""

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
    ship,
    sokoban,
    sokoban_shortening,
    startup,
    tensor_wumpus,
    user_games,
    viewer,
)
from benchmarks.harness import Options

NEED_DATA = [
    npuzzle.korf,
    npuzzle.generic,
    npuzzle.large,
    sokoban.microban,
    sokoban.collections,
    sokoban_shortening.shortening,
    caves.course,
    connect4.exact,
]
BENCHMARKS = {
    each.__name__: each
    for each in [
        *NEED_DATA,
        caves.wumpus,
        caves.inference,
        caves.python_agents,
        ship.experiment,
        ship.forecast,
        ship.cores,
        ship.scale,
        connect4.no_hooks,
        game2048.depth_three,
        game2048.default_agent,
        mcts.speed,
        mcts.strength,
        mcts.users_game,
        tensor_wumpus.batched,
        tensor_wumpus.one_cave,
        tensor_wumpus.gpu,
        dqn.learning,
        q_learning.one_layout,
        q_learning.any_game,
        user_games.speed_up,
        startup.commands,
        viewer.viewer,
        grading.overhead,
        grading.whole_class,
    ]
}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("--only", nargs="+", choices=BENCHMARKS, default=list(BENCHMARKS))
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

print(f"Python {platform.python_version()} on {platform.machine()}, one core\n")
print("| work | measured | target | peer, in the same run |\n| --- | --- | --- | --- |")
for name in arguments.only:
    if BENCHMARKS[name] in NEED_DATA and not options.data.is_dir():
        print(f"| {name} | skipped: there is no folder {options.data} | | |")
        continue
    for row in BENCHMARKS[name](options):
        missed = " (missed)" if row.is_met is False else ""
        print(f"| {row.work} | {row.measured} | {row.target}{missed} | {row.peer} |", flush=True)
