"""Turns results into replays: the library's side of `--html`, and what a notebook shows."""

import html
import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from ponder.arena.album import MOST_SCENES, Album
from ponder.arena.batch import Allowance, Episode
from ponder.arena.comparison import Comparison
from ponder.arena.replay_files import Replay
from ponder.arena.running import Run
from ponder.arena.solving import Solution
from ponder.arena.watching import TooSlowError
from ponder.core.errors import InputError, PonderError
from ponder.core.plan import Plan
from ponder.view import report
from ponder.view.outcomes import solution_summary

Result = Run | Episode | Solution | Plan[Any, Any]
NOTEBOOK_SCENES, NOTEBOOK_SECONDS = 10, 10.0


def replay(results: Result | Iterable[Result], *, title: str = "", game: Any = None) -> Replay:
    """A page with a scene for each episode, solution or plan. Call its `save`, or show it in a notebook.

    An episode that was not explained is played again. `game` is for a plan that has been through a pickle.
    """
    return _replay(results, title, game, MOST_SCENES, math.inf)


def _replay(results: Any, title: str, game: Any, most_scenes: int, seconds: float) -> Replay:
    album, allowance = Album(title or "Replay", most_scenes), Allowance(seconds, abridges=True)
    is_many = isinstance(results, Iterable) and not isinstance(results, Run | Comparison | str)
    for each in results if is_many else [results]:
        if isinstance(each, Run):
            album.title = title or each.world
            for trial in each.trials:
                album.add_episodes([] if album.is_full else each.play(trial, True, allowance), each.labels)
        elif not isinstance(each, Episode | Solution | Plan):
            raise InputError(
                f"A replay shows runs, episodes, solutions or plans, not a {type(each).__name__}."
            )
        elif album.is_full:
            album.left_out += 1
        elif isinstance(each, Episode):
            _add_episode(album, each, allowance)
        elif isinstance(each, Solution):
            album.add_solution(each)
        else:
            _add_plan(album, each, game)
    if not album.scenes:
        raise InputError("There is nothing to replay. Solutions can be read only once: keep them in a list.")
    return album.replay()


def _add_episode(album: Album, episode: Episode, allowance: Allowance) -> None:
    label, play_again = episode.origin or ("Agent", None)
    if not episode.steps:
        if play_again is None:
            raise InputError("This episode is a copy that has no steps. Play it with explain=True.")
        again = play_again(allowance)
        if (again.actions, again.score) != (episode.actions, episode.score):
            raise InputError(
                f"{label} played differently when {episode.name} was played again, as an agent with a time "
                "limit may. To see the very game, play it with explain=True."
            )
        episode = replace(episode, steps=again.steps)
    album.add_episodes([episode], [label])


def _add_plan(album: Album, plan: Plan[Any, Any], game: Any) -> None:
    if game is None and not plan.origin:
        raise InputError("This plan does not know its game. Give that as in ponder.replay(plan, game=game).")
    game, start = plan.origin if game is None else (game, None)
    name = type(game).__name__
    summary = solution_summary({**vars(plan), "name": name, "actions": [""] * len(plan.actions)})
    album.add_plan(game, plan, start, name, summary.partition("\n")[0].removeprefix(f"{name}: "))


def notebook_html(result: Result | Comparison) -> str | None:
    """None leaves a notebook to show the result as text."""
    if isinstance(result, Comparison):
        records = [*result.records, *result.overall]
        design = result.design
        return report.framed(design.world, records, design.swept, design.command) if records else None
    if isinstance(result, Plan) and not result.origin:
        return None
    try:
        return _replay(result, "", None, NOTEBOOK_SCENES, NOTEBOOK_SECONDS)._repr_html_()
    except TooSlowError:
        reason = f"It takes over {NOTEBOOK_SECONDS:g} seconds to play. ponder.replay(...) will wait for it."
    except PonderError as error:
        reason = str(error)
    return f"<pre>{html.escape(repr(result)[:500])}</pre><p>Not drawn. {html.escape(reason)}</p>"
