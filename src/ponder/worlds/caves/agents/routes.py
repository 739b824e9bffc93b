"""The cheapest way to every room that is known to be safe, where a turn costs as much as a step.

An agent weighs many rooms at once, so this spreads outwards without a goal, and the agent says when to stop.
This code runs both compiled and interpreted.
"""

from collections.abc import Iterator

import numpy as np

from ponder.native.marks import stateful
from ponder.worlds.caves.inference.grid import HOME, ROOMS, STEPS
from ponder.worlds.caves.inference.knowledge import Knowledge
from ponder.worlds.caves.terms import FORWARD, LEFT, RIGHT, turned

POSES = 4 * ROOMS  # a pose is 4 * room + heading
UNREACHED = 2**15 - 1


@stateful
class Routes:
    def __init__(self) -> None:
        self.costs = np.full(POSES, UNREACHED, np.int16)
        self.queue, self.queued = np.zeros(POSES + 1, np.int16), 0
        self.plan, self.planned = np.zeros(POSES, np.int16), 0
        """The actions still to take, the next one last."""

    def spread(self, known: Knowledge) -> Iterator[tuple[int, int]]:
        """Each pose that can be reached, with its number of actions, nearest first."""
        costs, queue = self.costs, self.queue
        for at in range(self.queued):
            costs[queue[at]] = UNREACHED
        queue[0] = 4 * known.room + known.heading
        costs[queue[0]], at, queued = 0, 0, 1
        while at < queued:
            pose = int(queue[at])
            cost, ahead = int(costs[pose]), pose + 4 * STEPS[pose & 3]
            for following in (
                ahead if known.is_passable(ahead >> 2) else pose,
                turned(pose, LEFT),
                turned(pose, RIGHT),
            ):
                # Always writing, and only sometimes counting, spares the processor a guess.
                queue[queued], before = following, int(costs[following])
                queued += before == UNREACHED
                costs[following] = min(before, cost + 1)
            self.queued, at = queued, at + 1
            yield pose, cost

    def way_home(self, known: Knowledge) -> tuple[int, int]:
        return self.way_to(known, HOME)

    def way_to(self, known: Knowledge, room: int) -> tuple[int, int]:
        """The nearest pose in a visited room, and its number of actions."""
        for pose, cost in self.spread(known):
            if pose >> 2 == room:
                return pose, cost
        return 0, 0  # never: the agent came from there

    def head_for(self, pose: int, then: int) -> None:
        """Plan the way to a pose that `spread` gave, and one more action there."""
        self.plan[0], self.planned = then, 1 + int(self.costs[pose])
        for at in range(1, self.planned):
            earlier, behind = self.planned - 1 - at, pose - 4 * STEPS[pose & 3]
            if self.costs[behind] == earlier:
                self.plan[at], pose = FORWARD, behind
            elif self.costs[turned(pose, RIGHT)] == earlier:
                self.plan[at], pose = LEFT, turned(pose, RIGHT)
            else:
                self.plan[at], pose = RIGHT, turned(pose, LEFT)

    def do_only(self, action: int) -> None:
        self.plan[0], self.planned = action, 1

    def next_action(self) -> int:
        self.planned -= 1
        return int(self.plan[self.planned])


def room_ahead(pose: int) -> int:
    return (pose >> 2) + STEPS[pose & 3]
