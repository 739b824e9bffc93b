"""Monte Carlo tree search, for any game."""

from ponder.agents.mcts.mcts import MCTS

__all__ = ["MCTS"]
