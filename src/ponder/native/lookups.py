"""What compiled code gets in place of a dict or a Counter. Neither can be changed."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, eq=False)
class Lookup:
    _keys: Any
    _values: Any
    _sorted_keys: Any = ()
    _positions: Any = ()
    """Where each of the sorted keys is among the keys."""

    def __len__(self) -> int:
        return len(self._keys)

    def __iter__(self) -> Any:
        return self._keys

    def __contains__(self, key: Any) -> bool:
        return position(self, key) >= 0

    def __getitem__(self, key: Any) -> Any:
        at = position(self, key)
        if at < 0:
            raise KeyError("the key is not in the dict")
        return self._values[at]

    def get(self, key: Any, default: Any = None) -> Any:
        at = position(self, key)
        if at < 0:
            return default
        return self._values[at]

    def keys(self) -> Any:
        return self._keys

    def values(self) -> Any:
        return self._values

    def items(self) -> Iterator[Any]:
        for at, key in enumerate(self._keys):
            yield key, self._values[at]


class Tally(Lookup):
    def __getitem__(self, key: Any) -> Any:
        return self.get(key, 0)

    def total(self) -> Any:
        return sum(self._values)

    def most_common(self, n: int | None = None) -> list[Any]:
        ranked = sorted(self.items(), key=lambda item: item[1], reverse=True)
        return ranked if n is None else ranked[: max(n, 0)]


def position(lookup: Lookup, key: Any) -> int:
    """Where a key is, or -1. How it is found depends on its type, so the compiler supplies this."""
    raise NotImplementedError


def lookup_of(mapping: Mapping[Any, Any]) -> Lookup:
    keys = list(mapping)
    try:
        positions = sorted(range(len(keys)), key=keys.__getitem__)
    except TypeError:  # such as Enums, which have no order
        positions = []
    kind = Tally if isinstance(mapping, Counter) else Lookup
    return kind(keys, list(mapping.values()), [keys[at] for at in positions], positions)


def written_out(keys: Any, values: Any) -> Lookup:
    """A dict in braces, whose keys are known only as the code runs."""
    for key in keys:
        if keys.count(key) > 1:
            raise ValueError("a dict that compiled code makes cannot be given one key twice")
    return Lookup(keys, values)


def counted(items: Any) -> Tally:
    keys: list[Any] = []
    counts: list[int] = []
    for item in items:
        at = 0
        while at < len(keys) and keys[at] != item:
            at += 1
        if at == len(keys):
            keys.append(item)
            counts.append(0)
        counts[at] += 1
    return Tally(keys, counts)


def recounted(counts: Any) -> Tally:
    """A Counter of a dict takes its values for counts."""
    return Tally(list(counts.keys()), list(counts.values()))
