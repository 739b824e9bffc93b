"""States as values: changed by copying, compared by content."""

import dataclasses
import sys
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from enum import Enum
from typing import Any, TypeVar, cast

from ponder.core.errors import IntegerOverflowError

Items = TypeVar("Items")


def replace(items: Items, index: int, value: Any) -> Items:
    """A copy of a tuple, named tuple or array, with `value` at `index`."""
    source: Any = items
    if not isinstance(source, tuple):
        return replace_in_array(items, index, value)
    changed = list(source)
    changed[index] = value
    return cast(Items, getattr(source, "_make", tuple)(changed))


def replace_in_array(items: Items, index: int, value: Any) -> Items:
    changed: Items = items.copy()  # type: ignore[attr-defined]
    changed[index] = value  # type: ignore[index]
    return changed


def is_generated(method: Any) -> bool:
    """Whether `@dataclass` wrote a method."""
    return "__create_fn__" in getattr(getattr(method, "__code__", None), "co_qualname", "")


def is_compared_by_fields(cls: type) -> bool:
    """Whether a class is a dataclass whose objects are equal just when all their fields are."""
    return (
        "__dataclass_fields__" in vars(cls)
        and is_generated(vars(cls).get("__eq__"))
        and all(each.compare and each.init for each in dataclasses.fields(cls))
    )


def position_of(member: Enum) -> int:
    return list(type(member)).index(member)


def is_array(value: object) -> bool:
    # Only a program that has imported NumPy can hold an array, and the import is slow.
    numpy = sys.modules.get("numpy")
    return numpy is not None and isinstance(value, numpy.ndarray)


def holds_array(state: object) -> bool:
    return any(map(holds_array, state)) if isinstance(state, tuple) else is_array(state)


def key(state: Any) -> Hashable:
    """A hashable stand-in for a state, which may hold arrays."""
    if isinstance(state, tuple):
        return tuple(map(key, state))
    result: Hashable = (state.shape, state.tobytes()) if is_array(state) else state
    return result


def same(first: Any, second: Any) -> bool:
    """Whether two states are equal, which `==` cannot say of arrays."""
    try:
        return bool(first == second)
    except ValueError:
        return key(first) == key(second)


@contextmanager
def strict_numpy() -> Iterator[None]:
    """Make it an error when one of NumPy's numbers overflows, as `np.uint8(200) + 100` does."""
    import numpy as np

    def refuse(kind: str, flag: int) -> None:
        caller = sys._getframe(1)
        raise IntegerOverflowError(
            f"{caller.f_code.co_filename}:{caller.f_lineno}: a NumPy number overflowed. "
            "Take int(...) of an array's element before calculating with it."
        )

    with np.errstate(over="call", call=refuse):
        yield
