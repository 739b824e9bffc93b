"""Tests a policy on trials that it did not practise on."""

from typing import Any

from ponder.arena.contestants import Entry, agents_of
from ponder.arena.lineups import line_up
from ponder.arena.policies import Trained
from ponder.arena.stage import Stage
from ponder.arena.tally import Tally
from ponder.core import progress
from ponder.core.game import starts_from_seed
from ponder.worlds.episodes import YARDSTICK

EXAM_SEED, QUIZ_SEED = 0, 1
"""Every training meets the same trials: in its final exam, and in the quizzes that make its curve."""
EXAM_TRIALS, EXAM_STEPS = 5000, 200_000
QUIZ_TRIALS, QUIZ_STEPS, LONGEST_IN_A_QUIZ = 200, 2000, 1000
FEWEST_AT_ONCE, MOST_AT_ONCE, TRIALS_A_MAP = 2, 100, 100
OPPONENT = "random"
KEYS = ("trials", "mean", "sd", "ci", "is_rate", "outcomes")
Record = dict[str, Any]


def quiz(stage: Stage, policy: Trained) -> Record:
    entry = Entry(policy, most_steps=LONGEST_IN_A_QUIZ)  # a young policy may walk in circles
    return _sit(stage, entry, min(QUIZ_TRIALS, _varied_trials(stage)), QUIZ_STEPS)


def exam(stage: Stage, policy: Trained, trials: int | None) -> Record:
    """Unless `trials` says how many, long episodes make for fewer."""
    with progress.task("Examining the policy"):
        record = _sit(stage, Entry(policy), trials or _varied_trials(stage), None if trials else EXAM_STEPS)
        best = _yardstick(stage, record["trials"])
    return record | {"opponent": OPPONENT if stage.seats > 1 else None, "yardstick": best}


def _yardstick(stage: Stage, trials: int) -> Record | None:
    for name, kind in agents_of(stage.world).items():
        if kind.role == YARDSTICK and not kind.is_heavy:
            return {"agent": name, **_sit(stage, Entry(name), trials, None)}
    return None


def _varied_trials(stage: Stage) -> int:
    """Greedy play repeats itself where nothing is left to chance."""
    game, fixed = stage.start(0)[0], stage.fixed_trials()
    if stage.seats > 1 or hasattr(game, "outcomes"):
        return EXAM_TRIALS
    if fixed:
        return min(fixed * (TRIALS_A_MAP if hasattr(game, "draw_on") else 1), EXAM_TRIALS)
    return EXAM_TRIALS if stage.has_maps or starts_from_seed(game) or not stage.world.episodes else 1


def _sit(stage: Stage, entry: Entry, trials: int, most_steps: int | None) -> Record:
    lineup, tally, steps = line_up(stage, [entry, Entry(OPPONENT)][: stage.seats]), Tally(["agent"]), 0
    while tally.trials < trials and (most_steps is None or steps < most_steps):
        size = min(max(tally.trials // 2, FEWEST_AT_ONCE), MOST_AT_ONCE)
        size += -size % lineup.grain
        for hand in stage.hands(range(tally.trials, min(tally.trials + size, trials))):
            batch = lineup.play(hand)[0]
            tally.add(hand, [batch])
            steps += int(batch.measures["steps"].sum())
    record = tally.records()[0]
    return {key: record[key] for key in KEYS} | {"length": steps / tally.trials}
