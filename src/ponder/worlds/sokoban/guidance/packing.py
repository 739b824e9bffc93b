"""A packing plan, and how far a position has got with it."""

from typing import NamedTuple

import numpy as np

from ponder.native.marks import stateful
from ponder.worlds.sokoban.floor import Table

OUTSIDE = NOT_BEGUN = -1


class PackingPlan(NamedTuple):
    """Stage 0 wants boxes on the `first` squares, in any order. Each later stage is one step further."""

    first: Table
    steps: Table
    """Rows of a source and a target. A box comes from OUTSIDE, or from the square where it was parked."""
    astray: Table
    """By stage and square: whether a box there is out of the plan, and in danger of being walled in."""


@stateful
class Packing:
    def __init__(self, plan: PackingPlan) -> None:
        self.plan, self.firsts = plan, np.flatnonzero(plan.first)
        self.completed_by = np.full(len(plan.first), NOT_BEGUN, np.int64)
        self.lacking, self.astray_totals = np.zeros((2, len(plan.steps) + 1), np.int64)
        self.stage = self.first_missing = self.first_names = self.placed = 0

    def survey(self, blocked: Table) -> None:
        self.first_missing = self.first_names = 0
        for square in self.firsts:
            self.first_missing += 1 - blocked[square]
            self.first_names ^= square * (1 - blocked[square])
        for stage in range(len(self.astray_totals)):
            self.astray_totals[stage] = -1

    def lift(self, blocked: Table, box: int) -> None:
        """Find the last stage that stands without a box, and the later ones that lack just one square."""
        plan, is_first = self.plan, self.plan.first[box]
        # Where just one square is missing, the exclusive or of all their numbers names it.
        missing, names = self.first_missing + is_first, self.first_names ^ box * is_first
        self.stage, self.placed = NOT_BEGUN, len(self.firsts) - missing
        for square in self.lacking:
            self.completed_by[square] = NOT_BEGUN
        for stage in range(len(plan.steps) + 1):
            if stage:
                source, target = plan.steps[stage - 1, 0], plan.steps[stage - 1, 1]
                if source != OUTSIDE and (source == box or not blocked[source]):
                    missing, names = missing - 1, names ^ source
                if target == box or not blocked[target]:
                    missing, names = missing + 1, names ^ target
            if missing == 0:
                self.stage = stage
            elif missing == 1:
                self.completed_by[names], self.lacking[stage] = stage, names

    def stage_with(self, square: int) -> int:
        """With the lifted box put down there."""
        stage: int = max(self.stage, self.completed_by[square])
        return stage

    def progress_with(self, square: int) -> int:
        stage = self.stage_with(square)
        return self.placed + int(self.plan.first[square]) if stage == NOT_BEGUN else len(self.firsts) + stage

    def astray_with(self, boxes: Table, count: int, box: int, square: int) -> int:
        stage, astray = max(self.stage_with(square), 0), self.plan.astray
        if self.astray_totals[stage] < 0:
            self.astray_totals[stage] = sum(astray[stage, boxes[at]] for at in range(count))
        total: int = self.astray_totals[stage] - astray[stage, box] + astray[stage, square]
        return total
