"""Minimax, for two players with opposed scores."""

from ponder.agents.minimax.minimax import Minimax

__all__ = ["Minimax"]
