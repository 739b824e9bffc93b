"""Stand-ins for the parts of Python that Numba lacks, or would run without overflow checks."""

# A stand-in takes any iterable, and its variables take the types of what it is given.
# mypy: disable-error-code="has-type, used-before-def"

import enum
import functools
import math
import operator
from collections import Counter
from types import FunctionType
from typing import Any

from numba.core import ir, types

from ponder.native import lookups, origins
from ponder.native.compiler import iterators, kinds, sorting
from ponder.native.compiler.registry import (
    Operation,
    Primitive,
    RefusalError,
    Type,
    method,
    overrides,
    place_of,
    replaces,
)
from ponder.native.compiler.sets import in_any_order


def is_stand_in(function: FunctionType) -> bool:
    return function.__module__ in (__name__, iterators.__name__)


def stand_in(function: Any, call: ir.Expr, is_given_generator: bool, last: Any) -> Any:
    """What replaces this call of a built-in function, where that depends on its arguments.

    `last` is the last argument's value, if that is known.
    """
    count, keywords = len(call.args), dict(call.kws)
    if count == 1 and keywords.keys() <= {"reverse"} and not is_given_generator:
        for original, each in _ORDERLESS:
            if function is original:
                return each
    if (function is min or function is max) and count == 1:
        return {min: (_min, _min_or), max: (_max, _max_or)}[function]["default" in keywords]
    if (function is min or function is max) and keywords:
        return least if function is min else greatest
    if function is enumerate and (keywords or is_given_generator):
        return iterators.counting
    if function is next and is_given_generator:
        return _next if count == 1 else _next_or
    if function is zip and keywords:
        return {2: _zip_two, 3: _zip_three}.get(count)
    if function is pow:
        return _modular_power if count == 3 else _power
    if function is math.log and count == 2:
        return _logarithm
    if function is functools.reduce:
        return _reduce if count == 2 else _reduce_from
    if function is Counter and count == 1:
        return _counter
    if isinstance(function, enum.EnumType):
        return _enum_stand_in(function, call.loc)
    return iterators.stand_in(function, count, last)


def _enum_stand_in(members: Any, loc: ir.Loc) -> Any:
    if not origins.is_library(members._missing_.__func__):
        text = "an Enum's _missing_ cannot be compiled. Test the value with `if` first."
        raise RefusalError(text, place_of(loc))
    return _flags if issubclass(members, enum.IntFlag) else None


def _flags(bits: int) -> int:
    """Any bits make an IntFlag, and not only those of one member."""
    if bits < 0:
        raise ValueError("compiled code cannot make an IntFlag of a negative number")
    return bits


def _counter(items: Any) -> Any:
    return _tally(items)


@Primitive
def _tally(program: Any, items: Type) -> Operation:
    is_dict = kinds.is_dict(items) or isinstance(items, types.DictType)
    operation: Operation = program.invoke(lookups.recounted if is_dict else lookups.counted, (items,))
    return operation


def _reduce(function: Any, items: Any) -> Any:
    listed = [item for item in items]  # noqa: C416
    if not listed:
        raise TypeError("reduce() of nothing, with no initial value")
    return _reduce_from(function, listed[1:], listed[0])


def _reduce_from(function: Any, items: Any, total: Any) -> Any:
    for item in items:
        total = function(total, item)
    return total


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


def _power(base: Any, exponent: Any) -> Any:
    return base**exponent


def _modular_power(base: int, exponent: int, modulus: int) -> int:
    if exponent < 0:
        raise ValueError("compiled pow() takes no negative exponent")
    result, base = 1 % modulus, base % modulus
    while exponent:
        result = result * base % modulus if exponent & 1 else result
        base, exponent = base * base % modulus, exponent >> 1
    return result


def _logarithm(number: float, base: float) -> float:
    return math.log(number) / math.log(base)


@replaces(math.gcd)
def _gcd(first: int, second: int) -> int:
    while second:
        first, second = second, first % second
    return abs(first)


@replaces(math.isqrt)
def _whole_root(number: int) -> int:
    root = int(math.sqrt(number))
    return root - 1 if root * root > number else root


