"""The model checker's routes: a breadth-first search in which a turn costs as much as a step."""

from collections.abc import Callable, Container
from dataclasses import dataclass
from typing import Any, NamedTuple

from ponder.agents.breadth_first import BreadthFirst
from ponder.worlds.caves.course.utils import room_ahead
from ponder.worlds.caves.terms import Room

Pose = tuple[Room, int]  # the room and the degrees


class Route(NamedTuple):
    actions: tuple[str, ...]
    room: Room
    """Where it ends."""
    degrees: int


@dataclass(frozen=True)
class Walk:
    safe_rooms: Container[Room]
    has_arrived: Callable[[Room, int], bool]

    def actions(self, pose: Pose) -> tuple[str, ...]:
        return ("forward", "right", "left") if room_ahead(*pose) in self.safe_rooms else ("right", "left")

    def result(self, pose: Pose, action: str) -> Pose:
        room, degrees = pose
        if action == "forward":
            return room_ahead(room, degrees), degrees
        return room, (degrees + (90 if action == "right" else -90)) % 360

    def is_goal(self, pose: Pose) -> bool:
        return self.has_arrived(*pose)


def shortest_route(
    room: Room, degrees: int, safe_rooms: Container[Room], is_goal: Callable[[Room, int], bool]
) -> Route | None:
    """The fewest actions, through safe rooms, to a room and heading that pass `is_goal`."""
    walk: Any = Walk(safe_rooms, is_goal)
    plan = BreadthFirst().solve(walk, (room, degrees % 360))
    return Route(tuple(plan.actions), *plan.states[-1]) if plan.status == "solved" else None
