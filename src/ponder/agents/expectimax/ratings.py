"""What expectimax learns of a position, and how that adds up over choices and chances.

This code runs both compiled and interpreted.
"""

from math import inf
from typing import NamedTuple

LOST, OPEN, WON = -1, 0, 1
MINE, THEIRS = 1, -1  # whose move it is, as the sign of what that player wants of the value
NEVER = 2**14 - 1  # more moves than any search can be deep
ROUNDING = 1e-12


class Rating(NamedTuple):
    """All of it is as the player who decides sees it."""

    value: float
    height: int
    """The depth that it takes to prove the value, or NEVER if some of it is a guess."""
    fate: int
    """WON if the player can make sure of winning whatever chance does, and LOST if the other can."""
    moves: int
    """The most that the expected play takes to end the game, or NEVER."""


def guess(value: float) -> Rating:
    return Rating(value, NEVER, OPEN, NEVER)


def no_choice(side: int) -> Rating:
    """Any move is preferred to this."""
    return Rating(-side * inf, -1, -side, NEVER)


def _are_equal(value: float, other: float) -> bool:
    return abs(value - other) <= ROUNDING * min(abs(value), abs(other))


def is_preferred(rating: Rating, other: Rating, side: int) -> bool:
    """Among equal values a winner hurries, or it could put its win off for ever, and a loser stalls."""
    if rating.moves != other.moves and _are_equal(rating.value, other.value):
        if rating.fate != other.fate:
            return side * rating.fate > side * other.fate
        return side * rating.fate * (other.moves - rating.moves) > 0
    return rating.value > other.value if side == MINE else rating.value < other.value


def with_choice(best: Rating, rating: Rating, side: int) -> Rating:
    """A position's rating, once its player has one more move to choose from."""
    moves = rating.moves if is_preferred(rating, best, side) else best.moves
    height = max(best.height, rating.height)
    if side == MINE:
        return Rating(max(best.value, rating.value), height, max(best.fate, rating.fate), moves)
    return Rating(min(best.value, rating.value), height, min(best.fate, rating.fate), moves)


def a_move_before(rating: Rating) -> Rating:
    return Rating(rating.value, min(rating.height + 1, NEVER), rating.fate, min(rating.moves + 1, NEVER))


def no_outcome() -> Rating:
    return Rating(0.0, -1, OPEN, 0)


def with_outcome(mean: Rating, rating: Rating, probability: float) -> Rating:
    """A position's rating, once one more thing that chance may do is counted."""
    fate = rating.fate if mean.height < 0 or mean.fate == rating.fate else OPEN
    value = mean.value + probability * rating.value
    height = max(mean.height, rating.height, 1)  # with no depth left, chance's move is not searched either
    return Rating(value, height, fate, max(mean.moves, rating.moves))
