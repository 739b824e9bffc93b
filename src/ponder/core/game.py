"""What a game is. A game needs no base class: any object with the methods that its agent needs will do."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol, TypeVar, runtime_checkable

from ponder.core.errors import GameError

State = TypeVar("State")
Action = TypeVar("Action")
Seen = TypeVar("Seen", contravariant=True)
Percept = TypeVar("Percept", covariant=True)

CHANCE = -1
"""What `player` returns where the next move is drawn at random."""


@runtime_checkable
class Game(Protocol[State, Action]):
    def start(self) -> State: ...

    def actions(self, state: State, /) -> Iterable[Action]: ...

    def result(self, state: State, action: Action, /) -> State:
        """The next state. The given one must not change."""


@runtime_checkable
class Puzzle(Game[State, Action], Protocol):
    """What solvers need. An action costs 1, unless there is a method `cost(state, action)`."""

    def is_goal(self, state: State, /) -> bool: ...


@runtime_checkable
class Contest(Game[State, Action], Protocol):
    """A game with players."""

    def player(self, state: State, /) -> int: ...

    def is_over(self, state: State, /) -> bool: ...

    def score(self, state: State, player: int, /) -> float: ...


@runtime_checkable
class ChanceGame(Contest[State, Action], Protocol):
    def outcomes(self, state: State, /) -> Iterable[tuple[Action, float]]:
        """What chance may do, with probabilities."""


@runtime_checkable
class Hidden(Protocol[Seen, Percept]):
    """A world of which an agent senses only a part."""

    def percept(self, state: Seen, /) -> Percept: ...


Heuristic = Callable[..., float]
"""For a solver, `heuristic(game, state)`: the cost still to pay, or `math.inf` where no goal can be reached.

For a decider, `heuristic(game, state, player)`: what the state seems to be worth to that player.
"""

CALLED_BY_AGENTS = (
    *("start", "actions", "result", "is_goal", "cost", "player", "is_over", "score", "outcomes", "percept"),
    *("actions_after", "can_reach_goal", "state_number", "state_count", "update", "search"),
    *("begin", "choose", "act", "draw", "start_on", "draw_on", "give_up", "ending", "measures"),
    *("memory", "bounds", "candidates", "key", "points", "rollout", "successors", "players"),
    *("all_actions", "reward", "situation", "features", "advice", "is_dead", "rated_actions"),
    "has_running_score",
)
"""The methods and hooks that Ponder's own compiled code may call. A kernel's fingerprint starts from them."""


def require(game: object, methods: Sequence[str], agent: str) -> None:
    if isinstance(game, type):
        raise GameError(f"{agent} needs a game, not its class: write {game.__name__}(...).")
    if missing := [name for name in methods if not callable(getattr(game, name, None))]:
        listed = " and ".join(f"{name}()" for name in missing)
        raise GameError(f"{agent} cannot play {type(game).__name__}, which has no method {listed}.")


def starts_from_seed(game: Any) -> bool:
    code = getattr(game.start, "__code__", None)  # the signature takes far longer to ask for
    return code.co_argcount > inspect.ismethod(game.start) if code else False


def moves_of(game: Any, state: Any) -> list[Any]:
    """The legal actions, or what chance may do."""
    if hasattr(game, "outcomes") and game.player(state) == CHANCE:
        return [outcome for outcome, probability in game.outcomes(state) if probability]
    return list(game.actions(state))


def show(game: object, state: Any) -> str:
    return str(getattr(game, "show", str)(state))


def name_of(game: object, action: Any) -> str:
    return str(getattr(game, "name", str)(action) if callable(getattr(game, "name", str)) else action)
