"""Connect Four."""

from ponder.worlds.connect4.rules import ConnectFour

__all__ = ["ConnectFour"]
