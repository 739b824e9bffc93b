"""Sokoban as solvers see it: an action is a whole push, with the walk that leads up to it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ponder.native.bitsets import flip, has, members
from ponder.native.marks import compiled
from ponder.worlds.sokoban.corrals import boxes_worth_pushing
from ponder.worlds.sokoban.floor import DIRECTIONS, FAR, walk
from ponder.worlds.sokoban.freeze import is_frozen_off_goal
from ponder.worlds.sokoban.rules import Position, Warehouse, pushed


class Push(NamedTuple):
    box: int
    direction: int
    walked: int


@compiled
@dataclass(frozen=True)
class Pushes(Warehouse):
    """Pushes onto a dead square or into a freeze deadlock are left out.

    A push costs 1, positions that differ only by a walk are the same, and a corral may narrow the choice.
    With `count_moves`, a push also costs its walk, so neither of those savings is safe.
    """

    count_moves: bool = False

    def start(self) -> Position:
        return self.simplest(Warehouse.start(self))

    def simplest(self, position: Position) -> Position:
        if self.count_moves:
            return position
        return Position(walk(self.floor, position.boxes, position.player)[1], position.boxes)

    def actions(self, position: Position) -> Iterator[Push]:
        floor, boxes = self.floor, position.boxes.copy()
        steps, _ = walk(floor, boxes, position.player)
        movable = position.boxes if self.count_moves else boxes_worth_pushing(floor, position.boxes, steps)
        for box in members(movable):
            for direction in range(4):
                walked, target = (
                    int(steps[floor.beside[box, direction ^ 1]]),
                    int(floor.beside[box, direction]),
                )
                if walked == FAR or floor.is_dead(target) or has(boxes, target):
                    continue
                flip(boxes, box)
                flip(boxes, target)
                is_deadlock = is_frozen_off_goal(floor, boxes, target)
                flip(boxes, box)
                flip(boxes, target)
                if not is_deadlock:
                    yield Push(box, direction, walked)

    def result(self, position: Position, push: Push) -> Position:
        target = int(self.floor.beside[push.box, push.direction])
        return self.simplest(Position(push.box, pushed(position.boxes, push.box, target)))

    def cost(self, position: Position, push: Push) -> int:
        return 1 + push.walked * self.count_moves

    def name(self, push: Push) -> str:
        return f"{self.floor.squares[push.box]} {list(DIRECTIONS)[push.direction]}"
