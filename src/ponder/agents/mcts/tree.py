"""The tree that MCTS grows, as vectors indexed by node. This code runs both compiled and interpreted.

A node's children lie side by side, after it, in the order of the game's actions.
"""

import math
from dataclasses import dataclass
from typing import Any

from ponder.agents.decider import NO_ACTIONS
from ponder.agents.mcts.payoffs import Payoffs, new_payoffs
from ponder.agents.mcts.rollouts import next_random
from ponder.agents.outcomes import checked, require_certainty
from ponder.core.errors import GameError
from ponder.core.game import CHANCE
from ponder.core.values import same
from ponder.native.containers import (
    bytes_each,
    fill,
    lasting_vector,
    like,
    recycle_vectors,
    reserve,
    vector,
    vectors_in_use,
)

ROOT, NO_NODE = 0, -1
NOBODY = -2  # moves in a finished game
UNPROVED, PROVED = -math.inf, math.inf
UNTRIED = 1e30  # the doubt about a node with no visits
IN_GAME, AT_ROOT = range(2)
RECORD_BYTES = 72  # a node's tally and links, and its mark while the tree is cut down


@dataclass(frozen=True)
class Tree:
    states: list[Any]
    tallies: list[tuple[float, float, int, float]]
    """A node's value, doubt, visits and proof.

    The value is for the player who chose the node: its mean payoff, until it is proved. The doubt is
    1 / sqrt(visits), or for an outcome of chance its probability. See `proofs.py` for the proof.
    """
    links: list[tuple[int, int, int, int]]
    """A node's first child, how many it has, who moves there, and which action its proof takes."""
    simulations: list[int]
    """How many were run IN_GAME, and AT_ROOT."""
    payoffs: Payoffs
    path: list[tuple[int, int, int]]
    """The steps of one simulation: a node, who chose it, and a proved sibling that is better, if any."""

    def move_to(self, game: Any, state: Any, is_first: bool) -> None:
        """Make this state the root, and keep what is known below it."""
        if not is_first and same(self.states[ROOT], state):
            return
        node = NO_NODE if is_first else self._find(game, state)
        if node == NO_NODE:
            self.states.clear()
            self.tallies.clear()
            self.links.clear()
            self.payoffs.clear()
            fill(self.simulations, 2, 0)
            self._add(game, state, CHANCE, UNTRIED)
        else:
            self._keep_below(node)
            self.payoffs.forget_ranges()
            self.simulations[AT_ROOT] = 0

    def nodes_in(self, megabytes: float) -> int:
        return int(min(megabytes, 2.0**40) * 2**20) // (RECORD_BYTES + bytes_each(self.states))

    def make_room(self, nodes: int) -> None:
        """Room costs nothing until it is used, while moving a large tree could overrun a time limit."""
        reserve(self.states, nodes)
        reserve(self.tallies, nodes)
        reserve(self.links, nodes)

    def expand(self, game: Any, node: int, random: int) -> None:
        """Add all the node's children. They will first be tried in a random order."""
        state, player, first = self.states[node], self.links[node][2], len(self.states)
        if hasattr(game, "outcomes") and player == CHANCE:
            total = 0.0
            for outcome, probability in game.outcomes(state):
                if checked(probability) > 0:
                    self._add(game, like(state, game.result(state, outcome)), player, float(probability))
                total += probability
            require_certainty(total)
        else:
            for action in game.actions(state):
                random = next_random(random)
                self._add(game, like(state, game.result(state, action)), player, UNTRIED * (1 + random))
            if len(self.states) == first:
                raise GameError(NO_ACTIONS)
        self.links[node] = first, len(self.states) - first, player, 0

    def _add(self, game: Any, state: Any, chooser: int, doubt: float) -> None:
        player, value, proof = NOBODY, 0.0, UNPROVED
        if game.is_over(state):
            self.payoffs.note(game, state)
            value, proof = 0.0 if chooser == CHANCE else self.payoffs.latest[chooser], PROVED
        else:
            player = int(game.player(state))
            if player < (CHANCE if hasattr(game, "outcomes") else 0):
                raise GameError("player() must give 0, 1, ..., or CHANCE in a game that has outcomes().")
            self.payoffs.meet(player)
        self.states.append(state)
        self.tallies.append((value, doubt, 0, proof))
        self.links.append((0, 0, player, 0))

    def _find(self, game: Any, state: Any) -> int:
        """Of the nodes that hold this state, the one of which most is known."""
        found, most, win = NO_NODE, -1.0, self.payoffs.loss_and_win(game)[1]
        for node in range(len(self.states)):
            if same(self.states[node], state):
                _, _, visits, proof = self.tallies[node]
                if (known := math.inf if proof >= win else float(visits)) > most:
                    found, most = node, known
        return found

    def _keep_below(self, root: int) -> None:
        """Slide the nodes that stay to the front. One pass will do, since parents come first."""
        mark, kept = vectors_in_use(), 0
        parents = vector(0)  # where each staying node's parent now is
        fill(parents, len(self.states), NO_NODE)
        for node in range(root, len(self.states)):
            parent = parents[node]
            if parent == NO_NODE and node != root:
                continue
            if node != root and self.links[parent][0] == node:
                _, count, player, best = self.links[parent]
                self.links[parent] = kept, count, player, best
            self.states[kept], self.tallies[kept] = self.states[node], self.tallies[node]
            first, count, _, _ = self.links[kept] = self.links[node]
            for child in range(first, first + count):
                parents[child] = kept
            kept += 1
        for _ in range(kept, len(self.states)):
            self.states.pop()
            self.tallies.pop()
            self.links.pop()
        recycle_vectors(mark)


def new_tree(state: Any) -> Tree:
    tallies, links = lasting_vector((0.0, 0.0, 0, 0.0)), lasting_vector((0, 0, 0, 0))
    return Tree(
        lasting_vector(state), tallies, links, lasting_vector(0), new_payoffs(), lasting_vector((0, 0, 0))
    )
