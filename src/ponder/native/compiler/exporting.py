"""Writes out a state's numbers, so that Python can compare them with its own."""

from typing import TYPE_CHECKING, Any

from numba.core import cgutils, types

from ponder.native import containers
from ponder.native.compiler import absence, characters, kinds, states
from ponder.native.compiler.registry import (
    Operation,
    Primitive,
    Type,
    Value,
    replaces,
)

if TYPE_CHECKING:
    from ponder.native.compiler.lowering import Lowering
    from ponder.native.compiler.program import Program


@Primitive
def write_numbers(program: "Program", output: Type, value: Type) -> Operation:
    """Append each number in a state to a vector of (int, float) pairs: the int, or else the float."""
    kind = states.canonical(value)
    leaves = states.leaf_types(kind, opens=False)
    writers = [program.invoke(_WRITERS[type(leaf)], (output, leaf))[1] for leaf in leaves]

    def emit(lower: "Lowering", values: list[Value]) -> None:
        parts = states.leaves(lower.builder, kind, states.convert(lower, values[1], value, kind), opens=False)
        for write, (_, part) in zip(writers, parts, strict=True):
            write(lower, [values[0], part])

    return types.none, emit


def _write_whole(output: Any, whole: int) -> None:
    output.append((whole, 0.0))


@Primitive
def _position(program: Any, member: Type) -> Operation:
    return types.int64, lambda lower, values: values[0]


def _write_member(output: Any, member: Any) -> None:
    _write_whole(output, _position(member))


def _write_float(output: Any, number: float) -> None:
    output.append((0, number))


def _write_array(output: Any, array: Any) -> None:
    for element in array.flat:
        write_numbers(output, element)


def _write_text(output: Any, text: str) -> None:
    _write_whole(output, len(text))
    for at in range(len(text)):
        _write_whole(output, characters.code_at(text, at))


def _write_none(output: Any, none: None) -> None:
    output.append(containers.NONE_AS_NUMBER)


def _write_maybe(output: Any, value: Any) -> None:
    if value is None:
        _write_none(output, None)
    else:
        write_numbers(output, absence.present(value))


@replaces(containers.holds_none)
@Primitive
def _holds_none(program: "Program", value: Type) -> Operation:
    kind = states.canonical(value)

    def emit(lower: "Lowering", values: list[Value]) -> Value:
        builder, found = lower.builder, cgutils.false_bit
        for leaf, part in states.leaves(
            builder, kind, states.convert(lower, values[0], value, kind), opens=False
        ):
            if absence.may_be_none(leaf):
                found = builder.or_(found, program.invoke(_is_or_holds_none, (leaf,))[1](lower, [part]))
        return found

    return types.boolean, emit


def _is_or_holds_none(value: Any) -> bool:
    return value is None or containers.holds_none(absence.present(value))


_WRITERS = {
    types.UnicodeType: _write_text,
    types.NoneType: _write_none,
    types.Optional: _write_maybe,
    types.Boolean: _write_whole,
    types.Integer: _write_whole,
    kinds.Member: _write_member,
    types.Float: _write_float,
    types.Array: _write_array,
}
replaces(containers.write_numbers)(write_numbers)
