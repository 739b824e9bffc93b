"""The way into a kernel: it unpacks the arguments, and flattens the result."""

from types import FunctionType
from typing import Any, cast

from numba.core import cgutils, compiler, targetconfig, types
from numba.core.compiler_lock import global_compiler_lock

from ponder.native import shapes
from ponder.native.compiler import (
    advice,
    exporting,
    finding,
    kinds,
    linking,
    passing,
    states,
    tables,
    unpacking,
    words,
)
from ponder.native.compiler.lowering import Lowering
from ponder.native.compiler.program import Program
from ponder.native.compiler.registry import Operation, Primitive, RefusalError, Type, Value

# Importing these modules registers their operations.
__all__ = ["compile_kernel", "exporting", "finding", "passing", "tables", "unpacking"]


def compile_kernel(
    function: FunctionType, arguments: shapes.Tuple, passed: shapes.Tuple, key: str
) -> compiler.CompileResult:
    """A kernel that takes the address of the packed arguments, a tuple of others, and a workspace."""
    flags = compiler.Flags()
    flags.nrt = True
    with global_compiler_lock, targetconfig.ConfigStack().enter(flags):
        program = Program(f"ponder.{key}", function, arguments)
        try:
            with program.context.push_code_library(program.library):
                given = types.intp, kinds.type_of(passed)
                return linking.link(program, program.routine(cast(FunctionType, _entry), given))
        except RefusalError as refusal:
            raise advice.compile_error(refusal) from None


def _entry(address: int, passed: tuple[Any, ...]) -> Any:
    return _call_with_packed_arguments(address, passed)


@Primitive
def _call_with_packed_arguments(program: Program, address: Type, passed: Type) -> Operation:
    given = kinds.type_of(program.arguments)
    result, emit = program.invoke(program.function, (*given, *passed))
    leaves = [
        types.int64 if isinstance(leaf, kinds.Vector) else kinds.plain(leaf)
        for leaf in states.leaf_types(result, opens=False)
    ]
    flat = kinds.tuple_of(leaves)

    def emit_call(lower: Lowering, values: list[Value]) -> Value:
        builder = lower.builder
        packed = words.read(
            lower.site, program.arguments, builder.inttoptr(values[0], words.WORD.as_pointer())
        )
        others = cgutils.unpack_tuple(builder, values[1], len(passed))
        returned = emit(lower, [*cgutils.unpack_tuple(builder, packed, len(given)), *others])
        parts = [
            builder.ptrtoint(part, words.WORD)
            if isinstance(leaf, kinds.Vector)
            else lower.cast(part, leaf, plain)
            for (leaf, part), plain in zip(
                states.leaves(builder, result, returned, opens=False), leaves, strict=True
            )
        ]
        return lower.context.make_tuple(builder, flat, parts)

    return flat, emit_call
