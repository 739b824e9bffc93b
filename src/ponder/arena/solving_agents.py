"""Solvers as contestants. A trial scores 1 if it is solved."""

import math
from dataclasses import dataclass
from typing import Any

from ponder.arena.batch import Batch, Episode, Step, batch_of
from ponder.arena.problems import Job
from ponder.arena.stage import Stage
from ponder.core.game import name_of
from ponder.core.limits import Limits
from ponder.core.plan import Plan
from ponder.core.thought import Thought

MEASURES = ("score", "steps", "cost", "expanded", "seconds")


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

    def replay(self, trial: int, explain: bool) -> Episode:
        stage = self.stage
        game, start = stage.start(trial)
        plan = self.job.solve(game, start, self.limits)
        names = [name_of(game, action) for action in plan.actions]
        facts = {key: getattr(plan, key) for key in ("cost", "optimal", "expanded", "generated", "seconds")}
        steps = _explain(game, plan, names) if explain else []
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


def _explain(game: Any, plan: Plan[Any, Any], names: list[str]) -> list[Step]:
    if plan.status != "solved":
        return [Step(None, None, Thought(plan.message))]
    kind = "a cheapest plan" if plan.optimal else "the plan"
    reasons = [f"Move {at} of {len(names)} in {kind}." for at, _ in enumerate(names, 1)] + ["This is a goal."]
    return [
        Step(name, state, Thought(reason, game.picture(state) if hasattr(game, "picture") else None))
        for name, state, reason in zip([*names, None], plan.states, reasons, strict=True)
    ]
