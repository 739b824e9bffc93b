"""Reads what minimax's table holds, for `treetop.py`. This code runs both compiled and interpreted."""

from dataclasses import dataclass
from typing import Any

from ponder.agents.decider import AT_LEAST, AT_MOST, ESTIMATE, EXACT, UNKNOWN
from ponder.agents.minimax.alpha_beta import BOUND_MASK, DEPTH_SHIFT, IS_COMPLETE, AlphaBeta
from ponder.agents.transpositions import EMPTY
from ponder.agents.treetop import LEAF, UNCOUNTED


@dataclass(frozen=True)
class TableReader:
    """A place is the depth that was left."""

    search: AlphaBeta
    is_solved: bool
    """If so, estimates are left over from earlier searches."""
    counts_visits: bool

    def look(self, depth: int, move: int, state: Any, child: Any) -> tuple[float, int, int, int]:
        search, game, below = self.search, self.search.game, depth - 1 if depth > 1 else LEAF
        if game.is_over(child):
            return float(game.score(child, search.me)), EXACT, UNCOUNTED, LEAF
        value, note = search.table.find(search.key(child))
        bound, is_complete = note & BOUND_MASK, note & IS_COMPLETE != 0
        if note == EMPTY or (not is_complete and (self.is_solved or note >> DEPTH_SHIFT < depth - 1)):
            return 0.0, UNKNOWN, UNCOUNTED, below
        if bound == EXACT and not is_complete:
            bound = ESTIMATE
        if game.player(child) != search.me:  # the table's values are for the player to move
            value, bound = -value, AT_MOST if bound == AT_LEAST else AT_LEAST if bound == AT_MOST else bound
        return search.as_score(value), bound, UNCOUNTED, below
