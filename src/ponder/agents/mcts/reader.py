"""Reads the nodes of MCTS's tree, for `treetop.py`. This code runs both compiled and interpreted."""

from dataclasses import dataclass
from typing import Any

from ponder.agents.decider import ESTIMATE, EXACT, UNKNOWN
from ponder.agents.mcts.payoffs import most_possible
from ponder.agents.mcts.proofs import proved_value
from ponder.agents.mcts.tree import ROOT, Tree
from ponder.agents.treetop import LEAF

MOST_LEVELS, LEAST_SHARE = 2, 0.75


@dataclass(frozen=True)
class NodeReader:
    """A place is a node."""

    game: Any
    tree: Tree
    counts_visits: bool

    def look(self, node: int, move: int, state: Any, child_state: Any) -> tuple[float, int, int, int]:
        first, _, chooser, _ = self.tree.links[node]
        child = first + move
        value, bound = self.worth(child, chooser, MOST_LEVELS)
        return value, bound, self.tree.tallies[child][2], child if self.tree.links[child][1] else LEAF

    def worth(self, node: int, chooser: int, levels: int) -> tuple[float, int]:
        """To the root's player. A node keeps only its chooser's value, so another's comes from below it."""
        game, tree, me = self.game, self.tree, self.tree.links[ROOT][2]
        value, _, visits, proof = tree.tallies[node]
        if proof >= tree.payoffs.loss_and_win(game)[1]:
            value = value if chooser == me else proved_value(game, tree, node, me)
            return value, EXACT if proof >= most_possible(game) else ESTIMATE
        if chooser == me:
            return value, ESTIMATE if visits else UNKNOWN
        first, count, player, _ = tree.links[node]
        total, counted, passed = 0.0, 0, 0
        for child in range(first, first + count * (levels > 0)):
            if its_visits := tree.tallies[child][2]:
                value, bound = self.worth(child, player, levels - 1)
                passed += its_visits
                if bound != UNKNOWN:
                    total, counted = total + value * its_visits, counted + its_visits
        if counted == 0 or counted < LEAST_SHARE * passed:  # a mean of the few would mislead
            return 0.0, UNKNOWN
        return total / counted, ESTIMATE
