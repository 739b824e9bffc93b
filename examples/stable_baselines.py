"""Trains Stable-Baselines3's PPO on the tensor Wumpus: python examples/stable_baselines.py [STEPS]"""

import sys

import gymnasium
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import VecNormalize


def caves(layouts):
    def make():
        return gymnasium.make("ponder.gym:TensorWumpus-v0", flat=True, absent=0, unvisited=0, layouts=layouts)

    return make_vec_env(make, n_envs=32, seed=1)


practice = VecNormalize(caves("train"), norm_obs=False)  # PPO expects rewards near 1
model = PPO(
    "MlpPolicy", practice, n_steps=64, batch_size=512, n_epochs=4, learning_rate=2e-3, gamma=0.9, seed=1
)
for when, steps in ("Before", 0), ("After", int(sys.argv[1]) if sys.argv[1:] else 500_000):
    mean, _ = evaluate_policy(model.learn(steps), caves("test"), n_eval_episodes=1000, deterministic=False)
    print(f"{when} training: a mean return of {mean:.1f} on unseen layouts")
