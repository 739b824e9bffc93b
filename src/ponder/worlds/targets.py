"""Where to click, in a world whose moves lead to a neighbouring tile."""

from collections.abc import Mapping

from ponder.core.picture import Target

WAYS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


def targets_around(
    place: tuple[int, int], shape: tuple[int, ...], ways: Mapping[str, tuple[int, int]] = WAYS
) -> tuple[Target, ...]:
    """`ways` has the rows down and the columns to the right for each action. None is off the board."""
    targets = (Target(place[0] + down, place[1] + right, name) for name, (down, right) in ways.items())
    return tuple(each for each in targets if 0 <= each.row < shape[0] and 0 <= each.column < shape[1])
