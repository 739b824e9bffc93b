"""A lower bound on the pushes left: each box needs a goal of its own."""

import math

import numpy as np

from ponder.native.bitsets import members
from ponder.worlds.heuristics import made_for
from ponder.worlds.sokoban.floor import FAR, Floor, Squares
from ponder.worlds.sokoban.rules import Position, Sokoban, Warehouse

IMPOSSIBLE = 2**40


@made_for(Sokoban, Warehouse)
def matching(game: Warehouse, position: Position) -> float:
    """The cheapest way to pair boxes with goals, if each box were alone on the floor.

    Past 128 goals that takes too long, and each box just counts its nearest goal.
    """
    floor = game.floor
    if floor.to_goal.shape[1]:
        pushes = _cheapest_assignment(floor, position.boxes)
    else:
        pushes = sum(_cost(int(floor.to_any_goal[box])) for box in members(position.boxes))
    return pushes if pushes < IMPOSSIBLE else math.inf


def _cost(distance: int) -> int:
    return IMPOSSIBLE if distance == FAR else distance


def _cheapest_assignment(floor: Floor, boxes: Squares) -> int:
    """The Hungarian method: seat one box at a time, along the cheapest chain of boxes that give way."""
    count = floor.to_goal.shape[1]
    # By goal. An extra one, numbered `count`, holds the box that is being seated.
    work = np.zeros((6, count + 1), np.int64)
    holder, box_price, goal_price, slack, came_from, visited = 0, 1, 2, 3, 4, 5
    for goal in range(count):
        work[holder, goal] = -1
    total = 0
    for newcomer in members(boxes):
        goal = count
        work[holder, goal], work[box_price, goal] = newcomer, 0
        for other in range(count):
            work[slack, other], work[visited, other] = 2 * IMPOSSIBLE, 0
        while work[holder, goal] >= 0:
            work[visited, goal] = 1
            box, price, step, nearest = work[holder, goal], work[box_price, goal], 4 * IMPOSSIBLE, count
            for other in range(count):
                if not work[visited, other]:
                    extra = _cost(int(floor.to_goal[box, other])) - price - work[goal_price, other]
                    if extra < work[slack, other]:
                        work[slack, other], work[came_from, other] = extra, goal
                    if work[slack, other] < step:
                        step, nearest = work[slack, other], other
            total += int(step)
            if total >= IMPOSSIBLE:
                return IMPOSSIBLE
            for other in range(count + 1):
                if work[visited, other]:
                    work[box_price, other] += step
                    work[goal_price, other] -= step
                else:
                    work[slack, other] -= step
            goal = nearest
        while goal != count:
            earlier = work[came_from, goal]
            work[holder, goal], work[box_price, goal] = work[holder, earlier], work[box_price, earlier]
            goal = earlier
    return total
