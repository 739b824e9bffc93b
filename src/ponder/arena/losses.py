"""Finds each agent's most telling loss: the trial in which it fell furthest short of what was possible."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ponder.arena.experiment import Result


class Losses:
    def __init__(self, labels: Sequence[str], is_fair: Sequence[bool]) -> None:
        self._labels, self._fair = labels, np.flatnonzero(is_fair)
        self._worst: list[tuple[tuple[float, ...], dict[str, Any]]] = [((-np.inf,), {})] * len(labels)

    def add(self, result: Result) -> None:
        scores = np.array([batch.measures["score"] for batch in result.batches])
        rivals = scores[self._fair] if len(self._fair) else scores
        best_fair = rivals.max(axis=0)
        # A world may know what no agent reached.
        best = np.maximum(scores.max(axis=0), result.batches[0].measures.get("could_win", -np.inf))
        for agent, (batch, own) in enumerate(zip(result.batches, scores, strict=True)):
            # A loss tells more if a fair rival avoided it. Of equals, the first is kept.
            keys, candidates = (best_fair - own, best - own, -own), np.arange(len(own))
            for key in keys:
                candidates = candidates[key[candidates] == key[candidates].max()]
            at = int(candidates[0])
            if (rank := tuple(float(key[at]) for key in keys)) > self._worst[agent][0]:
                has_rival = rank[0] > 0 and len(self._fair)
                leader = int(self._fair[rivals[:, at].argmax()] if has_rival else scores[:, at].argmax())
                top = float(scores[leader, at] if has_rival else best[at])
                loss = {
                    "trial": result.trials[at],
                    "score": float(own[at]),
                    "steps": int(batch.measures["steps"][at]),
                    "outcome": batch.outcomes[batch.endings[at]],
                    "best": top if top > own[at] else None,
                    "rival": self._labels[leader] if scores[leader, at] > own[at] else None,
                }
                loss["rival_steps"] = loss["rival"] and int(result.batches[leader].measures["steps"][at])
                self._worst[agent] = rank, loss

    def of(self, agent: int, mean: float) -> dict[str, Any] | None:
        """With nothing better known, an agent's worst trial counts if it is below its mean."""
        loss = self._worst[agent][1]
        return loss if loss["best"] is not None or loss["score"] < mean else None
