"""What a solver returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Generic, Literal

from ponder.core.drawn import Drawn
from ponder.core.game import Action, State

Status = Literal["solved", "unsolvable", "limit"]


@dataclass(frozen=True)
class Plan(Drawn, Generic[State, Action]):
    status: Status
    """`unsolvable` is said only on proof. `limit` means that the solver gave up."""
    actions: list[Action] = field(default_factory=list)
    states: Sequence[State] = field(default_factory=list, repr=False)
    """From the start to the goal; empty unless solved."""
    cost: float | None = None
    optimal: bool = False
    """The plan is a cheapest one, provided that the heuristic never overestimates."""
    expanded: int = 0
    generated: int = 0
    seconds: float = 0.0
    """The time spent searching, without that for compiling or building tables."""
    message: str = ""
    """Why there is no plan."""
