"""2048: slide tiles together, and merge equal ones."""

from ponder.worlds.game2048.heuristic import orderliness
from ponder.worlds.game2048.rules import Game2048

__all__ = ["Game2048", "orderliness"]
