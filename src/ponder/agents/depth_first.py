"""Depth-first search: follow the first action as far as it leads, and only then try the next."""

from dataclasses import dataclass
from typing import Any

from ponder.agents.search import (
    LIMIT,
    ROOT,
    SOLVED,
    UNSOLVABLE,
    Outcome,
    empty_tree,
    failure,
    successors,
)
from ponder.agents.solver import Solver
from ponder.native.budget import Budget
from ponder.native.containers import vector


@dataclass(frozen=True)
class DepthFirst(Solver):
    """Finds some plan, often a very long one. It keeps every state that it visits, so cycles do no harm."""

    def search(self, game: Any, start: Any, budget: Budget) -> Outcome:
        tree, stack, children = empty_tree(game, start), vector((start, ROOT)), vector(start)
        stack.append((start, ROOT))
        while stack:
            state, parent = stack.pop()
            if not tree.add(state, parent):
                continue
            node = len(tree.states) - 1
            if game.is_goal(state):
                return Outcome(SOLVED, tree.path_from(node), False)
            if not budget.expand():
                return failure(LIMIT, start)

            for child, _ in successors(game, state, tree.states[parent], budget):
                children.append(child)
            while children:  # reversed, so that the first action ends up on top
                stack.append((children.pop(), node))
        return failure(UNSOLVABLE, start)
