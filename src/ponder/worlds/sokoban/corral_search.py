"""Corral deadlocks: floor that the player is shut out of, and can neither open nor finish.

A small search plays only the boxes around the corral. Leaving boxes out can only help the player, so if even
this search runs dry, the position is dead. If it runs out of its budget, nothing is proved.
"""

import numpy as np

from ponder.native.bitsets import flip, has, members
from ponder.native.marks import stateful
from ponder.worlds.sokoban.board import NOWHERE, Board
from ponder.worlds.sokoban.floor import Floor, Squares, Table
from ponder.worlds.sokoban.freeze import is_frozen_off_goal

MOST_BOXES, MOST_NODES, DEPTH, VERDICTS, LARGEST_FLOOR = 20, 30, 2, 2**18, 3000
COUNT, PLAYER, REACH = range(MOST_BOXES, MOST_BOXES + 3)  # the columns of a node, after its boxes
NEW, ALIVE, DEAD, OPEN = range(4)  # the low bits of a remembered key; OPEN is in the present search
NO_WITNESS = -1


@stateful
class CorralSearch:
    """A *node* is a few boxes and the player. Each corral gives a *root*, from which a search begins."""

    def __init__(self, floor: Floor, goals: Table, dead: Table) -> None:
        size = floor.wall + 1
        self.floor, self.goals, self.dead, self.board = floor, goals, dead, Board(floor)
        self.codes = np.random.default_rng(0).integers(2**62, size=(size, 3))
        self.is_loose, self.is_listed = np.zeros((2, size), np.uint8)
        """By square: whether a box that may yet move is there, and whether its corral has been listed."""
        self.bits = np.zeros(len(floor.goals), np.int64)  # the frozen boxes, and for a while a node's
        self.members, self.member_of = np.zeros((2, size), np.int64)
        self.nodes = np.zeros((MOST_NODES + 1, REACH + 1), np.int32)
        self.keys = np.zeros(MOST_NODES + 1, np.int64)
        self.roots, self.witnesses = np.zeros((size, REACH + 1), np.int32), np.zeros(size, np.int64)
        self.pushes, self.verdicts = np.zeros(4 * MOST_BOXES, np.int64), np.zeros(VERDICTS, np.int64)
        self.corral, self.salt, self.witness = 0, 0, NO_WITNESS
        """The witness is an empty goal in a corral whose boxes all stand on goals: it must be reached."""

    def find(self, boxes: Squares, frozen: Squares, player: int, salt: int) -> int:
        """A box of a dead corral, or -1. The frozen boxes, whose hash is `salt`, count as walls."""
        if self.board.size > LARGEST_FLOOR:
            return -1
        self.board.clear()
        for word in range(len(frozen)):
            self.bits[word] = frozen[word]
        for box in members(boxes):
            self.board.put(box)
            self.is_loose[box] = not has(frozen, box)
        count = self._list_corrals(player)
        for box in members(boxes):
            if self.is_loose[box]:
                self._lift(box)
        for root in range(count):
            self.witness = self.witnesses[root]
            self.salt = salt ^ self.codes[self.witness, 2] if self.witness != NO_WITNESS else salt
            for column in range(REACH):
                self.nodes[0, column] = self.roots[root, column]
            if self._is_dead():
                return int(self.roots[root, 0])
        return -1

    def _list_corrals(self, player: int) -> int:
        """Each closed region with its fence, and then with the regions behind that fence too."""
        count = 0
        self.board.walk(player, NOWHERE)
        self.is_listed[:] = 0
        for first in range(self.floor.wall):
            if not self._is_closed_floor(first) or self.is_listed[first]:
                continue
            self.corral += 1
            self.members[0], self.member_of[first], size, last_boxes = first, self.corral, 1, 0
            for level in range(DEPTH):
                size = self._grow(size, level)
                boxes, is_done, witness = self._take_boxes(count, size), True, NO_WITNESS
                for at in range(size):
                    here = self.members[at]
                    if self.is_loose[here]:
                        is_done &= self.goals[here] != 0
                    elif self.goals[here] and witness == NO_WITNESS:
                        witness = here
                if boxes > MOST_BOXES or count == len(self.roots) - 1:
                    break
                if boxes > last_boxes and not (is_done and witness == NO_WITNESS):
                    self.roots[count, COUNT], self.roots[count, PLAYER] = boxes, player
                    self.witnesses[count] = witness if is_done else NO_WITNESS
                    count += 1
                last_boxes = boxes
        return count

    def _grow(self, size: int, level: int) -> int:
        """Add the closed floor and the boxes next to the members, but nothing behind a newly added box."""
        earlier, head = size, 0
        while head < size:
            here = self.members[head]
            head += 1
            if self.is_loose[here] and head > earlier:
                continue
            if level == 0:
                self.is_listed[here] = 1
            for side in range(4):
                there = self.floor.beside[here, side]
                joins = self.is_loose[there] != 0 or self._is_closed_floor(there)
                if joins and self.member_of[there] != self.corral:
                    self.members[size], self.member_of[there] = there, self.corral
                    size += 1
        return size

    def _take_boxes(self, root: int, size: int) -> int:
        """The boxes among the members, and those that touch them."""
        count = 0
        for at in range(size):
            here = self.members[at]
            if not self.is_loose[here]:
                continue
            for side in range(5):
                box = here if side == 4 else self.floor.beside[here, side]
                if self.is_loose[box] and all(self.roots[root, each] != box for each in range(count)):
                    if count == MOST_BOXES:
                        return count + 1
                    self.roots[root, count] = box
                    count += 1
        return count

    def _is_dead(self) -> bool:
        """Best first: where the player can reach the most."""
        nodes, verdicts, count = self.nodes, self.verdicts, 1
        verdict = self._settle(0)
        if verdict != NEW:
            return verdict == DEAD
        while verdict == NEW:
            best = max(range(count), key=lambda node: nodes[node, REACH])
            if nodes[best, REACH] == 0:
                verdict = DEAD
                break
            nodes[best, REACH] = 0
            for at in range(self._list_pushes(best)):
                for column in range(REACH):
                    nodes[count, column] = nodes[best, column]
                number, side = self.pushes[at] >> 2, self.pushes[at] & 3
                nodes[count, PLAYER] = nodes[best, number]
                nodes[count, number] = self.floor.beside[nodes[best, number], side ^ 1]
                found = self._settle(count)
                count += found == NEW
                if found == ALIVE or count >= MOST_NODES:
                    verdict = ALIVE
                    break
        for node in range(count):
            key = self.keys[node]
            verdicts[key >> 2 & VERDICTS - 1] = key | verdict if verdict == DEAD or node == 0 else 0
        return verdict == DEAD

    def _set_up(self, node: int) -> None:
        for at in range(self.nodes[node, COUNT]):
            self.board.put(self.nodes[node, at])
            self.is_loose[self.nodes[node, at]] = 1

    def _take_down(self, node: int) -> None:
        for at in range(self.nodes[node, COUNT]):
            self._lift(self.nodes[node, at])

    def _lift(self, box: int) -> None:
        self.board.lift(box)
        self.is_loose[box] = 0

    def _list_pushes(self, node: int) -> int:
        floor, board, nodes, count = self.floor, self.board, self.nodes, 0
        self._set_up(node)
        board.walk(nodes[node, PLAYER], NOWHERE)
        for at in range(nodes[node, COUNT]):
            flip(self.bits, nodes[node, at])
        for at in range(nodes[node, COUNT]):
            box = nodes[node, at]
            for side in range(4):
                stand, target = floor.beside[box, side], floor.beside[box, side ^ 1]
                if board.is_reached(stand) and board.is_free(target) and not self.dead[target]:
                    flip(self.bits, box)
                    flip(self.bits, target)
                    self.pushes[count] = 4 * at + side
                    count += not is_frozen_off_goal(floor, self.bits, target)
                    flip(self.bits, box)
                    flip(self.bits, target)
        for at in range(nodes[node, COUNT]):
            flip(self.bits, nodes[node, at])
        self._take_down(node)
        return count

    def _settle(self, node: int) -> int:
        """Drop the boxes that fence nothing in. Returns what is known of the node."""
        nodes, count, kept = self.nodes, -1, self.nodes[node, COUNT]
        self._set_up(node)
        while kept != count:
            reach = self.board.walk(nodes[node, PLAYER], NOWHERE)
            count, kept = kept, 0
            for at in range(count):
                box = nodes[node, at]
                if self._is_fence(box) or any(
                    self._is_fence(self.floor.beside[box, side]) for side in range(4)
                ):
                    nodes[node, at], nodes[node, kept] = nodes[node, kept], box
                    kept += 1
            for at in range(kept, count):
                self._lift(nodes[node, at])
        nodes[node, COUNT], nodes[node, REACH] = kept, reach
        lowest = next(square for square in range(self.floor.wall) if self.board.is_reached(square))
        key, is_done = self.salt ^ self.codes[lowest, 1], True
        for at in range(kept):
            key ^= self.codes[nodes[node, at], 0]
            is_done &= self.goals[nodes[node, at]] != 0
        if self.witness != NO_WITNESS:
            is_done = self.board.is_reached(self.witness) or self.is_loose[self.witness] != 0
        self._take_down(node)
        if is_done:
            return ALIVE
        self.keys[node] = key = key & ~3
        slot = key >> 2 & VERDICTS - 1
        if self.verdicts[slot] & ~3 == key:
            return int(self.verdicts[slot] & 3)
        self.verdicts[slot] = key | OPEN
        return NEW

    def _is_fence(self, square: int) -> bool:
        if not self.is_loose[square]:
            return False
        return any(self._is_closed_floor(self.floor.beside[square, side]) for side in range(4))

    def _is_closed_floor(self, square: int) -> bool:
        return self.board.is_free(square) and not self.board.is_reached(square)
