"""What every decider offers: `decide` from Python, and `search` compiled or not."""

import numbers
from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, NamedTuple

from ponder.core.decision import Bound, Decision
from ponder.core.errors import InputError
from ponder.core.limits import LARGEST_OPTION
from ponder.native.budget import Budget
from ponder.native.containers import vector

if TYPE_CHECKING:
    from ponder.agents.deciding import Session

BOUNDS: tuple[Bound, ...] = ("exact", "estimate", "at least", "at most", "unknown")
EXACT, ESTIMATE, AT_LEAST, AT_MOST, UNKNOWN = range(5)
NO_ACTIONS = "actions() gave nothing, but is_over() says that the game goes on. Add an action that passes."


class Turn(NamedTuple):
    budget: Budget
    """It is cut once time is up. The search must then return soon, with the best that it has."""
    seed: int
    is_first: bool
    """Whether whatever the memory holds is from another game, and must have no effect."""
    wants_line: bool
    """And the top of the tree."""


class Findings(NamedTuple):
    """Actions are given by their positions among the game's `actions`."""

    choice: int
    value: float
    is_exact: bool
    depth: int
    nodes: int
    options: list[tuple[float, int, int]]
    """A vector of each action's value, its position in BOUNDS, and its visits."""
    line: list[int]
    """A vector, which starts with the choice."""
    tree: list[tuple[int, int, float, int, int]]
    """A vector, which `treetop.py` fills: each branch's parent in it, move, value, bound and visits."""


def no_tree() -> list[tuple[int, int, float, int, int]]:
    return vector((0, 0, 0.0, 0, 0))


class Decider(ABC):
    """A search for the best action of the player to move."""

    heuristic: Any
    seconds: float | None

    @abstractmethod
    def memory(self, game: Any, state: Any) -> Any:
        """What lasts from move to move, as empty `lasting_vector`s. Compiled, it is called for each move."""

    @abstractmethod
    def search(self, game: Any, state: Any, memory: Any, turn: Turn) -> Findings:
        """The algorithm itself, for a state in which a player is to move. It is compiled when the game is."""

    def check(self, game: Any, state: Any) -> None:  # noqa: B027
        """Raise GameError for a game that this decider cannot play, and name one that can."""

    def fitted(self, game: Any, state: Any) -> "Decider":
        """This decider, with whatever it must learn of a game before it searches."""
        return self

    def session(self, game: Any) -> "Session":
        """For many decisions in one game: it spares each the work of looking the compiled code up."""
        from ponder.agents.deciding import Session

        return Session(self, game)

    def decide(self, game: Any, state: Any = None) -> Decision:
        """Choose an action in `state`, or at the game's start."""
        return self.session(game).decide(state)


def require_positive(name: str, value: Any, kind: type = numbers.Real) -> None:
    """An option is None, or a number above 0."""
    if value is not None and not (isinstance(value, kind) and 0 < value <= LARGEST_OPTION):  # type: ignore[operator]
        what = "a whole number, 1 or more" if kind is numbers.Integral else "a number above 0"
        raise InputError(f"{name} must be {what}, up to {LARGEST_OPTION:,}, not {value!r}.")
