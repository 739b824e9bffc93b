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


def turned(pose: int, turn: int) -> int:
    """After LEFT or RIGHT. A pose is a heading, in left turns from east, plus 4 times any room's number."""
    return pose & ~3 | (pose + (1 if turn == LEFT else 3)) & 3


def room_name(room: Room) -> str:
    return f"({room[0]},{room[1]})"
