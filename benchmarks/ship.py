"""The burning ship: the document's experiment, the forecast bot, two cores, and large ships."""

import subprocess
import sys

import ponder
from benchmarks.harness import Row, best_of, command

BOTS, SWEEP, SEED = ["bot1", "bot2", "bot3", "bot4"], "0:1:0.05", 2027
ONE_SIZE = """
import ponder
from benchmarks.astar_memory import peak_bytes
def play(trials):
    return ponder.compare("ship", trials=trials, seed=1, settings={"size": %d}, threads=1).records[0]
play(1)
import time; started = time.perf_counter(); play(20)
print((time.perf_counter() - started) / 20, peak_bytes() / 2**20)
"""


def sweep(agents, trials, threads=1):
    return ponder.compare("ship", agents, trials=trials, seed=SEED, settings={"q": SWEEP}, threads=threads)


def experiment(options):
    sweep(BOTS, 1)
    seconds = best_of(lambda: sweep(BOTS, 100))[1]
    yield Row("ship: 21 values of q, 100 trials, bots 1 to 4", f"{seconds:.2f} s", "3 s", seconds <= 3)
    line = ["compare", "ship", *(f"--agent={each}" for each in BOTS), f"--set=q={SWEEP}", "--trials=100"]
    seconds = best_of(lambda: command(*line, "--threads=1"))[1]
    yield Row("the same, as a whole command", f"{seconds:.2f} s", "3 s", seconds <= 3)


def forecast(options):
    comparison = sweep(["bot3", "forecast", "clairvoyant"], 4000)
    low, middle, high = (each["mean"] for each in comparison.overall)
    share, each = (middle - low) / (high - low), comparison["forecast"]["seconds"] / 84
    measured = f"{share:.1%} ({low:.2%}, {middle:.2%}, {high:.2%})"
    yield Row("`forecast`'s share of the gap from `bot3` to `clairvoyant`", measured, "87%", share >= 0.87)
    yield Row("its time a trial, over those 84,000", f"{each:.2f} ms", "2 ms", each <= 2)


def cores(options):
    sweep(BOTS, 1)
    one, two = (best_of(lambda threads=threads: sweep(BOTS, 500, threads), 2)[1] for threads in (1, 2))
    yield Row(
        "two cores against one: that experiment at 500 trials", f"{one / two:.2f}x", "1.8x", one / two >= 1.8
    )


def scale(options):
    ponder.compare("ship", trials=1)
    for size in 50, 250, 500, 1000:
        ran = subprocess.run([sys.executable, "-c", ONE_SIZE % size], capture_output=True, check=True)
        seconds, megabytes = map(float, ran.stdout.split())
        measured = f"{seconds * 1000:,.1f} ms ({seconds / size**2 * 1e6:.2f} µs a cell), {megabytes:.0f} MB"
        target = ("500 MB", megabytes < 500) if size == 500 else ()
        yield Row(f"a trial of `forecast` at size {size:,}, q = 0.3", measured, *target)
