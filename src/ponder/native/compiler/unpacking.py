"""The compiled form of `unpack_bits`."""

from typing import Any

from llvmlite import ir as llvm
from numba.core import cgutils, types

from ponder.native.compiler.registry import Operation, Primitive, Type, Value, replaces
from ponder.native.unpacking import unpack_bits

WIDTHS = (16, 8, 4, 1)  # LLVM crashes on some others


def emit_unpacking(builder: Any, data: Value, values: list[Value], on_gpu: bool) -> None:
    """`values` are the arguments after the array. On a GPU, `data` must be aligned to 16 bytes."""
    first, bits, zeros, one = values
    item, count, done = data.type.pointee, zeros.type.count, 0
    blanks, length = cgutils.unpack_tuple(builder, zeros, count), count * item.width // 8

    def row_of(items: list[Value]) -> Value:
        row = llvm.VectorType(item, len(items))(None)
        for at, each in enumerate(items):
            row = builder.insert_element(row, builder.trunc(each, item), cgutils.int32_t(at))
        return row

    while done < count:
        width = next(each for each in WIDTHS if each <= count - done)
        part = builder.trunc(builder.lshr(bits, bits.type(done)), llvm.IntType(width))
        flags = builder.bitcast(part, llvm.VectorType(cgutils.bool_t, width))
        row = builder.select(flags, row_of([one] * width), row_of(blanks[done : done + width]))
        address = builder.gep(data, [builder.add(first, first.type(done))])
        alignment = min(length & -length, 16) if on_gpu else 1
        if alignment >= 8:
            row = _as_gpu_words(builder, row, width * item.width // 32)
        builder.store(row, builder.bitcast(address, row.type.as_pointer()), align=alignment)
        done += width


def _as_gpu_words(builder: Any, row: Value, count: int) -> Value:
    """NVVM stores four items at a time, so they had better be large. Assembly hides what they were."""
    word = cgutils.int32_t
    words = builder.bitcast(row, llvm.VectorType(word, count))
    for at in map(word, range(count)):
        given = [builder.extract_element(words, at)]
        hidden = builder.asm(llvm.FunctionType(word, [word]), "mov.b32 $0, $1;", "=r,r", given, False)
        words = builder.insert_element(words, hidden, at)
    return words


@replaces(unpack_bits)
@Primitive
def _unpack_bits(program: Any, output: Type, first: Type, bits: Type, zeros: Type, one: Type) -> Operation:
    def emit(lower: Any, values: list[Value]) -> None:
        array = lower.context.make_array(output)(lower.context, lower.builder, values[0])
        emit_unpacking(lower.builder, array.data, values[1:], on_gpu=False)

    return types.none, emit
