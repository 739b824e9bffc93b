"""Sokoban: push every box onto a goal."""

from ponder.worlds.sokoban.files import parse_levels, read_levels
from ponder.worlds.sokoban.level import Level
from ponder.worlds.sokoban.lurd import replay
from ponder.worlds.sokoban.matching import matching
from ponder.worlds.sokoban.pushes import Pushes
from ponder.worlds.sokoban.rules import Sokoban

__all__ = ["Level", "Pushes", "Sokoban", "matching", "parse_levels", "read_levels", "replay"]
