"""The table of Q-learning: how a situation finds its row, and the policy that a finished table is."""

import dataclasses
import hashlib
import math
from collections.abc import Mapping
from enum import Enum
from typing import Any

import numpy as np

from ponder.agents.encoding import all_actions_of
from ponder.agents.learning import Array
from ponder.agents.players import percept_of
from ponder.core import bits, chance
from ponder.core.errors import CompileError, GameError, InputError
from ponder.native.containers import holds_none, write_numbers
from ponder.native.marks import compiled_as, stateful

Numbers = list[tuple[int, float]]
FULL = "The table is full. Raise the option states, fix one map, or use dqn, which needs no table."

LATE_NONE = (
    "A compiled table cannot take None where the first situation had a number. "
    "Give the game a method situation(state) that returns -1 there, or remove @ponder.compiled."
)


def situation_of(game: Any, state: Any) -> Any:
    return game.situation(state) if hasattr(game, "situation") else percept_of(game, state)


def key_of(situation: Any, usual_form: int, numbers: Numbers) -> int:
    """A hash of 64 bits, alike compiled, interpreted and in every process. `numbers` is room to work in."""
    numbers.clear()
    key = _taken_apart(situation, usual_form, numbers)
    for at in range(len(numbers)):
        whole, real = numbers[at]
        if not math.isfinite(real):
            key, whole = ~key, int(real > 0) - int(real < 0)
        elif real != 0 and abs(real) < 2**62 and real == int(real):
            whole = int(real)  # compiled, a 1 may have become 1.0
        elif real != 0:
            mantissa, exponent = math.frexp(real)
            key, whole = chance.word(key, exponent), int(mantissa * 2**53)
        key = chance.word(key, whole)
    return key


def _numbers_alone(situation: Any, usual_form: int, numbers: Numbers) -> int:
    """In compiled code, all situations have one form."""
    if holds_none(situation):
        raise CompileError(LATE_NONE)
    write_numbers(numbers, situation)
    return usual_form


@compiled_as(_numbers_alone)
def _taken_apart(situation: Any, usual_form: int, numbers: Numbers) -> int:
    """Write out the numbers, and return a hash of all else."""
    return hash_of_form(form_of(situation, numbers))


def hash_of_form(form: str) -> int:
    return int.from_bytes(hashlib.blake2b(form.encode(), digest_size=8).digest(), signed=True)


def form_of(part: Any, numbers: Numbers) -> str:
    """The part as text, with # for each number or array, which goes to `numbers`."""
    if isinstance(part, int) and part != bits.word(part):
        return hex(part)
    if isinstance(part, int | float | np.number | np.bool_):
        write_numbers(numbers, part)
        return "#"
    if isinstance(part, np.ndarray):
        items = tuple(part.ravel().tolist())
        if part.dtype.kind not in "biuf":
            return form_of(items, numbers)
        write_numbers(numbers, items)
        return "#"
    if isinstance(part, tuple | list):
        return f"({','.join([form_of(item, numbers) for item in part])})"
    if isinstance(part, set | frozenset):
        return f"set{sorted(key_of(item, 0, []) for item in part)}"
    if dataclasses.is_dataclass(part):
        fields = [getattr(part, each.name) for each in dataclasses.fields(part) if each.compare]
        return f"record{form_of(fields, numbers)}"
    if part is None or isinstance(part, str | bytes | Enum):
        return repr(part)
    raise GameError(
        f"A table cannot be keyed by a {type(part).__name__}. "
        "Give the game a method situation(state) that returns numbers, text or tuples of them."
    )


@stateful
class Rows:
    """A row of values and of visits for each key, found by open addressing. It compiles."""

    def __init__(self, most: int, action_count: int) -> None:
        self.count, self.keys = 0, np.zeros(most, np.int64)
        self.values, self.visits = np.zeros((most, action_count)), np.zeros((most, action_count), np.int64)
        self.slots = np.zeros(2 << most.bit_length(), np.int32)  # a row plus one, or 0

    def find(self, key: int) -> int:
        """The key's row, which is added if it is new."""
        last = len(self.slots) - 1
        at = key & last
        while self.slots[at] and self.keys[self.slots[at] - 1] != key:
            at = at + 1 & last
        if not self.slots[at]:
            if self.count == len(self.keys):
                raise InputError(FULL)
            self.keys[self.count] = key
            self.slots[at] = self.count = self.count + 1
        return int(self.slots[at]) - 1


def checked(arrays: Mapping[str, Array], name: str, dtype: str, *shape: int | None) -> Array:
    """One array of a table, if it is sound. None stands for any length."""
    found = arrays.get(name)
    if not isinstance(found, np.ndarray):
        raise InputError(f"The table lacks the array {name!r}.")
    fits = found.ndim == len(shape) and all(shape[at] in (None, got) for at, got in enumerate(found.shape))
    if not fits or found.dtype != dtype or not np.isfinite(found).all():
        raise InputError(f"The table's array {name!r} is damaged: its shape, type or numbers are wrong.")
    return found


class Table:
    """A policy. `keys` is sorted, and `values` has a row for each. Any other situation gets `usual`."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        keys, usual = checked(arrays, "keys", "int64", None), checked(arrays, "usual", "float64", None)
        values = checked(arrays, "values", "float64", len(keys), len(usual))
        if (keys[1:] <= keys[:-1]).any():
            raise InputError("The table's array 'keys' is damaged: it is out of order.")
        self.arrays: Mapping[str, Array] = {"keys": keys, "values": values, "usual": usual}
        self.action_count = len(usual)

    @classmethod
    def of(cls, rows: Rows) -> "Table":
        """An action's usual value is its mean over all the times that it was taken."""
        keys, values, visits = rows.keys[: rows.count], rows.values[: rows.count], rows.visits[: rows.count]
        order, usual = np.argsort(keys), (values * visits).sum(0) / np.maximum(visits.sum(0), 1)
        return cls({"keys": keys[order], "values": values[order], "usual": usual})

    def values(self, game: Any, state: Any) -> Array:
        if (count := len(all_actions_of(game))) != self.action_count:
            raise InputError(f"The table is for a game of {self.action_count} actions, and this has {count}.")
        keys, key = self.arrays["keys"], key_of(situation_of(game, state), 0, [])
        row = int(np.searchsorted(keys, key))
        is_known = row < len(keys) and keys[row] == key
        return np.array(self.arrays["values"][row] if is_known else self.arrays["usual"])
