"""Stand-ins for the parts of Python that Numba lacks, or would run without overflow checks."""

# A stand-in takes any iterable, and its variables take the types of what it is given.
# mypy: disable-error-code="has-type, used-before-def"

import itertools
import math
import operator
from collections.abc import Callable, Iterator
from types import FunctionType
from typing import Any

from numba.core import ir, types

from ponder.native.compiler import kinds
from ponder.native.compiler.registry import Operation, Primitive, RefusalError, Type, method, replaces


def is_stand_in(function: FunctionType) -> bool:
    return function.__globals__ is globals()


def stand_in(function: Any, call: ir.Expr, is_generator: Callable[[ir.Var], bool]) -> Any:
    """What replaces this call of a built-in function, where that depends on its arguments."""
    count, keywords = len(call.args), dict(call.kws)
    if (function is min or function is max) and count == 1:
        return {min: (_min, _min_or), max: (_max, _max_or)}[function]["default" in keywords]
    if (function is min or function is max) and keywords:
        return least if function is min else greatest
    if function is enumerate and count and (keywords or is_generator(call.args[0])):
        return _enumerate
    if function is next and count and is_generator(call.args[0]):
        return _next if count == 1 else _next_or
    if function is zip and keywords:
        return {2: _zip_two, 3: _zip_three}.get(count)
    if function is itertools.product:
        return {1: _product_with_itself, 2: _product_of_two, 3: _product_of_three}.get(count)
    if function is pow and count == 3:
        return _modular_power
    if function is math.log and count == 2:
        return _logarithm
    return next((each for original, each in _INLINE_ONLY if original is function), None)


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


@replaces(math.dist)
def _distance(first: Any, second: Any) -> float:
    return math.sqrt(sum(float(a - b) ** 2 for a, b in zip(first, second, strict=True)))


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


def least(*items: Any, key: Any = None) -> Any:
    return _min(items, key)


def greatest(*items: Any, key: Any = None) -> Any:
    return _max(items, key)


def member(members: Any, value: int) -> int:
    if value not in members:
        raise ValueError("this is not a value of the IntEnum")
    return value


def _zip_two(first: Any, second: Any, strict: bool) -> Any:
    if strict and len(first) != len(second):
        raise ValueError("zip() of unequal lengths")
    return zip(first, second)  # noqa: B905


def _zip_three(first: Any, second: Any, third: Any, strict: bool) -> Any:
    if strict and not len(first) == len(second) == len(third):
        raise ValueError("zip() of unequal lengths")
    return zip(first, second, third)  # noqa: B905


def _reversed(items: Any) -> Iterator[Any]:
    for at in range(len(items) - 1, -1, -1):
        yield items[at]


def _map(function: Any, items: Any) -> Iterator[Any]:
    for item in items:
        yield function(item)


def _filter(function: Any, items: Any) -> Iterator[Any]:
    for item in items:
        if item if function is None else function(item):
            yield item


def _pairwise(items: Any) -> Iterator[Any]:
    started = False
    for item in items:
        if started:
            yield earlier, item  # noqa: F821
        earlier, started = item, True  # noqa: F841


def _product_of_two(first: Any, second: Any) -> Iterator[Any]:
    for a in first:
        for b in second:
            yield a, b


def _product_of_three(first: Any, second: Any, third: Any) -> Iterator[Any]:
    for a, b in _product_of_two(first, second):
        for c in third:
            yield a, b, c


@Primitive
def _require_two(program: Any, length: Type) -> Operation:
    if getattr(length, "literal_value", None) != 2:
        raise RefusalError("compiled itertools makes only pairs, with a literal 2. Write nested loops.")
    return types.none, lambda lower, values: None


def _product_with_itself(items: Any, repeat: int = 1) -> Iterator[Any]:
    _require_two(repeat)
    yield from _product_of_two(items, items)


def _permutations(items: Any, r: int = 0) -> Iterator[Any]:
    _require_two(r)
    for first, second in _product_of_two(range(len(items)), range(len(items))):
        if first != second:
            yield items[first], items[second]


def _combinations(items: Any, r: int) -> Iterator[Any]:
    _require_two(r)
    for first in range(len(items)):
        for second in range(first + 1, len(items)):
            yield items[first], items[second]


_INLINE_ONLY: list[tuple[Any, Any]] = [
    (pow, _power),
    (reversed, _reversed),
    (map, _map),
    (filter, _filter),
    (itertools.pairwise, _pairwise),
    (itertools.permutations, _permutations),
    (itertools.combinations, _combinations),
]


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


def contains(items: Any, wanted: Any) -> bool:
    for at in range(len(items)):  # noqa: SIM110
        if items[at] == wanted:
            return True
    return False


def yields(items: Any, wanted: Any) -> bool:
    return any(item == wanted for item in items)
