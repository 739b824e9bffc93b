"""Notes the top of a finished search's tree, for people to look at. This runs both compiled and interpreted.

Each decider brings a reader of its own memory, in which a `place` is a number of its own choosing:
`look(place, move, state, child)` gives the child's value, bound, visits and place, or LEAF if nothing is
known below it. `counts_visits` says whether visits or values rank the moves.
"""

from collections.abc import Iterator
from typing import Any

from ponder.agents.decider import ESTIMATE, EXACT, UNKNOWN, Findings
from ponder.core.game import CHANCE
from ponder.native.containers import like, recycle_vectors, vector, vectors_in_use

MOST_MOVES, MOST_BRANCHES = 8, 120
SAMPLED_OUTCOMES = 3  # of more than can be shown, which are much alike
NO_PARENT, LEAF, UNCOUNTED = -1, -1, -1


def note_top(game: Any, root: Any, reader: Any, root_place: int, findings: Findings) -> None:
    """Fill `findings.tree` with the best moves, their replies, and what follows each move's first reply."""
    tree, line, mark, me = findings.tree, findings.line, vectors_in_use(), game.player(root)
    waiting = vector((root, 0, 0, 0, True))
    ranked = vector(((False, 0.0, False, 0.0), 0, 0.0, 0, 0, 0, root))
    waiting.append((root, root_place, NO_PARENT, 0, True))
    done = 0
    while done < len(waiting):
        state, place, parent, ply, is_on_line = waiting[done]
        done, player = done + 1, game.player(state)
        expected = line[ply] if is_on_line and ply < len(line) else -1
        ranked.clear()
        is_sampled = False
        for move, (child, probability) in enumerate(_children(game, state)):
            value, bound, visits, below = reader.look(place, move, state, child)
            is_sampled = player == CHANCE and move >= MOST_MOVES
            if ply == 0:
                value, bound, visits = findings.options[move]
            elif move == expected and not reader.counts_visits and bound != EXACT and bound != ESTIMATE:
                value, bound = findings.value, ESTIMATE  # the line keeps the value, as deep as it was traced
            weight = float(visits) if reader.counts_visits else probability
            if ply == 0 or bound != UNKNOWN or weight > 0:
                rank = move == expected, weight, bound != UNKNOWN, value if player == me else -value
                entry, at = (rank, move, value, bound, visits, below, child), len(ranked)
                ranked.append(entry)
                while at > 0 and ranked[at - 1][0] < rank:
                    ranked[at], at = ranked[at - 1], at - 1
                ranked[at] = entry
                if len(ranked) > MOST_MOVES:
                    ranked.pop()
        width = SAMPLED_OUTCOMES if is_sampled else MOST_MOVES
        for at in range(min(len(ranked), width, MOST_BRANCHES - len(tree))):
            _, move, value, bound, visits, below, child = ranked[at]
            is_followed = ply == 0 or (ply == 1 and at == 0 and (is_on_line or not is_sampled))
            if is_followed and below != LEAF and not game.is_over(child):
                waiting.append((child, below, len(tree), ply + 1, move == expected))
            tree.append((parent, move, value, bound, visits))
    recycle_vectors(mark)


def _children(game: Any, state: Any) -> Iterator[tuple[Any, float]]:
    """Each with its probability, which is 0 for a player's move."""
    if hasattr(game, "outcomes") and game.player(state) == CHANCE:
        for outcome, probability in game.outcomes(state):
            if probability > 0:
                yield like(state, game.result(state, outcome)), float(probability)
    else:
        for action in game.actions(state):
            yield like(state, game.result(state, action)), 0.0
