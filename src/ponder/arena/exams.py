"""Tests a policy on trials that it did not practise on."""

import math
import time
from typing import Any, NamedTuple

from ponder.arena.contestants import Entry, agents_of
from ponder.arena.lineups import line_up
from ponder.arena.policies import Trained
from ponder.arena.stage import Stage
from ponder.arena.tally import Tally
from ponder.core import progress
from ponder.core.errors import InputError
from ponder.core.game import starts_from_seed
from ponder.worlds.episodes import YARDSTICK

EXAM_SEED, QUIZ_SEED = 0, 1
"""Every training meets the same trials: in its final exam, and in the quizzes that make its curve."""
LONGEST_IN_AN_EXAM, LONGEST_IN_A_QUIZ = 10_000, 1000  # actions, since a policy may walk in circles
FEWEST_AT_ONCE, MOST_AT_ONCE, TRIALS_A_MAP = 2, 100, 100
OPPONENT = "random"
KEYS = ("trials", "mean", "sd", "ci", "is_rate", "outcomes")
Record = dict[str, Any]


class Size(NamedTuple):
    """Play ends when any of these is reached."""

    trials: int
    steps: float = math.inf
    seconds: float = math.inf


EXAM, QUIZ = Size(5000, 200_000, 10), Size(200, 2000, 0.2)


def quiz(stage: Stage, policy: Trained) -> Record:
    return _sit(stage, Entry(policy, most_steps=LONGEST_IN_A_QUIZ), _without_repeats(stage, QUIZ))


def exam(stage: Stage, policy: Trained, trials: int | None) -> Record:
    """Unless `trials` says how many, long or slow episodes make for fewer."""
    with progress.task("Examining the policy"):
        size = Size(trials) if trials else _without_repeats(stage, EXAM)
        record = _sit(stage, Entry(policy, most_steps=LONGEST_IN_AN_EXAM), size)
        best = _yardstick(stage, record["trials"])
    return record | {"opponent": OPPONENT if stage.seats > 1 else None, "yardstick": best}


def _yardstick(stage: Stage, trials: int) -> Record | None:
    for name, kind in agents_of(stage.world).items():
        if kind.role == YARDSTICK:
            try:
                return {"agent": name, **_sit(stage, Entry(name), Size(trials))}
            except InputError:  # it cannot play under these settings
                return None
    return None


def _without_repeats(stage: Stage, size: Size) -> Size:
    """Greedy play repeats itself where nothing is left to chance."""
    game, fixed = stage.start(0)[0], stage.fixed_trials()
    if stage.seats > 1 or hasattr(game, "outcomes"):
        return size
    if fixed:
        return size._replace(
            trials=min(fixed * (TRIALS_A_MAP if hasattr(game, "draw_on") else 1), size.trials)
        )
    return size if stage.has_maps or starts_from_seed(game) or not stage.world.episodes else Size(1)


def _sit(stage: Stage, entry: Entry, size: Size) -> Record:
    lineup = line_up(stage, [entry, Entry(OPPONENT)][: stage.seats])
    tally = Tally(["agent"], scores_success=stage.scores_success)
    steps, started = 0, time.thread_time()  # a clock that compiling and a busy machine leave alone
    while not tally.trials or (
        tally.trials < size.trials and steps < size.steps and time.thread_time() - started < size.seconds
    ):
        count = min(max(tally.trials // 4, FEWEST_AT_ONCE), MOST_AT_ONCE)
        count += -count % lineup.grain
        for hand in stage.hands(range(tally.trials, min(tally.trials + count, size.trials))):
            batch = lineup.play(hand)[0]
            tally.add(hand, [batch])
            steps += int(batch.measures["steps"].sum())
    record = tally.records()[0]
    return {key: record[key] for key in KEYS} | {"length": steps / tally.trials}
