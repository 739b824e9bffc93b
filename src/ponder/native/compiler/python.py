"""Stand-ins for the parts of Python that Numba lacks, or would run without overflow checks."""

# A stand-in takes any iterable, and its variables take the types of what it is given.
# mypy: disable-error-code="has-type, used-before-def"

import math
import operator
from collections.abc import Callable, Iterator
from types import FunctionType
from typing import Any

from numba.core import ir, types

from ponder.native.compiler import kinds
from ponder.native.compiler.registry import method, replaces


def is_stand_in(function: FunctionType) -> bool:
    return function.__globals__ is globals()


def stand_in(function: Any, call: ir.Expr, is_generator: Callable[[ir.Var], bool]) -> Any:
    """What replaces this call of a built-in function whose other uses Numba handles well."""
    if (function is min or function is max) and len(call.args) == 1:
        with_default = "default" in dict(call.kws)
        return {min: (_min, _min_or), max: (_max, _max_or)}[function][with_default]
    if (function is enumerate or function is next) and call.args and is_generator(call.args[0]):
        return _enumerate if function is enumerate else (_next, _next_or)[len(call.args) - 1]
    return None


@replaces(sum)
def _sum(items: Any, start: Any = 0) -> Any:
    for item in items:
        start = start + item
    return start


@replaces(math.prod)
def _product(items: Any, start: Any = 1) -> Any:
    for item in items:
        start = start * item
    return start


@replaces(any)
def _any(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


@replaces(all)
def _all(items: Any) -> bool:
    return not any(not item for item in items)


@replaces(divmod)
def _divmod(dividend: Any, divisor: Any) -> Any:
    return dividend // divisor, dividend % divisor


@replaces(pow)
def _power(base: Any, exponent: Any) -> Any:
    return base**exponent


@replaces(sorted)
def _sorted(items: Any, key: Any = None, reverse: bool = False) -> Any:
    listed = [item for item in items]  # noqa: C416
    if key is None:
        listed.sort(reverse=reverse)
        return listed
    sign = -1 if reverse else 1  # equal keys keep their order either way
    ranked = [(key(item), sign * at) for at, item in enumerate(listed)]
    ranked.sort(reverse=reverse)
    return [listed[sign * at] for _, at in ranked]


def _best(items: Any, key: Any, beats: Any, default: Any, has_default: bool) -> Any:
    found = False
    for item in items:
        rank = item if key is None else key(item)
        if not found:
            best, best_rank, found = item, rank, True
        elif beats(rank, best_rank):
            best, best_rank = item, rank
    if found:
        return best
    if has_default:
        return default
    raise ValueError("min() or max() of nothing")


def _min(items: Any, key: Any = None) -> Any:
    return _best(items, key, operator.lt, None, False)


def _max(items: Any, key: Any = None) -> Any:
    return _best(items, key, operator.gt, None, False)


def _min_or(items: Any, default: Any, key: Any = None) -> Any:
    return _best(items, key, operator.lt, default, True)


def _max_or(items: Any, default: Any, key: Any = None) -> Any:
    return _best(items, key, operator.gt, default, True)


def _enumerate(items: Any, start: int = 0) -> Iterator[Any]:
    for item in items:
        yield start, item
        start += 1


def _next(items: Any) -> Any:
    for item in items:
        return item
    raise StopIteration


def _next_or(items: Any, default: Any) -> Any:
    for item in items:
        return item
    return default


@method((types.BaseTuple, kinds.Sequence), "count")
def _count(items: Any, wanted: Any) -> int:
    return sum(item == wanted for item in items)


@method((types.BaseTuple, kinds.Sequence), "index")
def _index(items: Any, wanted: Any) -> int:
    for at, item in enumerate(items):
        if item == wanted:
            return at
    raise ValueError("index(x): x is not there")


def contains(items: Any, wanted: Any) -> bool:
    return any(item == wanted for item in items)
