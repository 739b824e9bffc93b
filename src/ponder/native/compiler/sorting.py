"""A stable sort, and the order of tuples that hold dataclasses. Numba can compare no dataclass."""

import heapq
import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from numba.core import cgutils, types

from ponder.native.compiler import kinds, operators
from ponder.native.compiler.registry import Operation, Primitive, Type, Value, overrides

if TYPE_CHECKING:
    from ponder.native.compiler.lowering import Lowering
    from ponder.native.compiler.program import Program

SHORT_RUN = 24  # items that insertion sorts sooner than merging does, and with no second list


def sort(items: Any, rank: Any, reverse: bool) -> None:
    """A merge sort of a list, by `rank(item)`."""
    for last in range(len(items)):
        item, at = items[last], last
        for _ in range(last % SHORT_RUN):
            if not _precedes(rank(item), rank(items[at - 1]), reverse):
                break
            items[at] = items[at - 1]
            at -= 1
        items[at] = item
    width = SHORT_RUN
    while width < len(items):
        runs, left, right, middle, end = [item for item in items], 0, 0, 0, 0  # noqa: C416
        for at in range(len(items)):
            if at == end:
                middle, end = min(at + width, len(items)), min(at + 2 * width, len(items))
                left, right = at, middle
            if left == middle or (right < end and _precedes(rank(runs[right]), rank(runs[left]), reverse)):
                items[at], right = runs[right], right + 1
            else:
                items[at], left = runs[left], left + 1
        width *= 2


def _precedes(first: Any, second: Any, reverse: bool) -> Any:
    return second < first if reverse else first < second


def whole(item: Any) -> Any:
    return item


def head(item: Any) -> Any:
    return item[0]


@Primitive
def _tail(program: "Program", items: Type) -> Operation:
    rest = kinds.tuple_of([*items][1:])

    def emit(lower: "Lowering", values: list[Value]) -> Value:
        parts = cgutils.unpack_tuple(lower.builder, values[0], len(items))[1:]
        return lower.share(rest, lower.context.make_tuple(lower.builder, rest, parts))

    return rest, emit


def _holds_record(kind: Type) -> bool:
    return (
        any(map(_holds_record, kind)) if isinstance(kind, types.BaseTuple) else isinstance(kind, kinds.Record)
    )


def _ordering(compare: Callable[[Any, Any], Any]) -> Callable[..., Operation | None]:
    def in_order(first: Any, second: Any) -> Any:
        return compare(first[0], second[0]) if first[0] != second[0] else compare(_tail(first), _tail(second))

    def define(program: "Program", *sides: Type) -> Operation | None:
        is_ours = all(isinstance(each, types.BaseTuple) and _holds_record(each) for each in sides)
        return program.invoke(in_order, sides) if is_ours else None

    return define


def refuse_own_comparisons(kind: Type) -> None:
    """Numba would compare a named tuple within this by its fields, whatever its class says."""
    if isinstance(kind, types.BaseTuple):
        operators.by_method(None, operator.eq, (kind,))  # type: ignore[arg-type]
        for item in kind:
            refuse_own_comparisons(item)
    elif isinstance(kind, types.List | types.Set):
        refuse_own_comparisons(kind.dtype)


@overrides(*operators.COMPARISONS[2:], *(getattr(heapq, name) for name in heapq.__all__))
def _check_order(program: "Program", *given: Type) -> None:
    for kind in given:
        refuse_own_comparisons(kind)


for _compare in operators.COMPARISONS[2:]:
    overrides(_compare)(_ordering(_compare))
