"""DQN on the tensor Wumpus: a minute of one core, and then caves that it has never seen."""

import importlib.util

import ponder
from benchmarks.harness import Row

SEED, SECONDS, TRIALS = 2027, 60, 5000


def learning(options):
    if importlib.util.find_spec("torch") is None:
        yield Row("DQN", "skipped: PyTorch is not installed")
        return
    record = ponder.train("tensor-wumpus", "dqn", seconds=SECONDS, seed=SEED, trials=TRIALS, threads=1).record
    mean, best, gold = record["mean"], record["yardstick"]["mean"], record["outcomes"].get("gold", 0) / TRIALS
    work = f"DQN, {SECONDS} s of one core: mean return on {TRIALS:,} unseen layouts"
    yield Row(work, f"{mean:.2f} (`optimal`: {best:.2f})", "96", mean >= 96)
    yield Row("the share in which it finds the gold", f"{gold:.2%}", "99.7%", gold >= 0.997)
    yield Row("its steps a second, learning included", f"{record['steps'] / record['seconds']:,.0f}")
