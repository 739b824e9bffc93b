"""Corral deadlocks: floor that the player is shut out of, and can neither open nor finish.

A small search plays only the boxes around the corral. Leaving boxes out can only help the player, so if even
this search runs dry, the position is dead. If it runs out of its budget, nothing is proved.
"""

import numpy as np

from ponder.native.bitsets import flip, members
from ponder.native.marks import stateful
from ponder.worlds.sokoban.floor import Floor, Squares, Table
from ponder.worlds.sokoban.freeze import is_frozen_off_goal

MOST_BOXES, MOST_NODES, DEPTH, VERDICTS, LARGEST_FLOOR = 20, 30, 2, 2**18, 3000
COUNT, PLAYER, REACH = range(MOST_BOXES, MOST_BOXES + 3)  # the columns of a node, after its boxes
FREE, BOX, SOLID = range(3)
ALIVE, DEAD, OPEN = 1, 2, 3  # the low bits of a remembered key; OPEN is in the present search
NO_WITNESS = -1


@stateful
class CorralSearch:
    def __init__(self, floor: Floor, goals: Table, dead: Table) -> None:
        size = floor.wall + 1
        self.floor, self.goals, self.dead = floor, goals, dead
        self.codes = np.random.default_rng(0).integers(2**62, size=(size, 3))
        self.ground, self.bits = np.zeros(size, np.uint8), np.zeros(len(floor.goals), np.int64)
        self.reached, self.area, self.stack, self.members = np.zeros((4, size), np.int64)
        self.nodes, self.keys = (
            np.zeros((MOST_NODES + 1, REACH + 1), np.int32),
            np.zeros(MOST_NODES + 1, np.int64),
        )
        self.roots, self.witnesses = np.zeros((size, REACH + 1), np.int32), np.zeros(size, np.int64)
        self.pushes, self.verdicts = np.zeros(4 * MOST_BOXES, np.int64), np.zeros(VERDICTS, np.int64)
        self.flood, self.salt, self.witness = 0, 0, NO_WITNESS
        """The witness is an empty goal in a corral whose boxes all stand on goals: it must be reached."""

    def find(self, boxes: Squares, frozen: Squares, player: int, salt: int) -> int:
        """A box of a dead corral, or -1. The frozen boxes, whose hash is `salt`, count as walls."""
        if len(self.ground) > LARGEST_FLOOR:
            return -1
        for square in range(len(self.ground)):
            self.ground[square] = FREE
        for box in members(boxes):
            self.ground[box] = BOX
        for box in members(frozen):
            self.ground[box] = SOLID
        self.ground[self.floor.wall] = SOLID
        count = self._list_corrals(player)
        for box in members(boxes):
            self.ground[box] &= SOLID
        for word in range(len(frozen)):
            self.bits[word] = frozen[word]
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
        beside, ground, count = self.floor.beside, self.ground, 0
        self._spread(player)
        outside = self.flood
        for first in range(self.floor.wall):
            if ground[first] != FREE or self.reached[first] >= outside:
                continue
            self.flood += 1
            self.members[0], self.area[first], size, head, last_boxes = first, self.flood, 1, 0, 0
            for level in range(DEPTH):
                boxes, is_done, witness = 0, True, NO_WITNESS
                # Free squares lead on to all that is closed; the boxes of earlier levels do too.
                opened, head = size * (level > 0), 0
                while head < size:
                    here = self.members[head]
                    if ground[here] == FREE and level == 0:
                        self.reached[here] = self.flood
                    for side in range(4 * (ground[here] == FREE or head < opened)):
                        there = beside[here, side]
                        if (
                            ground[there] != SOLID
                            and self.reached[there] != outside
                            and self.area[there] != self.flood
                        ):
                            self.members[size], self.area[there] = there, self.flood
                            size += 1
                    head += 1
                boxes = self._take_boxes(count, size)
                for at in range(size):
                    here = self.members[at]
                    is_done &= ground[here] == FREE or self.goals[here] != 0
                    if ground[here] == FREE and self.goals[here] and witness == NO_WITNESS:
                        witness = here
                if boxes > MOST_BOXES or count == len(self.roots) - 1:
                    break
                if boxes > last_boxes and not (is_done and witness == NO_WITNESS):
                    self.roots[count, COUNT], self.roots[count, PLAYER] = boxes, player
                    self.witnesses[count] = witness if is_done else NO_WITNESS
                    count += 1
                last_boxes = boxes
        return count

    def _take_boxes(self, root: int, size: int) -> int:
        """The boxes among the members, and those that touch them."""
        count = 0
        for at in range(size):
            here = self.members[at]
            for side in range(5 * (self.ground[here] == BOX)):
                box = here if side == 4 else self.floor.beside[here, side]
                if self.ground[box] == BOX and all(self.roots[root, each] != box for each in range(count)):
                    if count == MOST_BOXES:
                        return count + 1
                    self.roots[root, count] = box
                    count += 1
        return count

    def _spread(self, player: int) -> tuple[int, int]:
        """Mark what the player can reach. Returns its lowest square, and how many there are."""
        beside, reached, stack, ground = self.floor.beside, self.reached, self.stack, self.ground
        self.flood = flood = self.flood + 1
        reached[player], stack[0], head, tail, lowest = flood, player, 0, 1, player
        while head < tail:
            here = stack[head]
            head, lowest = head + 1, min(lowest, here)
            for side in range(4):
                there = beside[here, side]
                is_new = (ground[there] == FREE) & (reached[there] != flood)
                reached[there], stack[tail] = flood if is_new else reached[there], there
                tail += is_new
        return lowest, tail

    def _is_dead(self) -> bool:
        """Best first: where the player can reach the most."""
        nodes, verdicts, count = self.nodes, self.verdicts, 1
        verdict = self._settle(0)
        if verdict != 0:
            return verdict == DEAD
        while verdict == 0:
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
                count += found == 0
                if found == ALIVE or count >= MOST_NODES:
                    verdict = ALIVE
                    break
        for node in range(count):
            key = self.keys[node]
            verdicts[key >> 2 & VERDICTS - 1] = key | verdict if verdict == DEAD or node == 0 else 0
        return verdict == DEAD

    def _toggle(self, node: int) -> None:
        for at in range(self.nodes[node, COUNT]):
            self.ground[self.nodes[node, at]] ^= BOX

    def _list_pushes(self, node: int) -> int:
        floor, nodes, count = self.floor, self.nodes, 0
        self._toggle(node)
        self._spread(nodes[node, PLAYER])
        for at in range(nodes[node, COUNT]):
            flip(self.bits, nodes[node, at])
        for at in range(nodes[node, COUNT]):
            box = nodes[node, at]
            for side in range(4):
                target = floor.beside[box, side ^ 1]
                if (
                    self.reached[floor.beside[box, side]] == self.flood
                    and self.ground[target] == FREE
                    and not self.dead[target]
                ):
                    flip(self.bits, box)
                    flip(self.bits, target)
                    self.pushes[count] = 4 * at + side
                    count += not is_frozen_off_goal(floor, self.bits, target)
                    flip(self.bits, box)
                    flip(self.bits, target)
        for at in range(nodes[node, COUNT]):
            flip(self.bits, nodes[node, at])
        self._toggle(node)
        return count

    def _settle(self, node: int) -> int:
        """Drop the boxes that fence nothing in. Returns what is known of the node, or 0 if it is new."""
        nodes, count, kept = self.nodes, -1, self.nodes[node, COUNT]
        self._toggle(node)
        while kept != count:
            lowest, reach = self._spread(nodes[node, PLAYER])
            count, kept = kept, 0
            for at in range(count):
                box = nodes[node, at]
                if self._is_fence(box) or any(
                    self._is_fence(self.floor.beside[box, side]) for side in range(4)
                ):
                    nodes[node, at], nodes[node, kept] = nodes[node, kept], box
                    kept += 1
            for at in range(kept, count):
                self.ground[nodes[node, at]] = FREE
        nodes[node, COUNT], nodes[node, REACH] = kept, reach
        key, is_done = self.salt ^ self.codes[lowest, 1], True
        for at in range(kept):
            key ^= self.codes[nodes[node, at], 0]
            is_done &= self.goals[nodes[node, at]] != 0
        if self.witness != NO_WITNESS:
            is_done = self.reached[self.witness] == self.flood or self.ground[self.witness] == BOX
        self._toggle(node)
        if is_done:
            return ALIVE
        self.keys[node] = key = key & ~3
        slot = key >> 2 & VERDICTS - 1
        if self.verdicts[slot] & ~3 == key:
            return int(self.verdicts[slot] & 3)
        self.verdicts[slot] = key | OPEN
        return 0

    def _is_fence(self, square: int) -> bool:
        if self.ground[square] != BOX:
            return False
        for side in range(4):
            there = self.floor.beside[square, side]
            if self.ground[there] == FREE and self.reached[there] != self.flood:
                return True
        return False
