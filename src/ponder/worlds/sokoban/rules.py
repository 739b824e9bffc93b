"""The rules of Sokoban, one step at a time, as people play it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ponder.core.picture import Picture
from ponder.core.values import same
from ponder.native.bitsets import flip, has, members
from ponder.native.marks import PYTHON_ONLY, compiled
from ponder.worlds.sokoban.floor import DIRECTIONS, Floor, Squares, Table, floor_of
from ponder.worlds.sokoban.level import Level
from ponder.worlds.sokoban.picture import picture_of


class Position(NamedTuple):
    player: int
    boxes: Squares


def pushed(boxes: Squares, source: int, target: int) -> Squares:
    changed = boxes.copy()
    flip(changed, source)
    flip(changed, target)
    return changed


@dataclass(frozen=True)
class Warehouse:
    """What the two ways to play a level have in common."""

    level: Level = field(metadata=PYTHON_ONLY)

    @cached_property
    def floor(self) -> Floor:
        return floor_of(self.level)

    @cached_property
    def is_sound(self) -> bool:
        """Whether each box and goal that the player can never reach is already paired."""
        return self.level.boxes - self.level.floor == self.level.goals - self.level.floor

    def start(self) -> Position:
        return Position(self.floor.squares.index(self.level.player), self.floor.set_of(self.level.boxes))

    def is_goal(self, position: Position) -> bool:
        return self.is_sound and same(position.boxes, self.floor.goals)

    def level_at(self, position: Position) -> Level:
        squares, fixed = self.floor.squares, self.level.boxes - self.level.floor
        boxes = fixed | {squares[box] for box in members(position.boxes)}
        return replace(self.level, player=squares[position.player], boxes=boxes)

    def show(self, position: Position) -> str:
        return self.level_at(position).text()

    def picture(self, position: Position) -> Picture:
        now = self.level_at(position)
        return picture_of(self.level, now.player, now.boxes)


@compiled
@dataclass(frozen=True)
class Sokoban(Warehouse):
    """An action is a direction, from 0 to 3: up, down, left, right."""

    def actions(self, position: Position) -> Iterator[int]:
        floor, boxes = self.floor, position.boxes
        for direction in range(4):
            ahead = int(floor.beside[position.player, direction])
            beyond = int(floor.beside[ahead, direction])
            is_blocked = has(boxes, ahead) and (beyond == floor.wall or has(boxes, beyond))
            if ahead != floor.wall and not is_blocked:
                yield direction

    def result(self, position: Position, direction: int) -> Position:
        ahead, boxes = int(self.floor.beside[position.player, direction]), position.boxes
        if has(boxes, ahead):
            return Position(ahead, pushed(boxes, ahead, int(self.floor.beside[ahead, direction])))
        return Position(ahead, boxes)

    def all_actions(self) -> range:
        return range(len(DIRECTIONS))

    def observation(self, position: Position) -> np.ndarray[Any, Any]:
        """Four planes: the floor, the goals, the boxes and the player."""
        level, squares = self.level, self.floor.squares
        boxes = [squares[box] for box in members(position.boxes)]
        planes = np.zeros((4, level.height, level.width), bool)
        for plane, marked in enumerate(
            (squares, level.goals & level.floor, boxes, [squares[position.player]])
        ):
            for row, column in marked:
                planes[plane, row, column] = True
        return planes

    def situation(self, position: Position) -> tuple[Position, Table, Squares]:
        """With the floor, since a position means something else on another level."""
        return position, self.floor.beside, self.floor.goals

    def name(self, direction: int) -> str:
        return list(DIRECTIONS)[direction]
