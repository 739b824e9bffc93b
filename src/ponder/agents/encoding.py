"""A game as a learner meets it: actions by their position in one list, and what it sees as one array."""

import dataclasses
import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from enum import Enum
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ponder.agents.learning import Array
from ponder.agents.players import percept_of
from ponder.agents.turns import UNLISTED, cost_of, has_hook, is_chance, is_finished
from ponder.core.errors import GameError
from ponder.core.game import moves_of, starts_from_seed

WALKS, MOVES_A_WALK, MOST_MOVES, MOST_ACTIONS = 200, 500, 5000, 2**16
LARGEST_EXACT = 2**24  # of the ints that a float32 holds
ADD_OBSERVATION = "Give the game a method observation(state) that returns a NumPy array of one shape."


def all_actions_of(game: Any) -> tuple[Any, ...]:
    """What the hook `all_actions()` gives, or else the actions that random play meets, sorted."""
    if not has_hook(game, "all_actions"):
        return _sample(_Same(game)).actions
    actions = tuple(game.all_actions())
    if not 0 < len(actions) <= MOST_ACTIONS or len(set(map(repr, actions))) < len(actions):
        raise GameError(f"all_actions() must give from 1 to {MOST_ACTIONS:,} actions, each once.")
    return actions


def mask_of(game: Any, state: Any, actions: Sequence[Any]) -> Array:
    """Which of all the `actions` are legal."""
    mask = np.zeros(len(actions), bool)
    for action in game.actions(state):
        try:
            mask[actions.index(action)] = True
        except ValueError:
            raise GameError(f"{type(game).__name__} allows {action!r}. {UNLISTED}") from None
    return mask


def observation_of(game: Any, state: Any) -> Array:
    """A new array: what the hook `observation(state)` gives, or else the percept or the state as a row."""
    if not has_hook(game, "observation"):
        return _row(game, percept_of(game, state))
    seen = np.array(game.observation(state), ndmin=1)
    if seen.dtype.kind not in "biuf" or not seen.size:
        raise GameError(f"observation() must give an array of numbers, not {seen.tolist()!r:.80}.")
    return seen


def dearest_cost(game: Any) -> float:
    """Of the actions that random play meets in a puzzle, and at least 1."""
    return _sample(_Same(game)).dearest if hasattr(game, "cost") else 1.0


def _row(game: Any, seen: Any) -> Array:
    """A number stands for itself. Any other part gets a place for each value that it was seen to take."""
    parts, kinds, row = list(_parts(seen)), _sample(_Same(game)).kinds, list[float]()
    what = f"{type(game).__name__}'s {'percepts' if hasattr(game, 'percept') else 'states'}"
    if kinds is None or len(parts) != len(kinds):
        raise GameError(f"{what} differ in length. {ADD_OBSERVATION}")
    for part, (has_number, others) in zip(parts, kinds, strict=True):
        is_number = isinstance(part, int | float)
        if not (has_number if is_number else part in others):
            raise GameError(f"{what} hold {part!r:.80}, which has no place in an array. {ADD_OBSERVATION}")
        if is_number and not abs(part) <= (LARGEST_EXACT if isinstance(part, int) else 1e38):
            raise GameError(f"{what} hold {part}, which a float32 cannot. {ADD_OBSERVATION}")
        row += [part if is_number else 0] * has_number + [part == other for other in others]
    return np.array(row or [0], np.float32)


def _parts(seen: Any) -> Iterator[Any]:
    if isinstance(seen, np.ndarray | np.generic):
        yield from np.ravel(seen).tolist()
    elif isinstance(seen, tuple | list):
        for item in seen:
            yield from _parts(item)
    elif dataclasses.is_dataclass(seen):
        yield from _parts([getattr(seen, field.name) for field in dataclasses.fields(seen)])
    else:
        yield seen


class _Sample(NamedTuple):
    actions: tuple[Any, ...]
    kinds: list[tuple[bool, list[Any]]] | None
    """For each part of what is seen: whether it was ever a number, and what else it was."""
    dearest: float


@dataclasses.dataclass(frozen=True, eq=False)
class _Same:
    """Lets a cache hold a game that has no hash."""

    game: Any

    def __hash__(self) -> int:
        return id(self.game)

    def __eq__(self, other: Any) -> bool:
        return self.game is other.game


@lru_cache(maxsize=32)
def _sample(held: _Same) -> _Sample:
    """It is the same in every process, so that a saved policy keeps its meaning."""
    game, actions, views, dearest = held.game, {}, [], 1.0
    for state in _random_states(game):
        if not has_hook(game, "observation"):
            views.append(list(_parts(percept_of(game, state))))
        for action in () if is_finished(game, state) else game.actions(state):
            actions[repr(action)] = action
            dearest = max(dearest, cost_of(game, state, action))
    if not has_hook(game, "all_actions") and not 0 < len(actions) <= MOST_ACTIONS:
        raise GameError(f"Random play met {len(actions):,} actions in {type(game).__name__}. {UNLISTED}")
    kinds = [*map(_kinds, zip(*views, strict=True))] if len(set(map(len, views))) == 1 else None
    return _Sample(tuple(_in_order(actions.values())), kinds, dearest)


def _kinds(column: Sequence[Any]) -> tuple[bool, list[Any]]:
    names = {each for each in column if each is None or isinstance(each, str | Enum)}
    others = [each for each in names if not isinstance(each, int | float)]
    return any(isinstance(each, int | float) for each in column), sorted(others, key=repr)


def _in_order(items: Iterable[Any]) -> list[Any]:
    ordered = sorted(items, key=repr)
    with suppress(TypeError):
        return sorted(ordered)
    return ordered


def _random_states(game: Any) -> Iterator[Any]:
    """Those in which a player is to move, or the game is over."""
    chooser, left = random.Random(0), MOST_MOVES
    for walk in range(WALKS):
        state = game.start(walk) if starts_from_seed(game) else game.start()
        for _ in range(min(MOVES_A_WALK, left)):
            left -= 1
            is_over = is_finished(game, state)
            if is_over or not is_chance(game, state):
                yield state
            if is_over or not (moves := moves_of(game, state)):
                break
            state = game.result(state, chooser.choice(_in_order(moves)))
        if not left:
            return