@replaces(math.factorial)
def _factorial(number: int) -> int:
    if number < 0:
        raise ValueError("factorial() of a negative number")
    return math.prod(range(2, number + 1))


@replaces(math.perm)
def _arrangements(count: int, chosen: int) -> int:
    if count < 0 or chosen < 0:
        raise ValueError("perm() of a negative number")
    return math.prod(range(max(count - chosen + 1, 0), count + 1))


@replaces(math.comb)
def _choices(count: int, chosen: int) -> int:
    if count < 0 or chosen < 0:
        raise ValueError("comb() of a negative number")
    ways = int(chosen <= count)
    for taken in range(min(chosen, count - chosen)):
        ways = ways * (count - taken) // (taken + 1)
    return ways


@replaces(math.dist)
def _distance(first: Any, second: Any) -> float:
    return math.sqrt(sum(float(a - b) ** 2 for a, b in zip(first, second, strict=True)))


@replaces(sorted)
def _sorted(items: Any, key: Any = None, reverse: bool = False) -> Any:
    listed = [item for item in items]  # noqa: C416
    if key is None:
        sorting.sort(listed, sorting.whole, reverse)
        return listed
    ranked = [(key(item), at) for at, item in enumerate(listed)]
    sorting.sort(ranked, sorting.head, reverse)
    return [listed[at] for _, at in ranked]


@method(types.List, "sort")
def _sort(items: Any, *, key: Any = None, reverse: bool = False) -> None:
    items[:] = _sorted(items, key, reverse)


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


def least(*items: Any, key: Any = None) -> Any:
    return _min(items, key)


def greatest(*items: Any, key: Any = None) -> Any:
    return _max(items, key)


def _of_objects(choose: Any) -> Any:
    def define(program: Any, *given: Type) -> Any:
        return (
            program.invoke(choose, given) if len(given) > 1 and isinstance(given[0], kinds.Record) else None
        )

    return define


overrides(min)(_of_objects(least))
overrides(max)(_of_objects(greatest))


def _sum_of_any(items: Any) -> Any:
    return _sum(in_any_order(items))


def _min_of_any(items: Any) -> Any:
    return _min(in_any_order(items))


def _max_of_any(items: Any) -> Any:
    return _max(in_any_order(items))


def _sorted_of_any(items: Any, reverse: bool = False) -> Any:
    return _sorted(in_any_order(items), None, reverse)


# These may be given a set, since its order cannot show in what they return.
_ORDERLESS = [(sum, _sum_of_any), (min, _min_of_any), (max, _max_of_any), (sorted, _sorted_of_any)]


def _zip_two(first: Any, second: Any, strict: bool) -> Any:
    if strict and len(first) != len(second):
        raise ValueError("zip() of unequal lengths")
    return zip(first, second)  # noqa: B905


def _zip_three(first: Any, second: Any, third: Any, strict: bool) -> Any:
    if strict and not len(first) == len(second) == len(third):
        raise ValueError("zip() of unequal lengths")
    return zip(first, second, third)  # noqa: B905


def _next(items: Any) -> Any:
    for item in items:
        return item
    raise StopIteration


def _next_or(items: Any, default: Any) -> Any:
    for item in items:
        return item
    return default


@method((types.BaseTuple, types.List, kinds.Sequence), "count")
def _count(items: Any, wanted: Any) -> int:
    return sum(item == wanted for item in items)


@method((types.List, kinds.Sequence), "index")
def index(items: Any, wanted: Any, start: int = 0) -> int:
    first = start + len(items) if start < 0 else start
    for at in range(max(first, 0), len(items)):
        if items[at] == wanted:
            return at
    raise ValueError("index(x): x is not there")


@method(types.List, "remove")
def _remove(items: Any, wanted: Any) -> None:
    items.pop(index(items, wanted))


def contains(items: Any, wanted: Any) -> bool:
    for at in range(len(items)):  # noqa: SIM110
        if items[at] == wanted:
            return True
    return False


def yields(items: Any, wanted: Any) -> bool:
    return any(item == wanted for item in items)
