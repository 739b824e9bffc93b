"""Reads the words that `shapes.pack` wrote: arguments from Python, and constants."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from llvmlite import ir as llvm
from numba.core import cgutils, types
from numba.cpython.unicode import PY_UNICODE_1BYTE_KIND
from numba.np.arrayobj import populate_array

from ponder.native import shapes
from ponder.native.compiler import kinds
from ponder.native.compiler.registry import RefusalError, Value

if TYPE_CHECKING:
    from ponder.native.compiler.lowering import Lowering

WORD = llvm.IntType(64)
LARGEST_CONSTANT = 32 * 2**20


class Site(NamedTuple):
    """Where LLVM is being written."""

    context: Any
    builder: Any


def read(site: Site, shape: shapes.Shape, words: Value) -> Value:
    builder, kind = site.builder, kinds.type_of(shape)

    def word(number: int, as_type: Any = WORD) -> Value:
        value = builder.load(builder.bitcast(builder.gep(words, [WORD(number)]), as_type.as_pointer()))
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
        return value

    match shape:
        case shapes.Number() if shape.kind is bool:
            return builder.trunc(word(0), cgutils.bool_t)
        case shapes.Number() | shapes.Member():
            return word(0, site.context.get_value_type(kind))
        case shapes.Text():
            text = site.context.make_helper(builder, kind)
            text.data, text.length, text.hash = word(0, cgutils.voidptr_t), word(1), WORD(-1)
            text.kind = builder.trunc(word(2), cgutils.int32_t)
            is_ascii = builder.icmp_signed("==", word(2), WORD(PY_UNICODE_1BYTE_KIND))
            text.is_ascii = builder.zext(is_ascii, cgutils.int32_t)
            return text._getvalue()
        case shapes.Maybe(present):
            maybe = site.context.make_helper(builder, kind)
            maybe.valid = builder.trunc(word(0), cgutils.bool_t)
            maybe.data = read(site, present, builder.gep(words, [WORD(1)]))
            return maybe._getvalue()
        case shapes.Array(dtype, dimensions):
            array = site.context.make_array(kind)(site.context, builder)
            sizes = [word(shapes.ARRAY_WORDS + number) for number in range(2 * dimensions)]
            data, itemsize = word(0, array.data.type), np.dtype(dtype).itemsize
            populate_array(array, data, sizes[:dimensions], sizes[dimensions:], itemsize, meminfo=None)
            return array._getvalue()
        case shapes.Sequence():
            return cgutils.make_anonymous_struct(builder, [word(0, words.type), word(1)])
        case shapes.Record():
            return cgutils.make_anonymous_struct(builder, [words])
        case shapes.Tuple(items):
            parts = [read(site, item, part(site, words, items[:at])) for at, item in enumerate(items)]
            value = site.context.make_tuple(builder, kind, parts)
            value.origin = (shape, words)  # lets a variable index read one item in place
            return value
    return site.context.get_dummy_value()


def part(site: Site, words: Value, earlier: Any) -> Value:
    """The address that follows values of the `earlier` shapes."""
    return site.builder.gep(words, [WORD(sum(map(shapes.size, earlier)))])


def item(site: Site, shape: shapes.Shape, words: Value, index: Value) -> Value:
    offset = site.builder.mul(index, WORD(shapes.size(shape)))
    return read(site, shape, site.builder.gep(words, [offset]))


def constant(lower: "Lowering", value: Any) -> Value:
    def place(content: np.ndarray[Any, Any] | list[Any]) -> Value:
        if isinstance(content, list):
            data = llvm.ArrayType(WORD, len(content))([WORD(w) if type(w) is int else w for w in content])
        elif content.nbytes > LARGEST_CONSTANT:
            raise RefusalError("this global array is too large to compile in. Make it a field of the game.")
        else:
            data = cgutils.make_bytearray(content.tobytes())
        block = cgutils.global_constant(lower.module, "constant", data)
        block.align = 8
        return block.ptrtoint(WORD)

    value = _contiguous(value)
    shape = constant_shape(value)
    address = place(shapes.pack(shape, value, place))
    return read(lower.site, shape, lower.builder.inttoptr(address, lower.context.get_value_type(kinds.WORDS)))


def constant_shape(value: Any) -> shapes.Shape:
    return shapes.shape_of(_contiguous(value))


def _contiguous(value: Any) -> Any:
    """The value with each array as it will lie in the kernel: dense, and read only."""
    if isinstance(value, np.ndarray):
        dense = np.array(value, order="C")
        dense.flags.writeable = False
        return dense
    if type(value) is dict:
        return {key: _contiguous(item) for key, item in value.items()}
    if type(value) in (tuple, list):
        return type(value)(map(_contiguous, value))
    return value


def in_memory(lower: "Lowering", kind: types.UniTuple, value: Value) -> Value:
    """A pointer to the items of a tuple, so that a variable index costs one load."""
    slot = getattr(value, "slot", None) or cgutils.alloca_once_value(lower.builder, value)
    return lower.builder.bitcast(slot, lower.context.get_value_type(kind.dtype).as_pointer())
