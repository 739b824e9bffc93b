"""The tests that prove a position dead, cheapest first. None may ever reject one that can be solved."""

import numpy as np

from ponder.core import chance
from ponder.native import kernels
from ponder.native.bitsets import members
from ponder.native.marks import stateful
from ponder.worlds.sokoban.corral_search import CorralSearch
from ponder.worlds.sokoban.floor import FAR, Floor, Table, marks_of
from ponder.worlds.sokoban.freeze import keep_frozen
from ponder.worlds.sokoban.groups import dead_member, group_table
from ponder.worlds.sokoban.macros import ANYWHERE
from ponder.worlds.sokoban.rules import Position, Sokoban
from ponder.worlds.sokoban.seating import Seating
from ponder.worlds.sokoban.stuck import named, why_stuck

ALIVE, FROZEN, UNSEATED, GROUPED, FENCED = range(5)
MOST_PASSED = 2**17
REASONS = {
    UNSEATED: "has no goal left: those that it can reach are needed by other boxes.",
    GROUPED: "and another box are in each other's way: the two cannot both get to goals.",
    FENCED: "helps to fence off a part of the floor that can no longer be opened or finished.",
}


@stateful
class Deadlocks:
    def __init__(self, floor: Floor, targets: Table, dead: Table, pulls: bool) -> None:
        self.floor, self.pulls, self.targets = floor, pulls, targets
        self.seating, self.corrals = Seating(floor, targets, pulls), CorralSearch(floor, targets, dead)
        self.groups, self.listed = group_table(floor, targets, dead, pulls, 2), np.zeros(len(dead), np.int64)
        self.frozen, self.culprit = np.zeros(len(floor.goals), np.int64), 0
        self.passed = np.zeros(MOST_PASSED, np.int64)
        """Hashes of positions that passed. A search meets each at least twice, and the next search again."""

    def use_triples(self) -> None:
        """In place of pairs, if the level is small enough. Their table takes some tenths of a second."""
        if self.groups.size == 2:
            triples = group_table(self.floor, self.targets, self.groups.dead, self.pulls, 3)
            self.groups = triples if triples.size else self.groups

    def find(self, position: Position) -> int:
        """Which test finds the position dead, if any. A box that shows it is then the `culprit`."""
        code = chance.word(self.groups.size, position.player)
        for word in position.boxes:
            code = chance.word(code ^ word, 0)
        if self.passed[code & MOST_PASSED - 1] == code:
            return ALIVE
        verdict = self._test(position)
        if verdict == ALIVE:
            self.passed[code & MOST_PASSED - 1] = code
        return verdict

    def _test(self, position: Position) -> int:
        boxes, frozen, key = position.boxes, self.frozen, 1
        if not self.pulls:
            for word in range(len(frozen)):
                frozen[word] = boxes[word]
            keep_frozen(self.floor, frozen)
        for box in members(frozen):
            if not self.targets[box]:
                self.culprit = box
                return FROZEN
            key ^= chance.word(box, 0) & ~1
        self.culprit = self.seating.unseated(boxes, frozen, key)
        if self.culprit >= 0:
            return UNSEATED
        if position.player == ANYWHERE:
            return ALIVE
        self.culprit = dead_member(self.groups, boxes, position.player, self.listed)
        if self.culprit >= 0:
            return GROUPED
        if self.pulls:
            return ALIVE
        self.culprit = self.corrals.find(boxes, frozen, position.player, key)
        return FENCED if self.culprit >= 0 else ALIVE


def why_dead(game: Sokoban, position: Position) -> str:
    """In words for a player. Empty if no test finds the position dead, which does not prove it alive."""
    if reason := why_stuck(game, position):
        return reason
    floor = game.floor
    dead = (floor.to_any_goal == FAR).astype(np.uint8)
    deadlocks = Deadlocks(floor, marks_of(floor, floor.goals), dead, pulls=False)
    test = kernels.run("Sokoban's deadlocks", _find, deadlocks, kernels.AsState(position))[0]
    return f"{named(game, deadlocks.culprit)} {REASONS[test]}" if test else ""


def _find(deadlocks: Deadlocks, position: Position) -> int:
    return deadlocks.find(position)
