"""What an agent and a cave both know: rooms, actions and senses. A graded agent's process imports no more."""

from typing import NamedTuple

Room = tuple[int, int]  # (x, y)
START = (0, 0)
ACTIONS = LEFT, RIGHT, FORWARD, SHOOT, GRAB, CLIMB = tuple(range(6))
ACTION_NAMES = ("left", "right", "forward", "shoot", "grab", "climb")


class WampaPercept(NamedTuple):
    stench: bool
    breeze: bool
    gasp: bool
    bump: bool
    scream: bool
