"""The sliding-tile puzzles."""

import csv
import statistics
import subprocess
import sys
import tempfile

import slidingpuzzle

import ponder
from benchmarks import peers
from benchmarks.harness import REPEATS, Row, best_of, solve, timed
from ponder.worlds.npuzzle import NPuzzle, manhattan


def _published(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


def _rate(solver, game, counted):
    return max(getattr(plan, counted) / plan.seconds for plan in (solver.solve(game) for _ in range(REPEATS)))


def _beside(ours, peer, program, game):
    if not program:
        return "C++: not given"
    theirs = max(
        nodes / seconds for nodes, seconds in (peer(program, game.board.tiles) for _ in range(REPEATS))
    )
    return f"C++ {theirs / 1e6:.3g} M/s; Ponder is {ours / theirs:.2f}x"


def korf(options):
    path = options.data / "npuzzle" / "korf100.csv"
    with tempfile.TemporaryDirectory() as cache:
        records, cold = timed(lambda: solve("npuzzle", path, "--goal", "blank-first", cache=cache))
        records, warm = best_of(lambda: solve("npuzzle", path, "--goal", "blank-first", cache=cache))
    assert [(each["cost"], each["optimal"]) for each in records] == [
        (int(row["optimal"]), True) for row in _published(path)
    ]
    yield Row("Korf's 100, optimal, the whole command", f"{warm:.2f} s", "3 s", warm <= 3)
    yield Row("building its tables, compiling included", f"{cold - warm:.1f} s", "40 s", cold - warm <= 40)


def generic(options):
    first, second = _published(options.data / "npuzzle" / "korf100.csv")[:2]
    game = NPuzzle(first["tiles"], "blank-first")
    rate = _rate(ponder.IDAStar(manhattan), game, "generated")
    peer = _beside(rate, peers.idastar_in_cpp, options.ida_peer, game)
    yield Row("IDA*, Manhattan, Korf 1", f"{rate / 1e6:.0f} M generated/s", "120 M/s", rate >= 120e6, peer)

    game = NPuzzle(second["tiles"], "blank-first")
    rate = _rate(ponder.AStar(manhattan), game, "expanded")
    peer = _beside(rate, peers.astar_in_cpp, options.astar_peer, game)
    yield Row("A*, Manhattan, Korf 2", f"{rate / 1e6:.2f} M expanded/s", "3.3 M/s", rate >= 3.3e6, peer)
    line = [sys.executable, "-m", "benchmarks.astar_memory", second["tiles"]]
    size = float(subprocess.run(line, capture_output=True, check=True).stdout)
    yield Row("its peak memory", f"{size:.1f} bytes a state", "48 bytes", size <= 48)

    game = NPuzzle("8 6 7 2 5 4 3 0 1")
    board = slidingpuzzle.from_iter(3, 3, game.board.tiles)
    _, theirs = best_of(lambda: slidingpuzzle.search(board, "a*", heuristic=slidingpuzzle.manhattan_distance))
    _, ours = best_of(lambda: ponder.AStar(manhattan).solve(game))
    peer = f"slidingpuzzle {theirs * 1e3:.0f} ms; Ponder is {theirs / ours:.0f}x"
    yield Row("A*, Manhattan, the hardest 8-puzzle", f"{ours * 1e3:.1f} ms", peer=peer)


def large(options):
    path = options.data / "npuzzle" / "korf_felner_24puzzle50.csv"
    records = solve("npuzzle", path, "--goal", "blank-first")
    slowest = max(each["seconds"] for each in records)
    ratio = statistics.mean(
        each["cost"] / int(row["optimal"]) for each, row in zip(records, _published(path), strict=True)
    )
    yield Row("the 50 24-puzzles: the slowest", f"{slowest:.2f} s", "1 s", slowest <= 1)
    yield Row("their lengths over the optimal ones", f"{ratio:.3f}", "1.25", ratio <= 1.25)
