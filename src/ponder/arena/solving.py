"""Solves every problem in a file: the library's side of `ponder solve`."""

from collections.abc import Generator, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

from ponder.agents.solver import Solver
from ponder.arena import solution_file
from ponder.arena.problems import Job, Source, open_job
from ponder.arena.solution_file import SolutionFile
from ponder.core import workers
from ponder.core.drawn import Drawn
from ponder.core.errors import InputError
from ponder.core.files import user_path
from ponder.core.game import Heuristic
from ponder.core.limits import Limits
from ponder.core.plan import Plan
from ponder.view.tracker import Tracker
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
    out: Source = None,
    tracker: Tracker | None = None,
) -> Generator[Solution, None, None]:
    """Solve each problem in `source`, a file or a typed board, and give the solutions in order as they come.

    The limits hold for each problem. `threads` problems are solved at once; by default, one for each core.
    With fewer problems than that, they share the threads. Solutions are written to the file `out`, and those
    that it holds are used again. A `tracker` is told as each problem begins and ends.
    """
    cores, limits = workers.cores(threads), Limits(seconds, nodes, memory)
    job = open_job(world, source, settings, agent, heuristic)

    if job.world.episodes and not job.world.analyse and not hasattr(job.problems[0].game, "is_goal"):
        raise InputError(f"{job.world.name} has no is_goal(), so it is no puzzle. Try: ponder run {world}")
    if job.world.analyse and (agent not in (None, "minimax") or heuristic or nodes or memory):
        raise InputError(
            f"{job.world.name} is solved by minimax to the end, and --seconds is its only limit."
        )

    tracker = tracker or Tracker()
    tracker.total = len(job.problems)
    storage = nullcontext() if out is None else solution_file.opened(user_path(out), job, source)
    return _solve_all(job, limits, cores, storage, tracker)


def _solve_all(
    job: Job,
    limits: Limits,
    cores: int,
    storage: AbstractContextManager[SolutionFile | None],
    tracker: Tracker,
) -> Generator[Solution, None, None]:
    """A solution is saved when it is found, and given once it is saved and all before it have been given."""
    threads, problems = max(cores // max(len(job.problems), 1), 1), job.problems
    finished = SimpleQueue[int]()

    def work(place: int, known: str | None) -> Solution:
        tracker.begin(place, problems[place].name)
        solution = _solve_one(job, problems[place], limits, threads, known)
        tracker.finish(place, solution.record)
        return solution

    with storage as file, workers.pool(cores) as submit:
        futures = {}
        for place, problem in enumerate(problems):
            known = file.known(problem) if file and problem.game is not None else None
            futures[place] = submit(partial(work, place, known))
            futures[place].add_done_callback(partial(lambda place, _: finished.put(place), place))
        ready, given = set(), 0
        while futures:
            with suppress(Empty):
                ready.add(place := finished.get(timeout=workers.TICK))
                if file and not futures[place].exception():
                    _store(file, problems[place], futures[place].result())
            workers.raise_if_cancelled()
            if file and not file.is_due():
                continue
            if file:
                file.save()
            while given in ready:
                yield futures.pop(given).result()
                given += 1


def _store(file: SolutionFile, problem: Problem, solution: Solution) -> None:
    if solution.record["status"] == "solved":
        file.add(problem, solution.record["moves"])


def _solve_one(job: Job, problem: Problem, limits: Limits, threads: int, known: str | None) -> Solution:
    if problem.game is None:
        record = {"name": problem.name, "status": "invalid", "message": problem.message}
        return Solution(problem.name, None, None, record)
    if job.world.analyse:
        found = job.world.analyse(problem.game, Request(job.settings, limits=limits))
        return Solution(problem.name, problem.game, None, {"name": problem.name, **found})
    plan = job.solve(problem.game, None, limits, threads, known)
    record = {"name": problem.name, "status": plan.status, **job.world.describe(problem.game, plan)}
    record |= {key: getattr(plan, key) for key in ("cost", "optimal", "expanded", "generated", "seconds")}
    return Solution(
        problem.name, problem.game, plan, record | ({"message": plan.message} if plan.message else {})
    )
