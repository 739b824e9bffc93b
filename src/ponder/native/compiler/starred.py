"""The two halves of `first, *rest = items`."""

from typing import TYPE_CHECKING, Any

from numba.core import cgutils, types

from ponder.native.compiler import kinds
from ponder.native.compiler.registry import Operation, Primitive, RefusalError, Type, Value

if TYPE_CHECKING:
    from ponder.native.compiler.lowering import Lowering
    from ponder.native.compiler.program import Program


def _listed(items: Any, least: int) -> Any:
    listed = list(items)
    if len(listed) < least:
        raise ValueError("not enough values to unpack")
    return listed


@Primitive
def at_least(program: "Program", items: Type, least: Type) -> Operation:
    """The items, in a form that can be indexed."""
    if not isinstance(items, types.BaseTuple):
        return program.invoke(_listed, (items, least))
    if len(items) < least.literal_value:
        raise RefusalError(f"{kinds.describe(items)} is too short to unpack like this.")
    return items, lambda lower, values: lower.share(items, values[0])


def _between(items: Any, before: int, after: int) -> Any:
    return items[before : len(items) - after]


@Primitive
def rest(program: "Program", items: Type, before: Type, after: Type) -> Operation | None:
    if not isinstance(items, types.BaseTuple):
        return program.invoke(_between, (items, before, after))
    span = slice(before.literal_value, len(items) - after.literal_value)
    middle = kinds.tuple_of([*items][span])
    if not (listing := program.call(list, (middle,))):
        return None

    def emit(lower: "Lowering", values: list[Value]) -> Value:
        parts = cgutils.unpack_tuple(lower.builder, values[0], len(items))[span]
        return listing[1](lower, [lower.context.make_tuple(lower.builder, middle, parts)])

    return listing[0], emit
