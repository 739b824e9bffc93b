"""Tuples whose length is known only at run time, as from `tuple(a_list)` or `items[:n]`.

Such a row is a list that nothing changes. It turns back into a fixed tuple when it becomes a state.
"""

import functools
import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from numba.core import cgutils, types
from numba.core.imputils import lower_cast
from numba.cpython.listobj import ListInstance

from ponder.core.errors import CompileError
from ponder.native.compiler import advice, kinds, python, words
from ponder.native.compiler.registry import Operation, Primitive, Type, Value, overrides
from ponder.native.compiler.words import WORD

if TYPE_CHECKING:
    from ponder.native.compiler.lowering import Lowering
    from ponder.native.compiler.program import Program


@Primitive
def _frozen(program: Any, items: Type) -> Operation:
    row = kinds.Row(items.dtype)
    return row, lambda lower, values: lower.share(row, values[0])


@lower_cast(types.BaseTuple, kinds.Row)
def _from_tuple(context: Any, builder: Any, source: Type, target: Type, value: Value) -> Value:
    row = ListInstance.allocate(context, builder, target, len(source))
    row.size = WORD(len(source))
    for at, item in enumerate(cgutils.unpack_tuple(builder, value, len(source))):
        row.inititem(WORD(at), context.cast(builder, item, source[at], target.dtype), incref=False)
    return row.value


def unpack(lower: "Lowering", row: Type, value: Value, count: int) -> list[Value]:
    """The items of a row that is to be part of a state."""
    if isinstance(row, kinds.Sequence):
        start, length = cgutils.unpack_tuple(lower.builder, value, 2)
        read = functools.partial(words.item, lower.site, row.item, start)
    else:
        items = ListInstance(lower.context, lower.builder, row, value)
        length, read = items.size, items.getitem
    differs = lower.builder.icmp_signed("!=", length, WORD(count))
    lower.fail_if(differs, CompileError, f"a tuple of {count} items changed its length. {advice.SAME_LENGTH}")
    return [read(WORD(at)) for at in range(count)]


def _to_list(items: Any) -> Any:
    return [item for item in items]  # noqa: C416


def _characters(text: str) -> list[str]:
    """Unlike those that a loop gives, these do not count references to the text."""
    return [text[at] for at in range(len(text))]


def _to_row(items: Any) -> Any:
    return _frozen(_to_list(items))


def _list_slice(items: Any, part: Any) -> Any:
    start, stop, step = part.indices(len(items))
    chosen = []
    while start < stop if step > 0 else start > stop:  # a range would divide to find its length
        chosen.append(items[start])
        start += step
    return chosen


def _row_slice(items: Any, part: Any) -> Any:
    return _frozen(_list_slice(items, part))


def _concatenate(first: Any, second: Any) -> Any:
    items = _to_list(first)
    for item in second:
        items.append(item)
    return _frozen(items)


def _repeat(items: Any, times: int) -> Any:
    return _frozen([item for _ in range(times) for item in items])


def replace(items: Any, index: int, value: Any) -> Any:
    changed = _to_list(items)
    changed[index] = value
    return _frozen(changed)


@overrides(list)
def _list(program: "Program", *given: Type) -> Operation | None:
    return program.invoke(_characters if kinds.is_text(given[0]) else _to_list, given) if given else None


@overrides(tuple)
def _tuple(program: "Program", *given: Type) -> Operation | None:
    if given and isinstance(given[0], types.BaseTuple):
        anonymous = kinds.tuple_of(list(given[0]))
        return anonymous, lambda lower, values: lower.share(anonymous, values[0])
    return program.invoke(_to_row, given) if given else None


@overrides(operator.getitem)
def _slice(program: "Program", items: Type, part: Type) -> Operation | None:
    if not isinstance(part, types.SliceType):
        return None
    if kinds.family(items) is tuple:
        return program.invoke(_row_slice, (items, part))
    return program.invoke(_list_slice, (items, part)) if isinstance(items, kinds.Sequence) else None


@overrides(operator.add, operator.iadd)
def _add(program: "Program", first: Type, second: Type) -> Operation | None:
    if kinds.family(first) is not tuple or kinds.family(second) is not tuple:
        return None
    if isinstance(first, types.BaseTuple) and isinstance(second, types.BaseTuple):
        joined = kinds.tuple_of([*first, *second])

        def emit(lower: "Lowering", values: list[Value]) -> Value:
            parts = [part for value in values for part in cgutils.unpack_tuple(lower.builder, value)]
            return lower.share(joined, lower.context.make_tuple(lower.builder, joined, parts))

        return joined, emit
    if first == kinds.tuple_of([]):
        return second, lambda lower, values: lower.share(second, values[1])
    return program.invoke(_concatenate, (first, second))


@overrides(operator.mul, operator.imul)
def _multiply(program: "Program", items: Type, times: Type) -> Operation | None:
    repeats = kinds.family(items) is tuple and kinds.is_whole(times)
    return program.invoke(_repeat, (items, times)) if repeats else None


def _comparison(compare: Callable[[Any, Any], Any]) -> Callable[..., Operation | None]:
    def in_order(first: Any, second: Any) -> Any:
        for at in range(min(len(first), len(second))):
            if first[at] != second[at]:
                return compare(first[at], second[at])
        return compare(len(first), len(second))

    def by_length(first: Any, second: Any) -> Any:
        return compare(len(first), len(second))

    def define(program: "Program", *sides: Type) -> Operation | None:
        families = set(map(kinds.family, sides))
        if families not in ({tuple}, {list}) or all(isinstance(each, types.BaseTuple) for each in sides):
            return None
        return program.invoke(by_length if kinds.tuple_of([]) in sides else in_order, sides)

    return define


for _compare in operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge:
    overrides(_compare)(_comparison(_compare))


def _extreme(choose: Any) -> Callable[..., Operation | None]:
    return lambda program, *given: (
        program.invoke(choose, given) if len(given) > 1 and kinds.family(given[0]) else None
    )


overrides(min)(_extreme(python.least))
overrides(max)(_extreme(python.greatest))
