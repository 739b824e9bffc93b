"""Macro moves: everywhere that one box can be taken, while the others stay still. This is always compiled."""

import numpy as np

from ponder.native.bitsets import members
from ponder.native.marks import stateful
from ponder.worlds.sokoban.floor import Floor, Squares

ANYWHERE = -1
"""As the player's region: whichever suits."""
NO_STATE = -1


@stateful
class Mover:
    """A box's *spot* is `4 * square + side`, where the side is the direction in which the player stands.

    Whether the player can get round the box is told by the floor's biconnected blocks: two sides are joined
    exactly if their edges lie in one block. So one walk over the floor stands in for a flood at each square.
    """

    def __init__(self, floor: Floor) -> None:
        size = floor.wall + 1
        self.beside, self.wall = floor.beside, floor.wall
        self.blocked = np.zeros(size, np.uint8)
        self.region, self.stack, self.order, self.visited = np.zeros((4, size), np.int32)
        self.rank, self.low, self.parent, self.block = np.zeros((4, size), np.int32)
        self.regions = self.count = 0
        self.spots, self.pushes, self.earlier = np.zeros((3, 4 * size), np.int32)
        """For each of the `count` spots that `explore` found, nearest first: its cost, and the one before."""

    def place(self, boxes: Squares) -> None:
        self.blocked[:] = 0
        self.blocked[self.wall] = 1
        for box in members(boxes):
            self.blocked[box] = 1

    def number_regions(self) -> None:
        """Number the separate parts of the free floor from 1."""
        beside, region, stack, blocked = self.beside, self.region, self.stack, self.blocked
        for square in range(self.wall + 1):
            region[square] = -blocked[square]
        count = 0
        for first in range(self.wall):
            if region[first] == 0:
                count += 1
                region[first], stack[0], height = count, first, 1
                while height:
                    height -= 1
                    here = stack[height]
                    for direction in range(4):
                        there = beside[here, direction]
                        if region[there] == 0:
                            region[there], stack[height] = count, there
                            height += 1
        self.regions = count

    def can_move(self, box: int, player: int, pulls: bool, dead: np.ndarray) -> bool:
        """`player` is a region."""
        for side in range(4):
            if self._may_stand(self.beside[box, side], player) and self._next(box, side, pulls, dead) >= 0:
                return True
        return False

    def _may_stand(self, square: int, player: int) -> bool:
        return not self.blocked[square] and (player == ANYWHERE or self.region[square] == player)

    def _next(self, square: int, side: int, pulls: bool, dead: np.ndarray) -> int:
        """Where the box gets to, with the player on that side; or -1."""
        target: int = self.beside[square, side if pulls else side ^ 1]
        is_barred = (
            self.blocked[target] or dead[target] or (pulls and self.blocked[self.beside[target, side]])
        )
        return -1 if is_barred else target

    def explore(self, box: int, player: int, pulls: bool, dead: np.ndarray, most: int) -> None:
        """List the spots that a box can reach without entering `dead` squares, up to about `most` of them.

        Of those on one square between which the player can walk, only the nearest is listed.
        """
        was_blocked, self.blocked[box] = self.blocked[box], 0
        self._find_blocks(box)
        self.count = 0
        for side in range(4):
            if self._may_stand(self.beside[box, side], player):
                self._reach(box, side, 0, NO_STATE)
        at = 0
        while at < self.count < most:
            square, joined = self.spots[at] >> 2, self.joined_sides(self.spots[at])
            for side in range(4):
                if joined >> side & 1 and (target := self._next(square, side, pulls, dead)) >= 0:
                    self._reach(target, side, self.pushes[at] + 1, at)
            at += 1
        self.blocked[box] = was_blocked

    def _reach(self, square: int, side: int, pushes: int, earlier: int) -> None:
        if not self.visited[square] >> side & 1:
            at, joined = self.count, self._joined(square, side)
            self.visited[square] |= joined | joined << 4 + 4 * side
            self.spots[at], self.pushes[at], self.earlier[at] = 4 * square + side, pushes, earlier
            self.count = at + 1

    def joined_sides(self, spot: int) -> int:
        """For a listed spot: a bit for each side to which the player can walk."""
        sides: int = self.visited[spot >> 2] >> 4 + 4 * (spot & 3) & 15
        return sides

    def _joined(self, square: int, side: int) -> int:
        block, sides = self._block_of(square, side), 0
        for other in range(4):
            sides |= (self._block_of(square, other) == block) << other
        return sides

    def _block_of(self, square: int, side: int) -> int:
        """Of the edge on that side of a square; 0 if there is none."""
        other = self.beside[square, side]
        block: int = self.block[other if self.rank[other] > self.rank[square] else square]
        return block

    def pieces_around(self, square: int) -> int:
        """Into how many parts the explored box would cut its part of the floor, if it stood on a square."""
        first, second, third, fourth = (
            self._block_of(square, 0),
            self._block_of(square, 1),
            self._block_of(square, 2),
            self._block_of(square, 3),
        )
        return (
            (first != 0)
            + ((second != 0) & (second != first))
            + ((third != 0) & (third != first) & (third != second))
            + ((fourth != 0) & (fourth != first) & (fourth != second) & (fourth != third))
        )

    def _find_blocks(self, root: int) -> None:
        """Hopcroft and Tarjan's depth-first walk. A square gets the block of the edge from its parent."""
        beside, rank, low, parent, order = self.beside, self.rank, self.low, self.parent, self.order
        last = self.wall + 1  # a blocked square ranks below all others, in block 0
        for square in range(last):
            rank[square], self.block[square], self.visited[square] = self.blocked[square] * last, 0, 0
        here, count = root, 1
        rank[root] = low[root] = 1
        while True:
            up, down, left, right = beside[here, 0], beside[here, 1], beside[here, 2], beside[here, 3]
            there = up if rank[up] == 0 else down if rank[down] == 0 else left if rank[left] == 0 else right
            if rank[there] == 0:
                order[count], parent[there] = there, here
                count += 1
                rank[there] = low[there] = count
                here = there
            elif here == root:
                break
            else:
                least = min(low[here], rank[up], rank[down], rank[left], rank[right])
                low[here], here = least, parent[here]
                low[here] = min(low[here], least)
        for at in range(1, count):
            square = order[at]
            self.block[square] = at if low[square] >= rank[parent[square]] else self.block[parent[square]]
