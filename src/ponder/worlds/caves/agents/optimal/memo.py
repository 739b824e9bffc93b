"""A dictionary from ints that compiled code can use too."""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from ponder.native.containers import state_index, vector

Value = TypeVar("Value")


@dataclass(frozen=True)
class Memo(Generic[Value]):
    index: Any
    keys: list[int]
    values: list[Value]

    def find(self, key: int, blank: Value) -> tuple[int, bool]:
        """The key's position in `values`, and whether it was there before. A new key gets `blank`."""
        count = len(self.keys)
        at = self.index.setdefault(key, count)
        if at == count:
            self.keys.append(key)
            self.values.append(blank)
        return at, at < count


def new_memo(example: Value) -> Memo[Value]:
    keys = vector(0)
    return Memo(state_index(None, 0, keys), keys, vector(example))
