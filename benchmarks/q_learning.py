"""Tabular Q-learning on one cave of the tensor Wumpus, and the speed of any game as an environment."""

import tempfile
import time
from pathlib import Path

import ponder
from benchmarks.harness import Row
from ponder.arena.environments import environments_of, q_learner
from ponder.arena.stage import Stage
from ponder.worlds.catalog import find_world

LAYOUTS, STEPS = 1000, 100_000


def trained(stage, seed, steps=STEPS):
    learner = q_learner(stage, seed)
    while learner.steps < steps:
        learner.learn(learner.steps / steps)
    return learner.policy()


def greedy_score(policy, game, state):
    while not game.is_over(state):
        state = game.result(state, int(policy.values(game, state).argmax()))
    return game.score(state)


def one_layout(options):
    world = find_world("tensor-wumpus")
    game, optimal, seconds = Stage(world, {}, 0).game, 0, []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "cave.txt")
        for seed in range(LAYOUTS):
            path.write_text(world.episodes.maps.write(game.draw(seed)))
            stage = Stage(world, {}, 0, str(path))
            if not seed:
                trained(stage, seed, 1)
            started = time.process_time()
            policy = trained(stage, seed)
            seconds.append(time.process_time() - started)
            (best,) = ponder.run(world.name, "optimal", map=path, seed=0)
            optimal += greedy_score(policy, *stage.start(0)) == best.score
    yield Row(
        f"Q-learning on one cave, {STEPS:,} steps: of {LAYOUTS:,} caves, those played optimally",
        f"{optimal:,}, in {sum(seconds) / LAYOUTS:.3f} s each ({max(seconds):.3f} s at most)",
        "all, in 0.1 s",
        optimal == LAYOUTS and max(seconds) <= 0.1,
    )


def any_game(options):
    for name in "2048", "connect4", "ship":
        games = environments_of(Stage(find_world(name), {}, 0), 16)
        for _ in range(2):  # the first round compiles the drawing of ships
            feedback, started = games.reset(0), time.process_time()
            for _ in range(1000):
                feedback = games.step(feedback.masks.argmax(1))
        yield Row(f"{name} as an environment", f"{16_000 / (time.process_time() - started):,.0f} steps/s")
