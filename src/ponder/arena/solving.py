"""Solves every problem in a file: the library's side of `ponder solve`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ponder.agents.solver import Solver
from ponder.arena.problems import Source, open_job
from ponder.core import workers
from ponder.core.drawn import Drawn
from ponder.core.errors import InputError
from ponder.core.game import Heuristic
from ponder.core.limits import Limits
from ponder.core.plan import Plan
from ponder.worlds.world import Problem, Request


@dataclass(frozen=True)
class Solution(Drawn):
    name: str
    game: Any
    plan: Plan[Any, Any] | None
    """None if the problem could not be read, or is a game for two."""
    record: dict[str, Any]
    """What `--json` prints."""


def solve(
    world: str,
    source: Source = None,
    *,
    settings: Mapping[str, Any] | None = None,
    agent: str | Solver | None = None,
    heuristic: str | Heuristic | None = None,
    seconds: float | None = None,
    nodes: int | None = None,
    memory: int | None = None,
    threads: int | None = None,
) -> Iterator[Solution]:
    """Solve each problem in `source`, a file or a typed board, and give the solutions in order as they come.

    The limits hold for each problem. `threads` problems are solved at once; by default, one for each core.
    """
    cores, limits = workers.cores(threads), Limits(seconds, nodes, memory)
    job = open_job(world, source, settings, agent, heuristic)

    if job.world.episodes and not job.world.analyse and not hasattr(job.problems[0].game, "is_goal"):
        raise InputError(f"{job.world.name} has no is_goal(), so it is no puzzle. Try: ponder run {world}")
    if job.world.analyse and (agent not in (None, "minimax") or heuristic or nodes or memory):
        raise InputError(
            f"{job.world.name} is solved by minimax to the end, and --seconds is its only limit."
        )

    def work(problem: Problem) -> Solution:
        if problem.game is None:
            record = {"name": problem.name, "status": "invalid", "message": problem.message}
            return Solution(problem.name, None, None, record)
        if job.world.analyse:
            found = job.world.analyse(problem.game, Request(job.settings, limits=limits))
            return Solution(problem.name, problem.game, None, {"name": problem.name, **found})
        plan = job.solve(problem.game, None, limits)
        record = {"name": problem.name, "status": plan.status, **job.world.describe(problem.game, plan)}
        record |= {key: getattr(plan, key) for key in ("cost", "optimal", "expanded", "generated", "seconds")}
        return Solution(
            problem.name, problem.game, plan, record | ({"message": plan.message} if plan.message else {})
        )

    return workers.in_parallel(work, job.problems, cores)
