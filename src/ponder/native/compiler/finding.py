"""`in` and `index`, where there is a quicker way than a loop that stops at the first match."""

import operator
from typing import TYPE_CHECKING, Any

from numba.core import cgutils, types

from ponder.native import shapes
from ponder.native.compiler import indexing, integers, kinds, python
from ponder.native.compiler.registry import Operation, Primitive, Type, Value, method, overrides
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


def _bisect(members: Any, wanted: Any) -> bool:
    ordered, low = _in_order(members), 0
    span = len(ordered)
    while span > 1:
        half = span >> 1
        low += half * (ordered[low + half] <= wanted)
        span -= half
    return span == 1 and ordered[low] == wanted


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
    if kinds.family(kind) is set and shapes.is_numeric(kind.item) and _outline(item) == _outline(kind.dtype):
        return program.invoke(_bisect, (kind, item))
    is_searched = isinstance(kind, types.List) or indexing.item_type(program, kind) is not None
    return program.invoke(python.contains, (kind, item)) if is_searched else None
