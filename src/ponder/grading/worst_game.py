"""A submission's worst game as a replay, made from its recorded actions. Its code is not run again."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ponder.arena.batch import Step
from ponder.arena.episode import PuzzleEpisode, play
from ponder.arena.schedule import schedule_of
from ponder.arena.watching import PlainNarrator, Watcher
from ponder.core.errors import GameError
from ponder.core.faults import FAULTS
from ponder.core.game import name_of
from ponder.grading.assignment import Assignment
from ponder.grading.marks import Marks
from ponder.view.outcomes import episode_summary
from ponder.view.replay import Replay, Scene, Track

MOST_STEPS = 500


class _NoMoreActionsError(Exception):
    """Its argument is the state that they led to."""


class _Script:
    def __init__(self, names: Sequence[str]) -> None:
        self._names = iter(names)

    def begin(self, game: Any, state: Any, seed: int) -> None:
        pass

    def choose(self, game: Any, state: Any) -> Any:
        if (name := next(self._names, None)) is None:
            raise _NoMoreActionsError(state)
        for action in game.actions(state):
            if name_of(game, action) == name:
                return action
        raise GameError(f"The recorded action {name} is not legal.")


def replay_of(assignment: Assignment, marks: Marks, score: float) -> Replay:
    """Nothing in it is named by the stage, whose names tell the seed or the map."""
    assert marks.worst
    trial, actions = marks.worst
    outcome = marks.outcomes[trial]
    summary = f"{episode_summary(score, outcome, len(actions))}."
    if len(actions) > MOST_STEPS:
        ending = f"The replay stops here, after the first {MOST_STEPS} actions."
    elif outcome in FAULTS:
        told = (each.message for each in marks.incidents if each.trial == trial)
        ending = f"Here the trial ended as {outcome}. {next(told, '')}"
    else:
        ending = f"Here the trial ended as {outcome}."
    steps = _steps(assignment, trial, actions[:MOST_STEPS], ending)
    return Replay(f"Trial {trial}", [Scene("", [Track("Your agent", steps, summary)])])


def _steps(assignment: Assignment, trial: int, actions: Sequence[str], ending: str) -> list[Step]:
    """`ending` is said where the actions end before the game does."""
    stage, episodes = assignment.stage, assignment.stage.world.episodes
    number = trial if stage.seats == 1 else schedule_of(2, stage.seats).place_of(0, trial)[0]
    game, start = stage.start(number)
    rules, script = game if episodes else PuzzleEpisode(game), _Script(actions)
    watcher = Watcher(script, ((episodes and episodes.narrator) or PlainNarrator)(game, script))
    try:
        end, _ = play(rules, watcher, start, stage.streams.episode_seeds(number), len(actions) + 1)
    except _NoMoreActionsError as stop:
        watcher.finish(rules, stop.args[0])
        *steps, last = watcher.steps
        return [*steps, last._replace(thought=replace(last.thought, reason=ending))]
    watcher.finish(rules, end)
    return watcher.steps
