"""Tries solvers in turn under one set of limits, as a world's default does."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from ponder.agents.solver import Solver
from ponder.core.limits import OUT_OF_MEMORY, Limits
from ponder.core.plan import Plan

Stage = tuple[Solver, int | None]  # a solver, and how many nodes it gets before the next takes over


def solve_in_stages(game: Any, state: Any, stages: Iterable[Stage], limits: Limits) -> Plan[Any, Any]:
    """The first answer, with the work of every stage counted in."""
    total: Plan[Any, Any] = Plan("limit")
    for solver, share in stages:
        left = left_after(total, limits)
        nodes = min((each for each in (share, left.nodes) if each is not None), default=None)
        plan = solver.solve(game, state, seconds=left.seconds, nodes=nodes, memory=limits.memory)
        total = with_work_of(total, plan)
        if plan.status != "limit":
            break
        if reason := limits.reached(total.seconds, total.expanded):
            return replace(total, message=reason)
        if plan.message == OUT_OF_MEMORY:
            break
    return total


def left_after(plan: Plan[Any, Any], limits: Limits) -> Limits:
    seconds = None if limits.seconds is None else max(limits.seconds - plan.seconds, 0)
    nodes = None if limits.nodes is None else max(limits.nodes - plan.expanded, 0)
    return Limits(seconds, nodes, limits.memory)


def with_work_of(earlier: Plan[Any, Any], plan: Plan[Any, Any]) -> Plan[Any, Any]:
    names = "expanded", "generated", "seconds"
    return replace(plan, **{name: getattr(earlier, name) + getattr(plan, name) for name in names})
