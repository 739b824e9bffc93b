"""The training loop: learn for a moment, now and then take a quiz, and now and then save."""

import math
import numbers
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from time import monotonic, perf_counter
from typing import Any

from ponder.agents.learning import Learner
from ponder.arena import checkpoints, exams
from ponder.arena.checkpoints import CURVE, Log
from ponder.arena.policies import POLICY, Trained
from ponder.arena.stage import Stage
from ponder.arena.tensor_files import Contents
from ponder.core import progress, workers
from ponder.core.errors import InputError
from ponder.core.limits import LARGEST_OPTION
from ponder.core.plain import plain
from ponder.view import learning

QUIZZES, FEWEST_QUIZZES, QUIZZES_A_SECOND = 20, 5, 2
SECONDS_BETWEEN_SAVES, MOST_SHARE_SAVING = 3.0, 0.1


@dataclass(frozen=True)
class Budget:
    seconds: float | None
    steps: int | None

    def __post_init__(self) -> None:
        if self.seconds is not None and self.steps is not None:
            raise InputError("Give --seconds or --steps, not both.")
        for name, value in vars(self).items():
            if value is not None and not (isinstance(value, numbers.Real) and 0 < value <= LARGEST_OPTION):  # type: ignore[operator]
                raise InputError(
                    f"The {name} of training must be above 0, up to {LARGEST_OPTION:,}, not {value!r}."
                )

    @property
    def quizzes(self) -> int:
        """Fewer in a short training, which they would otherwise outlast."""
        worthwhile = max(int(self.seconds * QUIZZES_A_SECOND), FEWEST_QUIZZES) if self.seconds else QUIZZES
        return min(worthwhile, QUIZZES)

    def share_spent(self, log: Log) -> float:
        return log.steps / self.steps if self.steps else log.seconds / (self.seconds or math.inf)


@dataclass
class Practice:
    learner: Learner
    log: Log
    budget: Budget
    actions: list[str]
    quiz_stage: Stage
    folder: Path | None

    def policy(self) -> Trained:
        course = self.log.course
        fields = {"kind": course.agent, "world": course.world, "settings": course.settings}
        return Trained(
            course.agent, Contents(self.learner.policy().arrays, fields | {"actions": self.actions})
        )

    def finish(self) -> None:
        """Spend what is left of the budget. Only the learner's own time counts."""
        log, budget = self.log, self.budget
        with progress.task(f"Training on {log.course.world}:", self._status), _interrupts_held() as is_wanted:
            if not log.curve:
                self._quiz()
            save_at = self._save()
            while (share := budget.share_spent(log)) < 1:
                started = perf_counter()
                self.learner.learn(share)
                log.steps, log.seconds = self.learner.steps, log.seconds + perf_counter() - started
                if int(budget.share_spent(log) * budget.quizzes) > int(share * budget.quizzes):
                    self._quiz()
                if is_wanted():
                    break
                if monotonic() > save_at:
                    save_at = self._save()
                workers.raise_if_cancelled()
            if budget.share_spent(log) >= 1 and log.curve[-1]["steps"] != log.steps:
                self._quiz()
            self._save()

    def _quiz(self) -> None:
        record = exams.quiz(self.quiz_stage, self.policy())
        low, high = record["ci"] if record["trials"] > 1 else [record["mean"]] * 2
        point = {"steps": self.log.steps, "seconds": self.log.seconds, "trials": record["trials"]}
        self.log.curve.append(plain(point | {"mean": record["mean"], "ci_low": low, "ci_high": high}))

    def _save(self) -> float:
        """Gives the time of the next save, which a large table puts off."""
        started = monotonic()
        if self.folder:
            others = {POLICY: self.policy().encode(), CURVE: learning.table(self.log.curve)}
            checkpoints.write(self.folder, self.log, self.learner.checkpoint(), others)
        return started + max(SECONDS_BETWEEN_SAVES, (monotonic() - started) / MOST_SHARE_SAVING)

    def _status(self) -> str:
        score = f", mean score {self.log.curve[-1]['mean']:,.4g}" if self.log.curve else ""
        return f"{min(self.budget.share_spent(self.log), 1):.0%}, {self.log.steps:,} steps{score}"


@contextmanager
def _interrupts_held() -> Iterator[Callable[[], bool]]:
    """Ctrl-C waits for the block's end, so that no half-made update is saved. A second one does not wait."""
    pressed: list[int] = []

    def note(number: int, frame: Any) -> None:
        pressed.append(number)
        signal.signal(signal.SIGINT, signal.default_int_handler)

    is_ours = (
        threading.current_thread() is threading.main_thread()
        and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    )
    if is_ours:
        signal.signal(signal.SIGINT, note)
    try:
        yield lambda: bool(pressed)
    finally:
        if is_ours:
            signal.signal(signal.SIGINT, signal.default_int_handler)
    if pressed:
        raise KeyboardInterrupt
