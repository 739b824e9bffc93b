"""The tensor Wumpus's settings, and the values that each may have."""

from ponder.core.settings import Setting, literal, number, one_of, switch, whole_number

SMALLEST_SIDE, LONGEST_SIDE = 3, 8  # a set of cells has 64 bits
USUAL_BONUS, LARGEST_BONUS = 2.0, 1000


def _side(text: str) -> int:
    rows, _, columns = text.lower().partition("x")
    return whole_number(SMALLEST_SIDE, LONGEST_SIDE)(rows if rows == columns else text)


def _blank(text: str) -> int:
    if (value := literal(text)) not in (-1, 0) or isinstance(value, bool):
        raise ValueError("It must be -1 or 0.")
    return int(value)


def _bonus(text: str) -> float:
    if isinstance(value := literal(text), bool):
        return USUAL_BONUS * value
    return number(-LARGEST_BONUS, LARGEST_BONUS)(text)


SETTINGS = [
    Setting("size", "cells a side", 4, _side),
    Setting("pits", "how many pits", 3, whole_number(0, LONGEST_SIDE**2)),
    Setting("walls", "how many walls", 1, whole_number(0, LONGEST_SIDE**2)),
    Setting("absent", "a cell's number where the thing is not: -1 or 0", -1, _blank),
    Setting("unvisited", "a cell's number until it is visited: -1 or 0", -1, _blank),
    Setting("explore_bonus", "the reward for a first visit", 0.0, _bonus),
    Setting("exit", "whether the gold must be carried back to the start", False, switch),
    Setting("observe", "all, or only what was sensed", "all", one_of("all", "sensed")),
    Setting("wumpus_moves", "whether the wumpus wanders", False, switch),
    Setting("flat", "whether the planes are laid end to end", False, switch),
    Setting(
        "dtype",
        "of the observation",
        "int8",
        one_of("int8", "int16", "int32", "int64", "float16", "float32", "float64"),
    ),
    Setting(
        "layouts", "all, or those kept for one use: train or test", "all", one_of("all", "train", "test")
    ),
]
