"""The model checker's routes: breadth-first search in which a turn costs as much as a step."""

from collections import deque
from collections.abc import Callable, Container
from typing import NamedTuple

from ponder.worlds.caves.cave import Room
from ponder.worlds.caves.course.utils import room_ahead


class Route(NamedTuple):
    actions: tuple[str, ...]
    room: Room
    """Where it ends."""
    degrees: int


def shortest_route(
    room: Room, degrees: int, safe_rooms: Container[Room], is_goal: Callable[[Room, int], bool]
) -> Route | None:
    """The fewest actions, through safe rooms, to a room and heading that pass `is_goal`."""
    waiting, seen = deque([Route((), room, degrees % 360)]), set()
    while waiting:
        actions, room, degrees = route = waiting.popleft()
        if (room, degrees) in seen:
            continue
        seen.add((room, degrees))
        if is_goal(room, degrees):
            return route
        if (ahead := room_ahead(room, degrees)) in safe_rooms:
            waiting.append(Route((*actions, "forward"), ahead, degrees))
        waiting.append(Route((*actions, "right"), room, (degrees + 90) % 360))
        waiting.append(Route((*actions, "left"), room, (degrees - 90) % 360))
    return None
