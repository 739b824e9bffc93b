"""Plays one submission through the trials. A fault costs the episode in which it happens."""

import itertools
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import Any

from ponder.agents.players import Player
from ponder.arena.contestants import Entry
from ponder.arena.matches import Match
from ponder.arena.playing_agents import Interpreted
from ponder.arena.user_agents import brief_of
from ponder.core import chance, folders, workers
from ponder.core.errors import InputError
from ponder.core.faults import ERROR, TIMEOUT, Fault
from ponder.core.game import name_of
from ponder.grading import guest, sandboxes
from ponder.grading.assignment import Assignment
from ponder.grading.lodging import Lodging, RemotePlayer, scratch_folder
from ponder.grading.marks import Incident, Marks
from ponder.grading.submissions import Submission

MOST_FAULTS_IN_A_ROW, MOST_FAILED_LOADS, MOST_INCIDENTS = 25, 2, 10
PROGRESS_SECONDS = 2.0

Progress = Callable[[Assignment, Marks], None]
Result = tuple[str, float, int]  # the outcome, the score and the steps


def mark(
    assignment: Assignment,
    submission: Submission,
    digest: str,
    sandbox: str,
    on_progress: Progress | None = None,
) -> Marks:
    marks, brief = Marks(submission.name, digest), brief_of(assignment.stage)
    with ExitStack() as stack:
        # A full disk here is the machine's failure, and must cost no student a mark.
        stack.enter_context(folders.naming(Path(tempfile.gettempdir()), f"{submission.name} was not graded."))
        home, log = stack.enter_context(scratch_folder()), stack.enter_context(tempfile.TemporaryFile())
        try:
            file = submission.unpack(home)
        except InputError as error:
            _note(marks, Fault(ERROR, str(error)), 0)
            return _stopped(marks, assignment, ERROR, "It could not be opened.")
        user = stack.enter_context(sandboxes.own_user(sandbox))
        lodging = stack.enter_context(
            closing(Lodging(sandbox, user, home, file, log, brief, assignment.allowance))
        )
        stack.enter_context(sandboxes.own_core())
        if brief.dialect and brief.dialect.test_methods:
            marks.methods = brief.dialect.test_methods(
                chance.word(assignment.stage.streams.chance, -1), partial(_ask, lodging)
            )
            lodging.close()  # so that the tests leave no trace in the episodes
        next_report = time.monotonic()
        for _ in _play_all(assignment, lodging, marks):
            workers.raise_if_cancelled()
            if on_progress and time.monotonic() > next_report:
                marks.output, next_report = _output(log.fileno()), time.monotonic() + PROGRESS_SECONDS
                on_progress(assignment, marks)
        marks.output, marks.seconds = _output(log.fileno()), lodging.seconds()
    return marks


def _ask(lodging: Lodging, function: Callable[..., Any], *arguments: Any) -> Any:
    if lodging.failed_loads >= MOST_FAILED_LOADS:
        raise Fault(ERROR, "The file could not be loaded.")
    return lodging.ask(function, *arguments)


def _play_all(assignment: Assignment, lodging: Lodging, marks: Marks) -> Iterator[None]:
    in_a_row, lowest, actions = 0, float("inf"), list[Any]()
    for trial, play in enumerate(_episodes(assignment, lodging, actions)):
        score: float | None
        actions.clear()
        try:
            lodging.next_episode()
            outcome, score, steps = play()
            in_a_row = 0
        except Fault as fault:
            outcome, score, steps, in_a_row = fault.outcome, None, len(actions), in_a_row + 1
            _note(marks, fault, trial)
        marks.outcomes.append(outcome)
        marks.scores.append(None if score is None else float(score))
        marks.steps.append(int(steps))
        if (rank := float("-inf") if score is None else score) < lowest:
            game = (
                assignment.stage.start(trial)[0]
                if not assignment.stage.world.episodes
                else assignment.stage.game
            )
            lowest, marks.worst = rank, (trial, [name_of(game, each) for each in actions])
        if lodging.failed_loads >= MOST_FAILED_LOADS:
            _stopped(marks, assignment, outcome, "Its file could not be loaded.")
        elif in_a_row >= MOST_FAULTS_IN_A_ROW:
            _stopped(marks, assignment, outcome, f"It had {MOST_FAULTS_IN_A_ROW} faults in a row.")
        elif lodging.is_spent():
            _stopped(
                marks, assignment, TIMEOUT, f"It used up its {assignment.allowance.submission_seconds:g} s."
            )
        if marks.stopped:
            return
        yield


def _episodes(assignment: Assignment, lodging: Lodging, actions: list[Any]) -> Iterator[Callable[[], Result]]:
    """For each trial, what plays it, by the same code as `compare` uses."""
    stage, seats = assignment.stage, itertools.count()
    if stage.seats == 1:
        player = _Listed(RemotePlayer(lodging, 0), actions)
        alone = Interpreted(stage, player, assignment.steps)
        for trial, start in enumerate(assignment.starts()):
            yield lambda: alone.row(trial, *start, player)[:3]  # noqa: B023
        return
    makers: list[Callable[[], Player]] = [
        lambda: RemotePlayer(lodging, next(seats)),
        partial(Entry(assignment.opponent).player, stage),
    ]
    match = Match(stage, makers, assignment.steps, None)

    def play(trial: int) -> Result:
        number, seating, seat = match.schedule.place_of(0, trial)
        results, steps, _ = match.play_game(number, seating, lambda game, seats: _Listed(seats, actions))
        return *results[seat], steps

    yield from (partial(play, trial) for trial in range(assignment.trials))


class _Listed:
    """A player whose actions are kept."""

    def __init__(self, player: Player, actions: list[Any]) -> None:
        self.begin, self._choose, self._keep = player.begin, player.choose, actions.append

    def choose(self, game: Any, state: Any) -> Any:
        if (action := self._choose(game, state)) is not None:
            self._keep(action)
        return action


def _note(marks: Marks, fault: Fault, trial: int) -> None:
    for at, each in enumerate(marks.incidents):
        if (each.outcome, each.message) == (fault.outcome, fault.message) or (
            fault.trace and each.trace == fault.trace
        ):
            marks.incidents[at] = each._replace(times=each.times + 1)
            return
    if len(marks.incidents) < MOST_INCIDENTS:
        marks.incidents.append(Incident(fault.outcome, fault.message, fault.trace, trial))


def _stopped(marks: Marks, assignment: Assignment, outcome: str, why: str) -> Marks:
    left = assignment.trials - len(marks.scores)
    marks.scores += [None] * left
    marks.outcomes += [outcome] * left
    marks.steps += [0] * left
    marks.stopped = why if left else ""
    return marks


def _output(log: int) -> str:
    if sandboxes.IS_WINDOWS:
        os.lseek(log, 0, os.SEEK_SET)
        printed = os.read(log, guest.MOST_OUTPUT + 1)
    else:  # without moving the position, which the agent's process shares
        printed = os.pread(log, guest.MOST_OUTPUT + 1, 0)
    cut = "\n[The rest was left out.]" * (len(printed) > guest.MOST_OUTPUT)
    return printed[: guest.MOST_OUTPUT].decode(errors="replace") + cut
