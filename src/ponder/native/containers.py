"""What the algorithms keep their data in: the one part of them that differs when they are compiled.

These are the interpreted forms, made of `list`, `dict` and `heapq`. The compiler swaps each for one of
its own, which acts alike, order of ties included. Compiled containers hold one type of item, so they
are made from an example of it.
"""

import dataclasses
import math
from collections.abc import Iterable
from enum import Enum
from heapq import heappop, heappush
from typing import Any, TypeVar

from ponder.core.values import holds_array, is_array, key, position_of

Item = TypeVar("Item")
NONE_AS_NUMBER = (0, math.inf)


def vector(example: Item) -> list[Item]:
    """An empty list. Compiled, it has `len`, indexing from 0, `append`, `pop` and `clear`, all unchecked.

    One of ints can also be looped over.
    """
    return []


def lasting_vector(example: Item) -> list[Item]:
    """Like `vector`. Compiled, it has the items of the one made at this point of an earlier call."""
    return []


def fill(items: list[Item], count: int, item: Item) -> None:
    """Make a vector hold `count` of one item."""
    items[:] = [item] * count


def reserve(items: list[Any], count: int) -> None:
    """Compiled, make room for `count` items, so that the vector need not move as it grows."""


def bytes_each(items: list[Any]) -> int:
    """What an item of a vector takes. In the interpreter this is a guess."""
    return 256


def prefetch(items: list[Any], index: int) -> None:
    """Compiled, start to bring an item of a vector into the processor's cache."""


def notice_other_threads() -> None:
    """Compiled, make what follows read memory afresh, where a loop would else read it once."""


def slot_of(state: Any, count: int) -> int:
    """One of `range(count)`, by a hash of the state. Compiled, it is another."""
    try:
        code = hash((state,))
    except TypeError:
        code = hash((key(state),))
    return code % count


def node_vector() -> list[int]:
    """A vector of nodes' numbers, which take 4 bytes each when compiled."""
    return []


def vectors_in_use() -> int:
    return 0


def recycle_vectors(mark: int) -> None:
    """Let later vectors reuse the memory of those made since `vectors_in_use` gave `mark`."""


class _ArrayIndex:
    def __init__(self) -> None:
        self.numbers: dict[Any, int] = {}

    def setdefault(self, state: Any, number: int) -> int:
        return self.numbers.setdefault(key(state), number)


def state_index(game: Any, start: Item, states: list[Item]) -> "dict[Item, int] | _ArrayIndex":
    """Finds a state's position in `states`. After `setdefault` takes a new one, append it there."""
    return _ArrayIndex() if holds_array(start) else {}


def expected(index: Any, items: list[Item]) -> Iterable[Item]:
    """A vector of tuples that start with a state. Compiled, their slots in `index` are all fetched first."""
    return items


class Frontier:
    """Nodes in buckets, ordered by priority and then by estimate. It is empty when its `heap` is."""

    def __init__(self) -> None:
        self.heap: list[tuple[float, float]] = []
        self.buckets: dict[tuple[float, float], list[int]] = {}

    def clear(self) -> None:
        self.heap.clear()
        self.buckets.clear()

    def push(self, priority: float, estimate: float, node: int) -> None:
        rank, fresh = (priority, estimate), [node]
        if (bucket := self.buckets.setdefault(rank, fresh)) is fresh:
            heappush(self.heap, rank)
        else:
            bucket.append(node)

    def take(self, most: int) -> tuple[float, float, list[int]]:
        """The best priority and estimate, and up to `most` of the nodes that have both, newest first."""
        priority, estimate = rank = self.heap[0]
        nodes = bucket = self.buckets.pop(rank)
        if len(bucket) > most:
            self.buckets[rank], nodes = bucket, bucket[-most:]
            del bucket[-most:]
        else:
            heappop(self.heap)
        nodes.reverse()
        return priority, estimate, nodes


def frontier(priority: float, estimate: float, soon: tuple[list[Any], ...]) -> Frontier:
    """An empty frontier. Compiled, it fetches the items of the `soon` vectors for the nodes that it gives."""
    return Frontier()


def settled(game: Any, start: Item) -> Item:
    """The start. Compiled, it is widened to a type that holds every later state too."""
    return start


def settled_in_play(game: Any, start: Item) -> Item:
    """Like `settled`, for a game in which chance may move too."""
    return start


def like(model: Item, state: Item) -> Item:
    """The state. Compiled, it is widened to the type of `model`."""
    return state


def number(value: Any) -> float:
    """A cost or estimate as Python's own int or float: NumPy's small ones would overflow when added."""
    result: float = value if type(value) in (int, float) or not hasattr(value, "item") else value.item()
    return result


def zero_cost(game: Any, start: Any) -> float:
    """Zero. Compiled, it has the type of the game's costs."""
    return 0


def unbounded(model: float) -> float:
    """A number above all others. Compiled, it has the type of `model`."""
    return math.inf


def holds_none(value: Any) -> bool:
    """Whether None is in a value that is made of tuples."""
    return any(map(holds_none, value)) if isinstance(value, tuple) else value is None


def write_numbers(output: list[tuple[int, float]], value: Any) -> None:
    """Append each number in a state, as (the int, 0.0) or (0, the float).

    A string is its length, and then its characters' codes.
    """
    if value is None:
        output.append(NONE_AS_NUMBER)
    elif type(value) is str:
        write_numbers(output, (len(value), *map(ord, value)))
    elif isinstance(value, tuple) or is_array(value):
        for item in value:
            write_numbers(output, item)
    elif dataclasses.is_dataclass(value):
        write_numbers(output, tuple(getattr(value, each.name) for each in dataclasses.fields(value)))
    elif isinstance(value, Enum) and not isinstance(value, int):
        output.append((position_of(value), 0.0))
    else:
        plain = number(value)
        output.append((0, plain) if isinstance(plain, float) else (int(plain), 0.0))
