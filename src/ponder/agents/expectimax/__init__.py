"""Expectimax, for games with chance."""

from ponder.agents.expectimax.expectimax import Expectimax

__all__ = ["Expectimax"]
