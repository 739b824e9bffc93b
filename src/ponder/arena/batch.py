"""What comes of trials: many at once as columns, or one in full."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import numpy as np

from ponder.core.drawn import Drawn
from ponder.core.thought import Thought

Column = np.ndarray[Any, Any]
UNFINISHED = "unfinished"


@dataclass(frozen=True)
class Batch:
    """One agent's results on a run of trials."""

    measures: Mapping[str, Column]
    """`score` and `steps`, and any others. NaN stands for none."""
    endings: Column
    """Positions in `outcomes`."""
    outcomes: Sequence[str]
    seconds: float
    notes: tuple[str, ...] = ()


def batch_of(rows: Sequence[Sequence[Any]], names: Sequence[str], seconds: float, *notes: str) -> Batch:
    """From rows that hold an outcome, and then a number for each of `names`."""
    outcomes, *columns = zip(*rows, strict=True)
    positions = {outcome: at for at, outcome in enumerate(dict.fromkeys(outcomes))}
    measures = {name: np.array(column, np.float64) for name, column in zip(names, columns, strict=True)}
    return Batch(measures, np.array([positions[each] for each in outcomes]), list(positions), seconds, notes)


class Step(NamedTuple):
    action: str | None
    """None at the end."""
    percept: Any
    thought: Thought


@dataclass(frozen=True)
class Episode(Drawn):
    name: str
    score: float
    outcome: str
    actions: list[str]
    seed: int
    trial: int
    steps: list[Step] = field(default_factory=list)
    """Only if an explanation was asked for: one for each action, and one for the end."""
    facts: Mapping[str, Any] = field(default_factory=dict)

    @property
    def record(self) -> dict[str, Any]:
        """What `--json` prints."""
        keys = "name", "score", "outcome", "actions", "seed", "trial"
        explanation = [
            {"action": action, "percept": _as_data(percept), "reason": thought.reason, **thought.facts}
            for action, percept, thought in self.steps
        ]
        extras = {**self.facts, "explanation": explanation} if explanation else self.facts
        return {key: getattr(self, key) for key in keys} | dict(extras)


def _as_data(percept: Any) -> Any:
    return percept._asdict() if hasattr(percept, "_asdict") else percept


class Allowance(NamedTuple):
    """What explaining an episode may take."""

    seconds: float = math.inf
    """After that, `TooSlowError` is raised. The first move is free, since it may have to compile."""
    abridges: bool = False
    """Whether the steps in the middle of a long game may be dropped."""


UNBOUNDED = Allowance()


class Contestant(Protocol):
    """An agent on a stage."""

    @property
    def is_threadable(self) -> bool:
        """Whether it can play on several threads at once, to some gain."""

    @property
    def measures(self) -> Sequence[str]:
        """The names of those in its batches."""

    def play(self, trials: range) -> Batch: ...

    def replay(self, trial: int, explain: bool, allowance: Allowance = UNBOUNDED) -> Episode: ...
