"""2048: expectimax three moves deep beside the specialised C++, and the default agent."""

import resource
import subprocess
import time

import ponder
from benchmarks.harness import Row
from ponder.worlds.game2048.world import WORLD

SEED, GAMES, SLOW_GAMES = 2027, 500, 30


def played(agent, games):
    """The agent's record, and the processor's seconds for all its games."""
    ponder.compare("2048", [agent], trials=1, seed=SEED, threads=1)
    started = time.process_time()
    record = ponder.compare("2048", [agent], trials=games, seed=SEED, threads=1).records[0]
    return record, time.process_time() - started


def reached(record, tile):
    return (
        sum(count for outcome, count in record["outcomes"].items() if int(outcome) >= tile) / record["trials"]
    )


def played_by_peer(program):
    """The mean score, the share of games that reach 2048, and the processor's seconds a move."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    lines = subprocess.run([program, str(GAMES)], capture_output=True, check=True).stdout.splitlines()
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    scores, tiles, moves = zip(*(map(int, line.split()) for line in lines), strict=True)
    return sum(scores) / GAMES, sum(tile >= 2048 for tile in tiles) / GAMES, seconds / sum(moves)


def depth_three(options):
    record, seconds = played("expectimax:depth=3", GAMES)
    share, each = reached(record, 2048), seconds / GAMES / record["measures"]["steps"]["mean"]
    strength, speed, is_quick = "C++: not given", "C++: not given", None
    if options.peer_2048:
        mean, its_share, its_each = played_by_peer(options.peer_2048)
        strength, is_quick = f"C++ {its_share:.1%}, {mean:,.0f}", each <= 1.2 * its_each
        speed = f"C++ {its_each * 1e6:.1f} µs; Ponder takes {each / its_each:.2f}x"
    yield Row(
        f"2048 at depth 3, {GAMES} games: reaching 2048, and the mean score",
        f"{share:.1%}, {record['mean']:,.0f}",
        "about 95%, 66,000",
        share >= 0.94 and record["mean"] >= 66_000,
        strength,
    )
    yield Row("its time a move", f"{each * 1e6:.1f} µs", "1.2x the peer's", is_quick, speed)


def default_agent(options):
    record, seconds = played(WORLD.episodes.default_agent, SLOW_GAMES)
    share, each = reached(record, 8192), seconds / SLOW_GAMES
    measured = f"{share:.0%} (16384 in {reached(record, 16384):.0%}; mean score {record['mean']:,.0f})"
    yield Row(f"2048's default agent, {SLOW_GAMES} games: reaching 8192", measured, "80%", share >= 0.8)
    yield Row("its time a game", f"{each:.1f} s", "10 s", each <= 10)
