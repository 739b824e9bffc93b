"""Sokoban as feature-space search sees it: by macro moves, pushed forward or pulled back."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ponder.native.bitsets import flip, has, members
from ponder.worlds.sokoban.corrals import boxes_worth_pushing
from ponder.worlds.sokoban.deadlocks import Deadlocks
from ponder.worlds.sokoban.floor import FAR, Floor, Squares, Table, walk
from ponder.worlds.sokoban.guidance.advisors import ADVISORS, EXPLORER, NEAR, suited_by
from ponder.worlds.sokoban.guidance.features import Features, Gauge, weighed
from ponder.worlds.sokoban.guidance.meeting import UNSEEN, Footprints, code_of, key_of
from ponder.worlds.sokoban.macros import ANYWHERE, Mover
from ponder.worlds.sokoban.rules import Position

SPOT_BITS, MOST_MOVES, MOST_TRIES = 20, 100_000, 6
CELL, TIE, MOVE, SUITS = range(4)
ADVISED = 1 << ADVISORS


class Style(NamedTuple):
    cell: Features
    """The weights of the features that name a cell."""
    tie: Features
    advisors: int


class Aim(NamedTuple):
    pulls: bool
    dead: Table
    sinks: Table
    """A box that gets to one of these is gone."""
    squares: Squares
    """The search ends once every box is on one of these,"""
    player: int
    """and the player is in the region of this lowest square, unless it is ANYWHERE."""
    is_whole: bool = False
    """Whether that is the end of the level itself. Only then must a corral be dealt with."""


def new_offers(floor: Floor, boxes: int) -> Table:
    return np.zeros((min(4 * floor.wall * boxes, MOST_MOVES + 24 * boxes) + 1, 4), np.int64)


@dataclass(frozen=True)
class MacroGame:
    """A move is a box's square, and the spot that it goes to. A player is the lowest square of a region."""

    floor: Floor
    places: Table
    aim: Aim
    style: Style
    mover: Mover
    gauge: Gauge
    deadlocks: Deadlocks
    offers: Table
    footprints: Footprints
    oncoming: Footprints
    """Those of the searches from the other end."""

    def is_goal(self, position: Position) -> bool:
        boxes, aim = position.boxes, self.aim
        if aim.is_whole and self.oncoming.row_of(position) != UNSEEN:
            return True
        is_placed = not any(boxes[word] & ~aim.squares[word] for word in range(len(boxes)))
        return is_placed and (aim.player in (ANYWHERE, position.player) or position.player == ANYWHERE)

    def is_dead(self, position: Position) -> bool:
        return self.deadlocks.find(position) != 0

    def result(self, position: Position, move: int) -> Position:
        square, side, boxes = (move & (1 << SPOT_BITS) - 1) >> 2, move & 3, position.boxes.copy()
        flip(boxes, move >> SPOT_BITS)
        if not self.aim.sinks[square]:
            flip(boxes, square)
        child = Position(walk(self.floor, boxes, self.floor.beside[square, side])[1], boxes)
        if not self.aim.sinks[square]:
            self.footprints.note(position, child)
        return child

    def features(self, position: Position) -> int:
        self.gauge.survey(self.mover, position.boxes)
        return weighed(self.gauge.whole(self.mover), self.style.cell)

    def rated_actions(self, position: Position) -> Iterator[tuple[int, int, int, bool]]:
        offers, count = self.offers, self._list_moves(position)
        self._advise(position, count)
        if self.aim.is_whole:
            self._seek_meeting(position, count)
        for at in range(count):
            yield offers[at, CELL], offers[at, TIE], offers[at, MOVE], offers[at, SUITS] & ADVISED != 0

    def _list_moves(self, position: Position) -> int:
        mover, gauge, aim, style, offers = self.mover, self.gauge, self.aim, self.style, self.offers
        gauge.survey(mover, position.boxes)
        before, hotspot, count, movable = gauge.whole(mover), gauge.worst_hotspot(), 0, position.boxes
        player = ANYWHERE if position.player == ANYWHERE else mover.region[position.player]
        if mover.regions > 1 and aim.is_whole and not aim.pulls:
            movable = boxes_worth_pushing(self.floor, movable, walk(self.floor, movable, position.player)[0])
        for box in members(movable):
            if not mover.can_move(box, player, aim.pulls, aim.dead):
                continue
            may_open, is_near = gauge.lift(mover, box) > 1, self._is_near(box, hotspot)
            mover.explore(box, player, aim.pulls, aim.dead, max(MOST_MOVES // before.boxes, 16))
            for at in range(mover.count):
                if mover.pushes[at]:
                    square = mover.spots[at] >> 2
                    after = gauge.put(mover, mover.wall if aim.sinks[square] else square, mover.pushes[at])
                    clears = is_near and not self._is_near(square, hotspot)
                    offers[count, CELL], offers[count, TIE] = (
                        weighed(after, style.cell),
                        weighed(after, style.tie),
                    )
                    offers[count, MOVE] = box << SPOT_BITS | mover.spots[at]
                    offers[count, SUITS] = (
                        suited_by(before, after, style.cell.packed, clears, may_open) & style.advisors
                    )
                    count += 1
        return count

    def _seek_meeting(self, position: Position, count: int) -> None:
        """A move onto the other end's footprints goes before all others."""
        offers, key = self.offers, key_of(position.boxes)
        for at in range(count):
            move = offers[at, MOVE]
            after = key ^ code_of(move >> SPOT_BITS) ^ code_of((move & (1 << SPOT_BITS) - 1) >> 2)
            if self.oncoming.may_hold(after) and self.is_goal(self.result(position, move)):
                offers[at, CELL], offers[at, SUITS] = -(2**62), ADVISED

    def _is_near(self, square: int, other: int) -> bool:
        places = self.places
        return other >= 0 and bool(
            abs(places[square, 0] - places[other, 0]) + abs(places[square, 1] - places[other, 1]) <= NEAR
        )

    def _advise(self, position: Position, count: int) -> None:
        offers, wanted = self.offers, 0
        for at in range(count):
            wanted |= offers[at, SUITS]
        for number in range(ADVISORS):
            advisor = 1 << number
            for _ in range(MOST_TRIES * (wanted >> number & 1)):
                best = self._best_for(advisor, count)
                if best < 0 or offers[best, SUITS] & ADVISED:
                    break
                child = self.result(position, offers[best, MOVE])
                if advisor == EXPLORER and not self._has_new_push(
                    child, self.mover.region[max(position.player, 0)]
                ):
                    offers[best, SUITS] &= ~advisor
                elif self.is_dead(child):
                    offers[best, SUITS] = 0
                else:
                    offers[best, SUITS] |= ADVISED
                    break

    def _best_for(self, advisor: int, count: int) -> int:
        offers, best, least = self.offers, -1, (2**62, 0)
        for at in range(count):
            if offers[at, SUITS] & advisor and (offers[at, CELL], offers[at, TIE]) < least:
                best, least = at, (offers[at, CELL], offers[at, TIE])
        return best

    def _has_new_push(self, child: Position, home: int) -> bool:
        """Whether the player can now move a box from a square of another region than its parent's `home`."""
        floor, region, steps = self.floor, self.mover.region, walk(self.floor, child.boxes, child.player)[0]
        for box in members(child.boxes):
            for side in range(4):
                stand, target = floor.beside[box, side], floor.beside[box, side ^ 1]
                if (
                    steps[stand] != FAR
                    and region[stand] > 0
                    and region[stand] != home
                    and not (self.aim.dead[target] or has(child.boxes, target))
                ):
                    return True
        return False
