"""Short lists, as rules make them at every node. Numba's own would be reallocated for each few items."""

from typing import TYPE_CHECKING

from numba.core import cgutils
from numba.cpython.listobj import ListInstance

from ponder.native.compiler.registry import Type, Value
from ponder.native.compiler.words import WORD

if TYPE_CHECKING:
    from ponder.native.compiler.lowering import Lowering

FIRST_ROOM = 32  # items


def empty(lower: "Lowering", kind: Type) -> Value:
    items = ListInstance.allocate(lower.context, lower.builder, kind, FIRST_ROOM)
    items.size = WORD(0)
    return items.value


def append(lower: "Lowering", kind: Type, value: Value, item: Value) -> None:
    """Add an item that already has the list's type, taking over its reference."""
    builder, items = lower.builder, ListInstance(lower.context, lower.builder, kind, value)
    size = items.size
    longer = builder.add(size, WORD(1))
    with cgutils.if_unlikely(builder, builder.icmp_signed(">", longer, items._payload.allocated)):
        items.resize(longer)
    items.inititem(size, item, incref=False)
    items.size = longer
