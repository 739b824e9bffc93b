"""Proves the values of nodes, as in MCTS-Solver. This code runs both compiled and interpreted.

A node is proved once all its children are, or once one is worth the `ceiling`: the most that there is.
Few games state their ceiling, and presuming it to be the best score seen makes for much better play. So a
node's proof is a number: the highest ceiling under which it holds. A better score voids the proofs that
relied on there being none, without any being visited.
"""

import math
from typing import Any

from ponder.agents.mcts.payoffs import most_possible, worth
from ponder.agents.mcts.rollouts import TO_FRACTION, next_random
from ponder.agents.mcts.tree import NO_NODE, NOBODY, PROVED, ROOT, Tree
from ponder.core.game import CHANCE
from ponder.native.containers import recycle_vectors, vector, vectors_in_use


def stakes(game: Any, tree: Tree) -> tuple[float, float, float]:
    """A loss, a win and the ceiling. Once the root's value is presumed, what is left is to test that."""
    loss, win = tree.payoffs.loss_and_win(game)
    return loss, win, most_possible(game) if tree.tallies[ROOT][3] >= win else win


def prove(game: Any, tree: Tree, node: int, chooser: int, ceiling: float) -> bool:
    """Fix the node's value, if its children's proofs allow it."""
    first, count, player, _ = tree.links[node]
    proof, best, best_value = PROVED, NO_NODE, -math.inf
    for child in range(first, first + count):
        value, _, _, its_proof = tree.tallies[child]
        proof = min(proof, its_proof)
        if its_proof >= ceiling and value > best_value:
            best, best_value = child, value
    if player != CHANCE and best != NO_NODE:
        proof = max(proof, min(tree.tallies[best][3], best_value))
    if proof < ceiling:
        return False
    tree.links[node] = first, count, player, best - first
    _, doubt, visits, _ = tree.tallies[node]
    value = 0.0 if chooser == CHANCE else proved_value(game, tree, node, chooser)
    tree.tallies[node] = value, doubt, visits, proof
    return True


def proved_value(game: Any, tree: Tree, start: int, player: int) -> float:
    """What a player can expect from the endings that the proof leads to."""
    mark, total = vectors_in_use(), 0.0
    waiting = vector((start, 1.0))
    waiting.append((start, 1.0))
    while len(waiting):
        node, probability = waiting.pop()
        first, count, mover, best = tree.links[node]
        if mover == NOBODY:
            total += probability * worth(game, tree.states[node], player)
        elif mover == CHANCE:
            for child in range(first, first + count):
                waiting.append((child, probability * tree.tallies[child][1]))
        else:
            waiting.append((first + best, probability))
    recycle_vectors(mark)
    return total


def proved_ending(tree: Tree, node: int, random: int) -> Any:
    """One of the endings that a node's proof leads to."""
    first, _, player, best = tree.links[node]
    while player != NOBODY:
        random = next_random(random)
        node = drawn_child(tree, node, random) if player == CHANCE else first + best
        first, _, player, best = tree.links[node]
    return tree.states[node]


def drawn_child(tree: Tree, node: int, random: int) -> int:
    first, count, _, _ = tree.links[node]
    left = random * TO_FRACTION
    for child in range(first, first + count - 1):
        left -= tree.tallies[child][1]
        if left < 0:
            return child
    return first + count - 1
