"""A game on any weighted graph, and answers for it that owe nothing to Ponder."""

import math
import random
from dataclasses import dataclass

import numpy as np

import ponder

NO_EDGE = -1


@dataclass(frozen=True)
class Graph:
    weights: np.ndarray  # NO_EDGE where there is none; node 0 is the start
    goals: np.ndarray
    estimates: np.ndarray

    def start(self):
        return 0

    def actions(self, node):
        for other in range(len(self.weights)):
            if self.weights[node, other] != NO_EDGE:
                yield other

    def result(self, node, other):
        return other

    def cost(self, node, other):
        return self.weights[node, other]

    def is_goal(self, node):
        return self.goals[node]


@ponder.compiled
class CompiledGraph(Graph):
    pass


def listed_estimate(game, node):
    return game.estimates[node]


def costs_to_goal(weights, goals):
    """Bellman and Ford's relaxation."""
    costs = [0 if goal else math.inf for goal in goals]
    edges = [(a, b, w) for a, row in enumerate(weights.tolist()) for b, w in enumerate(row) if w != NO_EDGE]
    for _ in goals:
        for source, target, weight in edges:
            costs[source] = min(costs[source], weight + costs[target])
    return costs


def random_graph(seed, dtype=np.int64):
    """Fields for a graph with cycles and zero costs, whose estimates are admissible but inconsistent."""
    draw = random.Random(seed)
    size, density = draw.randint(1, 9), draw.uniform(0.1, 0.5)
    scale = 0.25 if dtype is np.float64 else 1  # quarters add up exactly
    choices = draw.choice([[0, 0, 1, 2, 5, 9], [3], [1, 2, 3, 7]])
    rows = [
        [draw.choice(choices) * scale if draw.random() < density else NO_EDGE for _ in range(size)]
        for _ in range(size)
    ]
    weights, goals = np.array(rows, dtype), np.array([draw.random() < 0.2 for _ in range(size)])
    estimates = [
        draw.choice([0, 1, 0.5, -1]) * min(cost, 40) - draw.choice([0, 0, 3])
        for cost in costs_to_goal(weights, goals)
    ]
    return weights, goals, np.floor(estimates).astype(dtype)
