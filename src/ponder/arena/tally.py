"""Sums up several agents' results on the same trials, in memory that does not grow with them."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from ponder.arena.batch import Batch, Column
from ponder.arena.statistics import (
    GROUPS,
    Moments,
    interval,
    mean_interval,
    paired_rate_interval,
    rate_interval,
)

BLOCK = 8192  # sums are taken over fixed blocks, so rounding does not depend on how the work was shared out


class Tally:
    def __init__(self, labels: Sequence[str], related: int = 0, scores_success: bool = False) -> None:
        """`related` is the length of the runs of trial numbers that may be alike: 1 in a sweep, or 0."""
        self._related, self._scores_success = related, scores_success
        self.labels, self.trials = labels, 0
        self.seconds = dict.fromkeys(labels, 0.0)
        self.outcomes = {label: Counter[str]() for label in labels}
        self._waiting: dict[tuple[str, str], Column] = {}  # by agent and measure
        self._groups = np.zeros(0, np.int64) if related else None
        self._moments: dict[tuple[str, str], Moments] = defaultdict(Moments)
        self._gaps: dict[tuple[str, str, str], Moments] = defaultdict(Moments)  # first less second

    def add(self, trials: range, batches: Sequence[Batch]) -> None:
        """Each agent's results on the next trials."""
        self.trials += len(trials)
        if self._groups is not None:
            self._groups = np.concatenate(
                [self._groups, np.arange(trials.start, trials.stop) // self._related % GROUPS]
            )
        for label, batch in zip(self.labels, batches, strict=True):
            self.seconds[label] += batch.seconds
            self.outcomes[label] += Counter(
                dict(zip(batch.outcomes, np.bincount(batch.endings).tolist(), strict=False))
            )
            for measure, column in batch.measures.items():
                self._waiting[label, measure] = np.concatenate(
                    [self._waiting.get((label, measure), []), column]
                )
        while len(self._waiting[self.labels[0], "score"]) >= BLOCK:
            self._sum_block()

    def _sum_block(self) -> None:
        blocks = {key: column[:BLOCK] for key, column in self._waiting.items()}
        self._waiting = {key: column[BLOCK:] for key, column in self._waiting.items()}
        groups, self._groups = (None, None) if self._groups is None else np.split(self._groups, [BLOCK])
        for key, block in blocks.items():
            self._moments[key].add(block, groups)
        for (first, measure), (second, other) in itertools.combinations(blocks, 2):
            if measure == other:
                self._gaps[first, second, measure].add(
                    blocks[first, measure] - blocks[second, measure], groups
                )

    def records(self) -> list[dict[str, Any]]:
        """One for each agent. Call it once every trial is in."""
        self._sum_block()
        return [self._record(label) for label in self.labels]

    def _is_rate(self, label: str) -> bool:
        """Zeros alone may be on any scale. They are failures if the world says so, or others got ones."""
        scores = (self._moments[each, "score"] for each in self.labels)
        is_binary = self._scores_success or any(each.is_rate and each.total for each in scores)
        return is_binary and self._moments[label, "score"].is_rate

    def _record(self, label: str) -> dict[str, Any]:
        score = self._moments[label, "score"]
        measures = {measure: each for (owner, measure), each in self._moments.items() if owner == label}
        del measures["score"]
        return {
            "trials": self.trials,
            "mean": score.mean,
            "sd": score.sd,
            "ci": list(interval(score, rate_interval if self._is_rate(label) else mean_interval)),
            "is_rate": self._is_rate(label),
            "versus": {
                other: self._versus(label, other, measures) for other in self.labels if other != label
            },
            "outcomes": dict(sorted(self.outcomes[label].items(), key=lambda item: (-item[1], item[0]))),
            "seconds": self.seconds[label],
            "measures": {
                measure: {"mean": each.mean, "ci": list(interval(each, mean_interval)), "trials": each.count}
                for measure, each in measures.items()
            },
        }

    def _versus(self, label: str, other: str, measures: dict[str, Moments]) -> dict[str, Any]:
        shared = [measure for measure in measures if (other, measure) in self._moments]
        return self._gap(label, other, "score") | {
            "measures": {each: self._gap(label, other, each) for each in shared}
        }

    def _gap(self, label: str, other: str, measure: str) -> dict[str, Any]:
        if (label, other, measure) not in self._gaps:
            gap = self._gap(other, label, measure)
            return gap | {
                "difference": 0 - gap["difference"],
                "ci": [0 - each for each in reversed(gap["ci"])],
            }
        gaps = self._gaps[label, other, measure]
        are_rates = measure == "score" and self._is_rate(label) and self._is_rate(other)
        low, high = interval(gaps, paired_rate_interval if are_rates else mean_interval)
        return {"difference": gaps.mean, "ci": [low, high], "within_noise": low <= 0 <= high}
