"""Plays solutions that people bring: the library's side of `ponder check` for a built-in world."""

from collections.abc import Mapping
from typing import Any

from ponder.arena.problems import Source, open_job
from ponder.core.errors import InputError
from ponder.core.files import tidy
from ponder.worlds.world import Verdict


def judge(
    world: str, source: Source, solution: str | None = None, *, settings: Mapping[str, Any] | None = None
) -> list[tuple[str, Verdict]]:
    """The verdict on `solution`, or else on each solution that the file itself holds, by problem's name."""
    job = open_job(world, source, settings)
    play = job.world.judge
    if play is None:
        raise InputError(f"{job.world.name} has no notation for solutions.")
    if solution is not None:
        if len(job.problems) > 1:
            raise InputError(
                f"There are {len(job.problems)} problems here. Say which one, as with --level N."
            )
        return [(job.problems[0].name, play(job.only_problem().game, tidy(solution)))]
    verdicts = []
    for problem in job.problems:
        if problem.game is None:
            verdicts.append((problem.name, Verdict(False, problem.message, {})))
        else:
            verdicts += [(problem.name, play(problem.game, each)) for each in problem.solutions]
    if not any(problem.solutions for problem in job.problems):
        job.only_problem()
        raise InputError(f"{source} holds no solution. Give one after it, as text or as a file.")
    return verdicts
