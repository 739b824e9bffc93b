"""`in` and `index`, where there is a quicker way than a loop that stops at the first match."""

import operator
from typing import TYPE_CHECKING, Any

from numba.core import cgutils, types

from ponder.native import lookups, shapes
from ponder.native.compiler import indexing, integers, kinds, python
from ponder.native.compiler.registry import Operation, Primitive, Type, Value, method, overrides, replaces
from ponder.native.compiler.words import WORD

if TYPE_CHECKING:
    from ponder.native.compiler.lowering import Lowering
    from ponder.native.compiler.program import Program


@method(types.BaseTuple, "index")
@Primitive
def _index(program: "Program", items: Type, *given: Type) -> Operation:
    """In a short tuple of ints, compare them all: the processor cannot predict where a loop would stop."""
    if (
        len(given) != 1
        or not all(isinstance(each, types.Integer) for each in (*items, *given))
        or len(items) > 64
    ):
        return program.invoke(python.index, (items, *given))

    def emit(lower: "Lowering", values: list[Value]) -> Value:
        builder, found = lower.builder, WORD(-1)
        wanted = integers.widen(lower, values[1], given[0])
        for at in reversed(range(len(items))):
            item = integers.widen(lower, builder.extract_value(values[0], at), items[at])
            found = builder.select(builder.icmp_signed("==", item, wanted), WORD(at), found)
        lower.fail_if(builder.icmp_signed("<", found, WORD(0)), ValueError, "index(x): x is not there")
        return found

    return types.int64, emit


@Primitive
def _in_order(program: Any, members: Type) -> Operation:
    """The sorted copy that `shapes.pack` puts after a set's members."""

    def emit(lower: "Lowering", values: list[Value]) -> Value:
        start, length = cgutils.unpack_tuple(lower.builder, values[0], 2)
        offset = lower.builder.mul(length, WORD(shapes.size(members.item)))
        return lower.builder.insert_value(values[0], lower.builder.gep(start, [offset]), 0)

    return members, emit


def _last_not_above(ordered: Any, wanted: Any) -> int:
    """Or 0, if all are above."""
    low, span = 0, len(ordered)
    while span > 1:
        half = span >> 1
        low += half * (ordered[low + half] <= wanted)
        span -= half
    return low


def _bisect(members: Any, wanted: Any) -> bool:
    ordered = _in_order(members)
    return len(ordered) > 0 and ordered[_last_not_above(ordered, wanted)] == wanted


def _position_by_halving(lookup: Any, key: Any) -> Any:
    at = _last_not_above(lookup._sorted_keys, key)
    return lookup._positions[at] if len(lookup._sorted_keys) and lookup._sorted_keys[at] == key else -1


def _position_in_turn(lookup: Any, key: Any) -> int:
    for at, each in enumerate(lookup._keys):
        if each == key:
            return at
    return -1


@replaces(lookups.position)
@Primitive
def _position(program: "Program", lookup: Type, key: Type) -> Operation:
    is_sorted = _can_halve(lookup.fields["_sorted_keys"], key)
    return program.invoke(_position_by_halving if is_sorted else _position_in_turn, (lookup, key))


def _can_halve(items: Type, wanted: Type) -> bool:
    is_numeric = isinstance(items, kinds.Sequence) and shapes.is_numeric(items.item)
    return is_numeric and bool(_outline(wanted) == _outline(items.dtype))


def _outline(kind: Type) -> Any:
    if isinstance(kind, types.BaseTuple):
        return [*map(_outline, kind)]
    return isinstance(kind, types.Integer | types.Float | types.Boolean)


@overrides(operator.contains)
def _contains(program: "Program", kind: Type, item: Type) -> Operation | None:
    if isinstance(kind, types.BaseTuple) and not len(kind):
        return types.boolean, lambda lower, values: cgutils.false_bit
    if isinstance(kind, types.IteratorType):
        return program.invoke(python.yields, (kind, item))
    if kinds.family(kind) is set and _can_halve(kind, item):
        return program.invoke(_bisect, (kind, item))
    is_searched = isinstance(kind, types.List) or indexing.item_type(program, kind) is not None
    return program.invoke(python.contains, (kind, item)) if is_searched else None
