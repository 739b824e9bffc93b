"""A game in the hands of a person: moves by name, undo and hints. The library's side of `ponder play`."""

import copy
import re
from bisect import bisect_left
from collections.abc import Callable
from functools import partial
from typing import Any, Self

from ponder.arena.problems import Job
from ponder.core import workers
from ponder.core.errors import InputError
from ponder.core.game import name_of, require, show
from ponder.core.limits import Limits
from ponder.core.picture import Picture
from ponder.core.values import key
from ponder.view.text import count

HINT_SECONDS = 5.0
MOST_ADVICE = 5000  # steps of a plan that are remembered
SYNONYMS = [
    ("up", "u", "north", "n", "forward"),
    ("down", "d", "south", "s"),
    ("left", "l", "west", "w"),
    ("right", "r", "east", "e"),
]


class Session:
    """A puzzle."""

    def __init__(self, job: Job, game: Any, start: Any = None) -> None:
        require(game, ["start", "actions", "result"], "A person")
        self.job = job
        self._advice: dict[Any, Any] = {}  # by state: the next action of a plan that passes through it
        self._begin(game, game.start() if start is None else start)

    def _begin(self, game: Any, start: Any) -> None:
        self.game, self.states = game, [start]
        self.moves: list[str] = []
        self.actions: list[Any] = []

    @property
    def state(self) -> Any:
        return self.states[-1]

    def is_won(self) -> bool:
        return hasattr(self.game, "is_goal") and bool(self.game.is_goal(self.state))

    def is_over(self) -> bool:
        return self.is_won()

    def standing(self) -> str:
        return f"{'Solved in' if self.is_won() else 'Not solved after'} {count(len(self.moves), 'move')}."

    def news(self) -> str:
        """What others have done since the last move."""
        return ""

    def picture(self) -> Picture | None:
        """What the player may see, where that is not just text."""
        picture: Picture | None = self.game.picture(self.state) if hasattr(self.game, "picture") else None
        return picture

    def text(self) -> str:
        return show(self.game, self.state)

    def choices(self) -> list[tuple[str, Any]]:
        """The legal actions, with their names."""
        return [(name_of(self.game, action), action) for action in self.game.actions(self.state)]

    def find(self, text: str) -> tuple[str, Any] | None:
        """The legal action with this name or initial, in any letter case. Directions have synonyms."""
        typed, choices = " ".join(text.split()), self.choices()
        alike = next((group for group in SYNONYMS if typed.lower() in group[:3]), ())
        initials = [name[:1].lower() for name, _ in choices if name.isalpha()]
        tests: tuple[Callable[[str], bool], ...] = (
            lambda name: name == typed,
            lambda name: _squeezed(name) == _squeezed(typed),
            lambda name: name.lower() in alike,
            lambda name: name[:1].lower() == typed.lower() and initials.count(typed.lower()) == 1,
        )
        for matches in tests:
            if found := next((choice for choice in choices if matches(choice[0])), None):
                return found
        return None

    def move(self, text: str) -> None:
        found = self.find(text)
        if found is None:
            legal = ", ".join(name for name, _ in self.choices()) or "none"
            raise InputError(f"{text.strip()!r} is not a legal move here. Legal moves: {legal}.")
        self.take(*found)

    def take(self, name: str, action: Any) -> None:
        self.states.append(self.game.result(self.state, action))
        self.moves.append(name)
        self.actions.append(action)

    def undo(self) -> bool:
        """Take back the last move, if there is one."""
        if not self.moves:
            return False
        del self.states[-1], self.moves[-1], self.actions[-1]
        return True

    def after(self, moves: int) -> Self:
        """A copy that has only the first moves."""
        other = copy.copy(self)
        other.states, other.moves, other.actions = (
            self.states[: moves + 1],
            self.moves[:moves],
            self.actions[:moves],
        )
        return other

    def restart(self) -> None:
        del self.states[1:], self.moves[:], self.actions[:]

    def hint(self) -> str:
        """A sentence that names a good next move, or says why there is none."""
        if self.is_won():
            return "It is solved already."
        if key(self.state) not in self._advice:
            if reason := self.job.world.why_dead(self.game, self.state):
                return f"There is no solution from here. {reason}{self._way_back()}"
            plan = self.job.solve(self.game, self.state, Limits(seconds=HINT_SECONDS), workers.cores(None))
            if plan.status == "unsolvable":
                return (
                    f"There is no solution from here. {plan.message}{' Undo some moves.' * bool(self.moves)}"
                )
            if plan.status == "limit":
                return f"No hint. {plan.message}"
            for at, action in enumerate(plan.actions[:MOST_ADVICE]):
                self._advice[key(plan.states[at])] = action, len(plan.actions) - at
        action, left = self._advice[key(self.state)]
        return f"Hint: {name_of(self.game, action)} (the first of {left} to go)."

    def _way_back(self) -> str:
        """All that follows a dead state is dead. An earlier one may be too, unseen by the quick tests."""
        is_dead = partial(self.job.world.why_dead, self.game)
        first = bisect_left(self.states, True, hi=len(self.moves), key=lambda state: bool(is_dead(state)))
        if first == 0:
            return " It was lost from the start." * bool(self.moves)
        return f" Undo at least {count(len(self.states) - first, 'move')}."


def _squeezed(name: str) -> str:
    return re.sub(r"\s", "", name).lower()
