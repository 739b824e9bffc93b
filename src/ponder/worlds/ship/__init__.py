"""The burning ship: a bot must reach a button before the fire reaches either."""

from ponder.worlds.ship.rules import Ship

__all__ = ["Ship"]
