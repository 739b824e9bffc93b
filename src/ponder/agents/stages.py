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
        seconds = None if limits.seconds is None else max(limits.seconds - total.seconds, 0)
        left = None if limits.nodes is None else limits.nodes - total.expanded
        nodes = min((each for each in (share, left) if each is not None), default=None)
        plan = solver.solve(game, state, seconds=seconds, nodes=nodes, memory=limits.memory)
        spent = {
            name: getattr(total, name) + getattr(plan, name) for name in ("expanded", "generated", "seconds")
        }
        total = replace(plan, **spent)
        if plan.status != "limit":
            break
        if reason := limits.reached(total.seconds, total.expanded):
            return replace(total, message=reason)
        if plan.message == OUT_OF_MEMORY:
            break
    return total
