"""The best policy there is for a small `wumpus` cave of known size.

`floor` numbers the rooms and finds routes, `beliefs` says what can be known and how likely each percept
is, `solving` finds the best move for each belief, `policy` keeps those moves, and `agent` plays them.
"""

from ponder.worlds.caves.agents.optimal.agent import make_player
from ponder.worlds.caves.agents.optimal.policy import expected_score

__all__ = ["expected_score", "make_player"]
