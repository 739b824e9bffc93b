"""Breadth-first search: try every plan of one action, then of two, and so on."""

from dataclasses import dataclass
from typing import Any

from ponder.agents.search import (
    BATCH,
    LIMIT,
    ROOT,
    SMALL_TREE,
    SOLVED,
    UNSOLVABLE,
    Outcome,
    empty_tree,
    failure,
    successors,
)
from ponder.agents.solver import Solver
from ponder.native.budget import Budget
from ponder.native.containers import expected, unbounded, vector, zero_cost


@dataclass(frozen=True)
class BreadthFirst(Solver):
    """Finds a plan with the fewest actions, and keeps every state that it reaches.

    The plan is also a cheapest one if all actions cost the same.
    """

    def search(self, game: Any, start: Any, budget: Budget) -> Outcome:
        return breadth_first(game, start, budget, unbounded(0))


def breadth_first(game: Any, start: Any, budget: Budget, most_nodes: float) -> Outcome:
    zero = zero_cost(game, start)
    tree, children = empty_tree(game, start), vector((start, ROOT))
    tree.add(start, ROOT)
    goal = ROOT if game.is_goal(start) else -1
    cheapest, dearest = unbounded(zero), zero

    # Nodes are numbered in order of arrival, so the tree is its own queue.
    node = layer_end = 0
    while node < len(tree.states):
        # Once a goal is found, only a cheaper action in the rest of its parent's layer could beat it.
        if goal >= 0 and (node == layer_end or cheapest < dearest or not hasattr(game, "cost")):
            break
        if node == layer_end:
            layer_end = len(tree.states)

        children.clear()
        batch_end = min(node + (1 if len(tree.states) < SMALL_TREE else BATCH), layer_end)
        while node < batch_end:
            if node >= most_nodes or not budget.expand():
                return failure(LIMIT, start) if goal < 0 else Outcome(SOLVED, tree.path_from(goal), False)
            for child, step in successors(game, tree.states[node], tree.states[tree.parents[node]], budget):
                cheapest, dearest = min(cheapest, step), max(dearest, step)
                children.append((child, node))
            node += 1
        for child, parent in expected(tree.index, children):
            if tree.add(child, parent) and goal < 0 and game.is_goal(child):
                goal = len(tree.states) - 1

    if goal < 0:
        return failure(UNSOLVABLE, start)
    return Outcome(SOLVED, tree.path_from(goal), cheapest >= dearest)
