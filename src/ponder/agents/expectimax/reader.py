"""Reads what expectimax has rated, for `treetop.py`. This code runs both compiled and interpreted."""

from dataclasses import dataclass
from typing import Any

from ponder.agents.decider import ESTIMATE, EXACT, UNKNOWN
from ponder.agents.expectimax.lookahead import MOST_DRAWS, Lookahead
from ponder.agents.expectimax.ratings import NEVER
from ponder.agents.treetop import LEAF, UNCOUNTED
from ponder.core.game import CHANCE


@dataclass(frozen=True)
class RatingReader:
    """A place is the depth that was left, times MOST_DRAWS, plus chance's moves since a player's."""

    lookahead: Lookahead
    counts_visits: bool

    def look(self, place: int, move: int, state: Any, child: Any) -> tuple[float, int, int, int]:
        lookahead, game = self.lookahead, self.lookahead.game
        depth, draws, is_drawn = place // MOST_DRAWS, place % MOST_DRAWS, game.player(state) == CHANCE
        if depth == 0:  # the search stopped before chance's move
            return 0.0, UNKNOWN, UNCOUNTED, LEAF
        depth, draws = (depth, draws + 1) if is_drawn else (depth - 1, 0)
        if depth == 0 or game.is_over(child):
            is_found, rating = True, lookahead.at_a_glance(child)
        elif depth == 1 and game.player(child) != CHANCE:  # the table does not keep all of these
            is_found, rating = True, lookahead.last_move(child)
        else:
            is_found, rating = lookahead.recall(child, depth, draws)
        bound = UNKNOWN if not is_found else EXACT if rating.height < NEVER else ESTIMATE
        below = depth * MOST_DRAWS + draws if depth > 0 or game.player(child) == CHANCE else LEAF
        return rating.value if is_found else 0.0, bound, UNCOUNTED, below
