"""The helpers that a Wampa World agent imports. It stands in for the course's `utils`."""

from typing import Any, NoReturn

from ponder.worlds.caves.course.other_years import another_year
from ponder.worlds.caves.terms import Room

DIRECTIONS = ("up", "right", "down", "left")
"""Clockwise, 90 degrees apart."""
DELTAS = {"up": (0, 1), "right": (1, 0), "down": (0, -1), "left": (-1, 0)}


def flatten(tup: tuple[Any, ...]) -> Any:
    """The item in a tuple of one, as `combinations(rooms, 1)` gives. Any other tuple stays as it is."""
    return tup[0] if len(tup) == 1 else tup


def get_direction(degrees: int) -> str:
    return DIRECTIONS[int(degrees // 90) % 4]


def room_ahead(room: Room, degrees: int) -> Room:
    dx, dy = DELTAS[get_direction(degrees)]
    return room[0] + dx, room[1] + dy


def is_facing_wampa(agent: Any) -> bool:
    """Whether the room in `agent.KB.wampa` lies straight ahead, at any distance."""
    if not agent.KB.wampa:
        return False
    dx, dy = DELTAS[get_direction(agent.degrees)]
    east, north = agent.KB.wampa[0] - agent.loc[0], agent.KB.wampa[1] - agent.loc[1]
    return bool(east * dy == north * dx and east * dx + north * dy > 0)


def __getattr__(name: str) -> NoReturn:
    if name == "is_facing_monster":
        raise another_year("imports is_facing_monster")
    raise AttributeError(f"module 'utils' has no attribute {name!r}")
