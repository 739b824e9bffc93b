"""Solvers as contestants. A trial scores 1 if it is solved."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from ponder.arena import watching
from ponder.arena.batch import UNBOUNDED, Allowance, Batch, Episode, Step, batch_of
from ponder.arena.problems import Job
from ponder.arena.stage import Stage
from ponder.core.game import name_of
from ponder.core.limits import Limits
from ponder.core.plan import Plan
from ponder.core.thought import Thought

MEASURES = ("score", "steps", "cost", "expanded", "seconds")
FACTS = ("cost", "optimal", "expanded", "generated", "seconds")


@dataclass(frozen=True)
class Solving:
    stage: Stage
    job: Job
    limits: Limits
    is_threadable: bool
    measures = MEASURES

    def play(self, trials: range) -> Batch:
        plans = (self.job.solve(*self.stage.start(trial), self.limits) for trial in trials)
        rows = [_row(plan) for plan in plans]
        return batch_of(rows, MEASURES, sum(row[-1] for row in rows))

    def replay(self, trial: int, explain: bool, allowance: Allowance = UNBOUNDED) -> Episode:
        stage = self.stage
        game, start = stage.start(trial)
        is_hurried = allowance.seconds < (math.inf if self.limits.seconds is None else self.limits.seconds)
        limits = replace(self.limits, seconds=allowance.seconds) if is_hurried else self.limits
        plan = self.job.solve(game, start, limits)
        if is_hurried and plan.status == "limit" and plan.seconds >= allowance.seconds:
            raise watching.TooSlowError
        names = [name_of(game, action) for action in plan.actions]
        facts = {key: getattr(plan, key) for key in FACTS}
        steps = [*steps_of(game, plan, start, allowance.abridges)] if explain else []
        solved = int(plan.status == "solved")
        return Episode(stage.name(trial), solved, plan.status, names, stage.seed, trial, steps, facts)


def _row(plan: Plan[Any, Any]) -> tuple[Any, ...]:
    solved = plan.status == "solved"
    return (
        plan.status,
        solved,
        len(plan.actions),
        plan.cost if solved else math.nan,
        plan.expanded,
        plan.seconds,
    )


def steps_of(game: Any, plan: Plan[Any, Any], start: Any = None, abridges: bool = False) -> Iterator[Step]:
    """A step for each position, drawn when it is asked for. With no plan, the one step shows the start."""
    facts = {key: value for key in FACTS if (value := getattr(plan, key)) is not None}
    if plan.status != "solved":
        del facts["optimal"]
        start = game.start() if start is None else start
        yield Step(None, start, Thought(plan.message, watching.picture_of(game, start), facts))
        return
    kind, moves = "a cheapest plan" if plan.optimal else "the plan", len(plan.actions)
    for at in watching.kept_places(moves + 1) if abridges else range(moves + 1):
        state = plan.states[at]
        name = name_of(game, plan.actions[at]) if at < moves else None
        reason = f"Move {at + 1} of {moves} in {kind}." if at < moves else "This is a goal."
        yield Step(name, state, Thought(reason, watching.picture_of(game, state), facts))
