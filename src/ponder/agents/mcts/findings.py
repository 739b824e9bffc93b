"""Reads the move to play from MCTS's trees. This code runs both compiled and interpreted."""

import math
from typing import Any

from ponder.agents.decider import ESTIMATE, EXACT, UNKNOWN, Findings, no_tree
from ponder.agents.mcts.payoffs import most_possible
from ponder.agents.mcts.reader import NodeReader
from ponder.agents.mcts.tree import AT_ROOT, NO_NODE, ROOT, Tree
from ponder.agents.treetop import note_top
from ponder.native.containers import vector


def findings_of(game: Any, tree: Tree, wants_top: bool) -> Findings:
    loss, win = tree.payoffs.loss_and_win(game)
    options, line = vector((0.0, 0, 0)), vector(0)
    first, count, _, _ = tree.links[ROOT]
    for child in range(first, first + count):
        value, _, visits, proof = tree.tallies[child]
        options.append(
            (value, EXACT if proof >= most_possible(game) else ESTIMATE if visits else UNKNOWN, visits)
        )
    node = ROOT
    while tree.links[node][1] and tree.links[node][2] >= 0:
        first, node = tree.links[node][0], _best_child(tree, node, loss, win)
        line.append(node - first)
    is_exact = tree.tallies[ROOT][3] >= most_possible(game)
    findings = Findings(
        line[0], options[line[0]][0], is_exact, len(line), tree.simulations[AT_ROOT], options, line, no_tree()
    )
    if wants_top:
        note_top(game, tree.states[ROOT], NodeReader(game, tree, True), ROOT, findings)
    return findings


def _best_child(tree: Tree, node: int, loss: float, win: float) -> int:
    """The most visited, whose mean is the one to trust, unless another is proved to be as good."""
    first, count, _, _ = tree.links[node]
    favourite, most = NO_NODE, (-1, -math.inf)
    proved, best = NO_NODE, (-math.inf, 0)
    for child in range(first, first + count):
        value, _, visits, proof = tree.tallies[child]
        if proof < win:
            if (visits, value) > most:
                favourite, most = child, (visits, value)
        elif (rank := (value, -visits if value >= win else visits)) > best:
            proved, best = child, rank  # a short proof is a quick end: seek it to win, and else put it off
    is_as_good = best[0] >= win or (best[0] > loss and (best[0] >= most[1] or most[0] == 0))
    return proved if favourite == NO_NODE or is_as_good else favourite


def merged(one: Findings, other: Findings) -> Findings:
    """Pool two trees' results into the options of the first, and take the better of their choices."""
    options = one.options
    for at in range(len(options)):
        (value, bound, visits), (its_value, its_bound, its_visits) = options[at], other.options[at]
        if bound != EXACT and (its_bound == EXACT or bound == UNKNOWN):
            value, bound = its_value, its_bound
        elif bound != EXACT:
            value += (its_value - value) * its_visits / (visits + its_visits)
        options[at] = value, bound, visits + its_visits
    is_better = other.is_exact or (
        options[other.choice][1] != UNKNOWN and options[other.choice][0] > options[one.choice][0]
    )
    choice, _, is_exact, depth, _, _, line, top = other if is_better and not one.is_exact else one
    return Findings(choice, options[choice][0], is_exact, depth, one.nodes + other.nodes, options, line, top)
