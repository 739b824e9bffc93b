"""Measures a position, and then each macro move from it in a few operations."""

from typing import NamedTuple

import numpy as np

from ponder.core import bits, chance
from ponder.native.bitsets import members
from ponder.native.marks import inlined, stateful
from ponder.worlds.sokoban.floor import Squares, Table
from ponder.worlds.sokoban.guidance.packing import Packing, PackingPlan
from ponder.worlds.sokoban.macros import Mover


class Features(NamedTuple):
    """Also the weights by which a strategy sums them, where less is better."""

    boxes: int = 0
    packed: int = 0
    astray: int = 0
    regions: int = 0
    cut_links: int = 0
    hotspots: int = 0
    """Pairs in which one box obstructs the other."""
    distance: int = 0
    """Of all boxes from their nearest targets."""
    shunned: int = 0
    """Boxes on squares that this search likes to see empty, just so that it differs from the last."""
    pushes: int = 0
    """Of the move itself."""
    noise: int = 0
    """From 0 to 255, by chance."""


def weighed(features: Features, weights: Features) -> int:
    return sum(features[at] * weights[at] for at in range(len(features)))


@stateful
class Gauge:
    def __init__(
        self, plan: PackingPlan, links: Table, obstructs: Table, distance: Table, shunned: Table, seed: int
    ) -> None:
        self.packing, self.links, self.distance = Packing(plan), links, distance.astype(np.int64)
        self.obstructs, self.friction = obstructs, obstructs + obstructs.T
        self.boxes, self.heat = np.zeros((2, len(links)), np.int32)
        self.count = self.cut_once = self.cut_twice = self.total_heat = self.total_distance = 0
        self.shunned, self.total_shunned, self.seed = shunned.astype(np.int64), 0, seed
        self.box = self.other_links = self.other_regions = 0

    def survey(self, mover: Mover, boxes: Squares) -> None:
        mover.place(boxes)
        mover.number_regions()
        self.packing.survey(mover.blocked)
        self.count = self.cut_once = self.cut_twice = self.total_distance = self.total_shunned = 0
        heat, friction = self.heat, self.friction
        for square in range(len(friction)):
            heat[square] = 0
        for box in members(boxes):
            self.boxes[self.count] = box
            self.count += 1
            self.cut_twice |= self.cut_once & self.links[box]
            self.cut_once |= self.links[box]
            self.total_distance += self.distance[box]
            self.total_shunned += self.shunned[box]
            for square in range(len(friction)):
                heat[square] += friction[box, square]
        self.total_heat = sum(heat[self.boxes[at]] for at in range(self.count)) // 2

    def whole(self, mover: Mover) -> Features:
        """Of the surveyed position."""
        self.packing.lift(mover.blocked, mover.wall)
        packed, astray = self.packing.progress_with(mover.wall), self._astray(mover.wall, mover.wall)
        links = bits.count(self.cut_once)
        return Features(
            self.count,
            packed,
            astray,
            mover.regions,
            links,
            self.total_heat,
            self.total_distance,
            self.total_shunned,
            0,
            0,
        )

    def lift(self, mover: Mover, box: int) -> int:
        """Returns how many regions the box touches."""
        self.packing.lift(mover.blocked, box)
        touched = 0
        for side in range(4):
            region = mover.region[mover.beside[box, side]]
            touched += region > 0 and all(
                region != mover.region[mover.beside[box, each]] for each in range(side)
            )
        self.box, self.other_regions = box, mover.regions - touched
        self.other_links = self.cut_once & ~self.links[box] | self.cut_twice
        return touched

    @inlined
    def put(self, mover: Mover, square: int, pushes: int) -> Features:
        """With the lifted box on a square that the mover has just explored, or gone if that is the wall."""
        box, is_gone = self.box, square == mover.wall
        heat = self.total_heat - self.heat[box] + self.heat[square]
        return Features(
            self.count - is_gone,
            self.packing.progress_with(square),
            self._astray(box, square),
            self.other_regions + (1 if is_gone else mover.pieces_around(square)),
            bits.count(self.other_links | self.links[square]),
            heat - self.friction[box, square] if len(self.friction) else 0,
            self.total_distance - self.distance[box] + self.distance[square],
            self.total_shunned - self.shunned[box] + self.shunned[square],
            pushes,
            chance.word(self.seed, self.total_distance << 32 | box << 16 | square) & 255,
        )

    def _astray(self, box: int, square: int) -> int:
        return self.packing.astray_with(self.boxes, self.count, box, square)

    def worst_hotspot(self) -> int:
        """The box that obstructs the most others, or -1."""
        worst, most = -1, 0
        for at in range(self.count * (self.total_heat > 0)):
            box = self.boxes[at]
            victims = sum(self.obstructs[box, self.boxes[other]] for other in range(self.count))
            if victims > most:
                worst, most = box, victims
        return worst
