"""The sliding-tile puzzle, on any rectangle from 2x2 to 8x8."""

from ponder.worlds.npuzzle.board import Board, scramble, slide, usual_goal
from ponder.worlds.npuzzle.files import parse_board, read_boards
from ponder.worlds.npuzzle.heuristics import linear_conflict, manhattan, misplaced
from ponder.worlds.npuzzle.patterns import pattern_database
from ponder.worlds.npuzzle.rules import NPuzzle

__all__ = [
    "Board",
    "NPuzzle",
    "linear_conflict",
    "manhattan",
    "misplaced",
    "parse_board",
    "pattern_database",
    "read_boards",
    "scramble",
    "slide",
    "usual_goal",
]
