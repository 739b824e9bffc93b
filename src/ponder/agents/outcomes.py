"""What chance does, and whether its probabilities are sound. This code runs both compiled and interpreted."""

from typing import Any

from ponder.core.errors import GameError

BAD_PROBABILITIES = "The probabilities that outcomes() gives must be 0 or more, and add up to 1."


def checked(probability: float) -> float:
    if not probability >= 0:
        raise GameError(BAD_PROBABILITIES)
    return float(probability)


def require_certainty(total: float) -> None:
    if not abs(total - 1) < 1e-6:
        raise GameError(BAD_PROBABILITIES)


def drawn_outcome(game: Any, state: Any, uniform: float) -> Any:
    """What chance does, given a number from 0 to 1."""
    total = 0.0
    for outcome, probability in game.outcomes(state):
        if checked(probability) > 0 and total <= uniform:
            drawn = outcome
        total += probability
    require_certainty(total)
    return drawn
