"""Writes out a state's numbers, so that Python can compare them with its own."""

from typing import TYPE_CHECKING, Any

from numba.core import types

from ponder.native import containers
from ponder.native.compiler import states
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
    writers = [program.invoke(_WRITERS[type(leaf)], (output, leaf))[1] for leaf in states.leaf_types(kind)]

    def emit(lower: "Lowering", values: list[Value]) -> None:
        parts = states.leaves(lower.builder, kind, states.convert(lower, values[1], value, kind))
        for write, (_, part) in zip(writers, parts, strict=True):
            write(lower, [values[0], part])

    return types.none, emit


def _write_whole(output: Any, whole: int) -> None:
    output.append((whole, 0.0))


def _write_float(output: Any, number: float) -> None:
    output.append((0, number))


def _write_array(output: Any, array: Any) -> None:
    for element in array.flat:
        write_numbers(output, element)


_WRITERS = {
    types.Boolean: _write_whole,
    types.Integer: _write_whole,
    types.Float: _write_float,
    types.Array: _write_array,
}
replaces(containers.write_numbers)(write_numbers)
