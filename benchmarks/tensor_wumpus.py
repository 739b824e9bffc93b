"""The tensor Wumpus through Gymnasium: a batch, one cave, all cores, and a GPU."""

import importlib.util
import os
import sys

import numpy as np

from benchmarks.harness import Row, best_of

NAME, CAVES, MANY = "ponder.gym:TensorWumpus-v0", 1024, 2**20


def rate(step, actions, repeats=15, finish=lambda: None):
    """In millions of steps a second. The actions are drawn beforehand."""

    def play():
        for each in actions:
            _ = step(each)  # kept until the next, as a caller would
        finish()

    return len(actions) * len(actions[0]) / best_of(play, repeats)[1] / 1e6


def random_actions(steps, count, choices=4):
    return list(np.random.default_rng(2027).integers(0, choices, (steps, count)))


def started(count, name=NAME, **options):
    import gymnasium

    envs = gymnasium.make_vec(name, count, **options)
    envs.reset(seed=1)
    return envs


def puffer_rate(folder):
    """Its C core alone, which writes over its arrays."""
    sys.path.append(str(folder))
    actions, seen = np.zeros(CAVES, np.int32), np.zeros((CAVES, 11 * 11), np.uint8)
    arrays = seen, actions, np.zeros(CAVES, np.float32), np.zeros(CAVES, np.uint8)
    core = importlib.import_module("cy_squared").CySquared(*arrays, CAVES, 11)
    core.reset()
    return rate(
        lambda chosen: (np.copyto(actions, chosen, "unsafe"), core.step()), random_actions(500, CAVES, 5)
    )


def batched(options):
    actions = random_actions(500, CAVES)
    speed, peer = rate(started(CAVES, threads=1).step, actions), ""
    if options.puffer_peer:
        theirs = puffer_rate(options.puffer_peer)
        peer = f"PufferLib's C core {theirs:.1f} M/s; Ponder is {speed / theirs:.2f}x"
    yield Row(
        "`make_vec`, 1,024 caves, random actions", f"{speed:.1f} M steps/s", "60 M/s", speed >= 60, peer
    )
    yield Row("with `copy=False`", f"{rate(started(CAVES, threads=1, copy=False).step, actions):.1f} M/s")
    yield Row("with `size=8`", f"{rate(started(CAVES, threads=1, size=8).step, actions, 3):.1f} M/s")
    for count, copy in (2**16, True), (MANY, True), (MANY, False):
        actions = random_actions(8 * MANY // count, count)
        one, two = (rate(started(count, threads=each, copy=copy).step, actions, 3) for each in (1, 2))
        yield Row(f"{count:,} caves, `copy={copy}`: one core, and two", f"{one:.1f} and {two:.1f} M/s")


def one_cave(options):
    import gymnasium

    def speed_of(name):
        env, actions = gymnasium.make(name), random_actions(1, 50_000)[0].tolist()
        env.reset(seed=1)

        def play():
            for action in actions:
                _, _, terminated, truncated, _ = env.step(action)
                if terminated or truncated:
                    env.reset()

        return len(actions) / best_of(play)[1] / 1000

    ours, theirs = speed_of(NAME), speed_of("FrozenLake-v1")
    peer = f"FrozenLake {theirs:.0f} k/s; Ponder is {ours / theirs:.1f}x"
    yield Row("one cave through `gymnasium.make`", f"{ours:.0f} k steps/s", "2x", ours >= 2 * theirs, peer)


def gpu(options):
    import torch

    if not torch.cuda.is_available():
        yield Row("1 M caves on a GPU", "not measured: there is no GPU here", "8 G steps/s on an H100")
        return
    actions = [torch.tensor(each, device="cuda") for each in random_actions(100, MANY)]
    speed, peer = rate(started(MANY, device="cuda").step, actions, 5, torch.cuda.synchronize) / 1000, ""
    if importlib.util.find_spec("jax"):
        theirs = jax_rate() / 1000
        peer = f"JAX {theirs:.1f} G/s; Ponder is {speed / theirs:.2f}x"
    work = f"1 M caves on {torch.cuda.get_device_name()}"
    yield Row(work, f"{speed:.1f} G steps/s", "8 G/s", speed >= 8, peer)


def jax_rate():
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"  # it shares the GPU with PyTorch
    from benchmarks import jax_wumpus

    caves = jax_wumpus.Caves(MANY)
    actions = [jax_wumpus.jnp.asarray(each) for each in random_actions(100, MANY)]
    return rate(caves.step, actions, 5, caves.finish)
