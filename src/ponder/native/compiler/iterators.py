"""Stand-ins for `itertools`, and for the built-ins that give iterators. Each is copied into its caller."""

# A stand-in takes any iterable, and its variables take the types of what it is given.
# mypy: disable-error-code="has-type, used-before-def"

import itertools
import math
from collections.abc import Iterator
from typing import Any

from numba.core import types
from numba.cpython.listobj import ListInstance

from ponder.native.compiler import kinds
from ponder.native.compiler.registry import Operation, Primitive, Type
from ponder.native.compiler.words import WORD


def stand_in(function: Any, count: int, last: Any) -> Any:
    """`count` is of the positional arguments, and `last` is the last argument's value, if that is known."""
    is_for_pairs = type(last) is int and last == 2  # a pair is a plain tuple, and so allocates nothing
    if function is itertools.product:
        repeated = _pairs_of_one if is_for_pairs else _repeated_product
        return {1: repeated, 2: _product_of_two, 3: _product_of_three}.get(count)
    if function is itertools.permutations:
        return _ordered_pairs if is_for_pairs else _permutations
    if function is itertools.combinations:
        return _unordered_pairs if is_for_pairs else _combinations
    if function is itertools.chain:
        return {2: _chain_two, 3: _chain_three}.get(count)
    if function is map:
        return {2: _map, 3: _map_two}.get(count)
    if getattr(function, "__self__", None) is itertools.chain:
        return _chain_all
    return next((each for original, each in _ALWAYS if original is function), None)


@Primitive
def _as_tuple(program: Any, items: Type, length: Type) -> Operation | None:
    """A list as a tuple, which has a fixed length if that is known when compiling."""
    if not isinstance(length, types.IntegerLiteral):
        result, emit = program.call(tuple, (items,))
        return result, lambda lower, values: emit(lower, values[:1])
    fixed = kinds.tuple_of([items.dtype] * length.literal_value)

    def emit_fixed(lower: Any, values: list[Any]) -> Any:
        listed = ListInstance(lower.context, lower.builder, items, values[0])
        parts = [listed.getitem(WORD(at)) for at in range(len(fixed))]
        return lower.share(fixed, lower.context.make_tuple(lower.builder, fixed, parts))

    return fixed, emit_fixed


def listed_if(program: Any, items: Type, is_listed: bool) -> Operation:
    if is_listed or kinds.is_dict(items):
        listing: Operation = program.call(list, (items,))
        return listing
    return items, lambda lower, values: lower.share(items, values[0])


@Primitive
def pool_of(program: Any, items: Type) -> Operation:
    """The items as they are now, to be indexed and read many times. What cannot change is not copied."""
    is_fixed = isinstance(items, types.BaseTuple | kinds.Row | kinds.Sequence | types.RangeType)
    return listed_if(program, items, not is_fixed)


@Primitive
def by_position(program: Any, items: Type) -> Operation:
    """A dict's keys, since its own index is a key. Anything else stays as it is."""
    return listed_if(program, items, isinstance(items, types.DictType))


def counting(items: Any, start: int = 0) -> Iterator[Any]:
    for item in items:
        yield start, item
        start += 1


def _reversed(items: Any) -> Iterator[Any]:
    row = by_position(items)
    for at in range(len(row) - 1, -1, -1):
        if at >= len(row):  # the list has shrunk
            return
        yield row[at]


def _map(function: Any, items: Any) -> Iterator[Any]:
    for item in items:
        yield function(item)


def _map_two(function: Any, first: Any, second: Any) -> Iterator[Any]:
    for a, b in zip(first, second):  # noqa: B905
        yield function(a, b)


def _filter(function: Any, items: Any) -> Iterator[Any]:
    for item in items:
        if item if function is None else function(item):
            yield item


def _chain_two(first: Any, second: Any) -> Iterator[Any]:
    yield from first
    yield from second


def _chain_three(first: Any, second: Any, third: Any) -> Iterator[Any]:
    yield from _chain_two(first, second)
    yield from third


def _chain_all(groups: Any) -> Iterator[Any]:
    for group in groups:
        yield from group


def _pairwise(items: Any) -> Iterator[Any]:
    started = False
    for item in items:
        if started:
            yield earlier, item  # noqa: F821
        earlier, started = item, True  # noqa: F841


def _accumulate(items: Any) -> Iterator[Any]:
    total = 0
    for item in items:
        total += item
        yield total


def _product_of_two(first: Any, second: Any) -> Iterator[Any]:
    outer, inner = pool_of(first), pool_of(second)
    for a in outer:
        for b in inner:
            yield a, b


def _product_of_three(first: Any, second: Any, third: Any) -> Iterator[Any]:
    inner = pool_of(third)
    for a, b in _product_of_two(first, second):
        for c in inner:
            yield a, b, c


def _pairs_of_one(items: Any, *, repeat: int) -> Iterator[Any]:
    pool = pool_of(items)
    for a in pool:
        for b in pool:
            yield a, b


def _repeated_product(items: Any, *, repeat: int = 1) -> Iterator[Any]:
    """Count, with the items as digits."""
    pool = list(items)
    for number in range(len(pool) ** repeat):
        places = range(repeat - 1, -1, -1)
        yield _as_tuple([pool[number // len(pool) ** place % len(pool)] for place in places], repeat)


def _ordered_pairs(items: Any, r: int) -> Iterator[Any]:
    pool = pool_of(items)
    for first, second in _pairs_of_one(range(len(pool)), repeat=2):
        if first != second:
            yield pool[first], pool[second]


def _permutations(items: Any, r: int | None = None) -> Iterator[Any]:
    """Count, with each digit choosing among the items that are left."""
    pool = list(items)
    length = len(pool) if r is None else r
    for number in range(math.perm(len(pool), length)):
        left, chosen = pool[:], []
        for more in range(length - 1, -1, -1):
            chosen.append(left.pop(number // math.perm(len(left) - 1, more) % len(left)))
        yield _as_tuple(chosen, length)


def _unordered_pairs(items: Any, r: int) -> Iterator[Any]:
    pool = pool_of(items)
    for first in range(len(pool)):
        for second in range(first + 1, len(pool)):
            yield pool[first], pool[second]


def _combinations(items: Any, r: int) -> Iterator[Any]:
    yield from _rising_choices(list(items), r, 1)


def _combinations_with_replacement(items: Any, r: int) -> Iterator[Any]:
    yield from _rising_choices(list(items), r, 0)


def _rising_choices(pool: Any, length: int, gap: int) -> Iterator[Any]:
    """Each choice of positions in which one is at least `gap` past the one before."""
    if length < 0:
        raise ValueError("r must be non-negative")
    chosen = [gap * at for at in range(length)]
    while not chosen or chosen[len(chosen) - 1] < len(pool):
        yield _as_tuple([pool[at] for at in chosen], length)
        moved = length - 1
        while moved >= 0 and chosen[moved] + gap * (length - 1 - moved) == len(pool) - 1:
            moved -= 1
        if moved < 0:
            return
        first = chosen[moved] + 1
        for at in range(moved, length):
            chosen[at] = first + gap * (at - moved)


_ALWAYS: list[tuple[Any, Any]] = [
    (reversed, _reversed),
    (filter, _filter),
    (itertools.pairwise, _pairwise),
    (itertools.accumulate, _accumulate),
    (itertools.combinations_with_replacement, _combinations_with_replacement),
]
