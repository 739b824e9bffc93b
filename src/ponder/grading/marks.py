"""What came of grading one submission. Any text in it may be a student's, and none of it tells the seed."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ponder.core.faults import MethodResult


class Incident(NamedTuple):
    """One kind of fault, as it first happened."""

    outcome: str
    message: str
    trace: str
    """The student's own traceback."""
    trial: int
    times: int = 1


@dataclass
class Marks:
    name: str
    digest: str
    """Of the submission's content, so that a changed one is graded again."""
    scores: list[float | None] = field(default_factory=list)
    """By trial. None stands for a fault, whose score is the rubric's to give."""
    outcomes: list[str] = field(default_factory=list)
    steps: list[int] = field(default_factory=list)
    seconds: float = 0.0
    incidents: list[Incident] = field(default_factory=list)
    stopped: str = ""
    """Why its remaining trials were not played."""
    output: str = ""
    """The start of what it printed."""
    methods: list[MethodResult] = field(default_factory=list)
    worst: tuple[int, list[str]] | None = None
    """Its first trial with a fault, or else its lowest-scoring one: the number, and all players' actions."""
