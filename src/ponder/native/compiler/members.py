"""The members of an Enum. Each is compiled as its position in its class."""

import enum
from typing import TYPE_CHECKING, Any

from numba.extending import overload_method

from ponder.native import shapes
from ponder.native.compiler import kinds, words
from ponder.native.compiler.registry import Operation, RefusalError, Type, Value, overrides

if TYPE_CHECKING:
    from ponder.native.compiler.lowering import Lowering
    from ponder.native.compiler.program import Program


def has_own(kind: Type, name: str) -> bool:
    """Whether each member holds a value of that name, as against its class."""
    return isinstance(kind, kinds.Member) and (
        name in ("name", "value") or all(name in vars(each) for each in kind.instance_class)
    )


def own(kind: Type, name: str) -> Operation:
    table = [getattr(each, name) for each in kind.instance_class]
    if not isinstance(words.constant_shape(table), shapes.Sequence):
        raise RefusalError(f"the {name}s of {kind.instance_class.__name__} are unlike. Give them one type.")
    return _from_table(table)


def _from_table(table: list[Any]) -> Operation:
    shape = words.constant_shape(table)
    assert isinstance(shape, shapes.Sequence)

    def emit(lower: "Lowering", values: list[Value]) -> Value:
        start = lower.builder.extract_value(words.constant(lower, table), 0)
        return words.item(lower.site, shape.item, start, values[0])

    return kinds.type_of(shape.item), emit


@overrides(bool)
def _truth(program: "Program", *given: Type) -> Operation | None:
    if given and isinstance(given[0], kinds.Member):
        return _from_table([*map(bool, given[0].instance_class)])
    return None


@overload_method(kinds.Member, "__hash__")
def _hash_for_numbas_sets(member):  # type: ignore[no-untyped-def]
    return lambda member: member.value  # to Numba, that is the position


def stands_for_its_value(kind: Type) -> bool:
    """Whether a member equals its value, as a StrEnum's does."""
    return isinstance(kind, kinds.Member) and kind.instance_class._member_type_ is not object


def with_value(members: enum.EnumType, value: Any) -> Any:
    """What calling the class gives."""
    member: Any
    for member in members:
        if member.value == value:
            return member
    raise ValueError("this is not a value of the Enum")
