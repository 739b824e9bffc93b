"""What a decider found."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

Bound = Literal["exact", "estimate", "at least", "at most", "unknown"]


class Option(NamedTuple):
    """One legal action, as it looks to the player to move."""

    action: Any
    value: float
    bound: Bound
    """What the value is: proved, estimated, or a bound at the depth that was searched."""
    visits: int
    """The positions searched, or the simulations run, below it."""


class Branch(NamedTuple):
    """A move near the top of the search's tree, as it looks to the player who decides at the root."""

    action: Any
    value: float | None
    """None if the bound is "unknown"."""
    bound: Bound
    visits: int | None
    """None where the search does not count them."""
    probability: float | None
    """For an outcome of chance."""
    children: list["Branch"]


@dataclass(frozen=True)
class Decision:
    action: Any
    """None in a finished game."""
    value: float
    """For the player to move; in a finished game, player 0's score."""
    exact: bool
    """Whether the value is proved, and not estimated."""
    line: list[Any] = field(default_factory=list)
    """The expected play, from this action on. It stops where chance is to move."""
    options: list[Option] = field(default_factory=list)
    """In the order of the game's `actions`."""
    depth: int = 0
    nodes: int = 0
    seconds: float = 0.0
    tree: list[Branch] = field(default_factory=list, repr=False)
    """The chosen move and the next best, with two more plies where they are known."""
