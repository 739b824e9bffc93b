"""The best possible play for one who sees the whole cave, by backward induction over the steps left."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ponder.agents.search import ROOT, empty_tree
from ponder.core import bits
from ponder.core.errors import InputError
from ponder.native.containers import fill, recycle_vectors, vector, vectors_in_use
from ponder.native.kernels import always_compiled
from ponder.worlds.tensor_wumpus.game import ACTION_NAMES, State, TensorWumpus
from ponder.worlds.tensor_wumpus.planes import Array
from ponder.worlds.tensor_wumpus.rules import (
    ACTIONS,
    HUNGER,
    MOST_STEPS,
    PLAYING,
    Cave,
    Rules,
    first_of,
    haunts,
    settle,
    walk,
)

MOST_SITUATIONS, OVER = 2_000_000, -1
TOO_MANY = (
    f"With explore_bonus, this cave has over {MOST_SITUATIONS:,} situations, which is too many for "
    "the agent optimal. Choose a smaller size, or no bonus."
)


class Branch(NamedTuple):
    """One way in which an action may turn out."""

    probability: float
    reward: float
    situation: int
    """Its number, or OVER."""


class Model(NamedTuple):
    """Every situation that can come of a cave, with the clock left out. The present one is number 0."""

    branches: list[Branch]
    firsts: list[int]
    """For each situation and action in turn, where its branches begin."""


def model_of(rules: Rules, cave: Cave) -> Model:
    def situation(cave: Cave) -> tuple[int, int, int, int]:
        return cave.adventurer, cave.wumpus, cave.gold, cave.visited if rules.explore_bonus else 0

    known, model = empty_tree(rules, situation(cave)), Model(vector(Branch(0.0, 0.0, 0)), vector(0))
    known.add(situation(cave), ROOT)
    done = 0
    while done < len(known.states):
        if done > MOST_SITUATIONS:
            raise InputError(TOO_MANY)
        here, wumpus, gold, visited = known.states[done]
        before = cave._replace(adventurer=here, wumpus=wumpus, gold=gold, visited=visited, steps=0)
        for action in ACTIONS:
            model.firsts.append(len(model.branches))
            walked, reward = walk(rules, before, action)
            choices = haunts(rules, walked)
            probability = 1 / bits.count(choices)
            while choices:
                after, loss = settle(rules, walked, first_of(choices))
                reached = known.node_of(situation(after), done) if after.ending == PLAYING else OVER
                model.branches.append(Branch(probability, reward + loss, reached))
                choices ^= first_of(choices)
        done += 1
    model.firsts.append(len(model.branches))
    return model


def worth_of(model: Model, situation: int, action: int, later: list[float]) -> float:
    total, at = 0.0, situation * len(ACTIONS) + action
    for each in range(model.firsts[at], model.firsts[at + 1]):
        probability, reward, reached = model.branches[each]
        total += probability * (reward + (0.0 if reached == OVER else later[reached]))
    return total


@always_compiled("the planner of tensor-wumpus")
def plan(rules: Rules, cave: Cave, worths: Array) -> None:
    """Find each action's expected return from here on."""
    mark, model, later, now = vectors_in_use(), model_of(rules, cave), vector(0.0), vector(0.0)
    count = len(model.firsts) // len(ACTIONS)
    fill(later, count, float(HUNGER))  # with no step left
    fill(now, count, 0.0)
    for _ in range(MOST_STEPS - cave.steps - 1):
        has_changed = False
        for situation in range(count):
            now[situation] = max(worth_of(model, situation, action, later) for action in ACTIONS)
            has_changed |= now[situation] != later[situation]
        later, now = now, later
        if not has_changed:
            break
    for action in ACTIONS:
        worths[action] = worth_of(model, ROOT, action, later)
    recycle_vectors(mark)


@dataclass(frozen=True)
class Optimal:
    worths: Array = field(default_factory=lambda: np.zeros(len(ACTIONS)))

    def begin(self, game: TensorWumpus, state: State, seed: int) -> None:
        pass

    def choose(self, game: TensorWumpus, state: State) -> int:
        plan(game.rules, state.cave, self.worths)
        return int(self.worths.argmax())

    @property
    def values(self) -> dict[str, float]:
        return dict(zip(ACTION_NAMES, self.worths.tolist(), strict=True))

    def explain(self) -> str:
        listed = ", ".join(f"{name} {worth:.4g}" for name, worth in self.values.items())
        return f"Expected return from here: {listed}."
