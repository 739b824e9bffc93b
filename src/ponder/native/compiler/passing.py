"""Arrays that are passed to a kernel at each call, where others are packed once."""

from typing import Any

from llvmlite import ir as llvm
from numba.core import cgutils
from numba.core.pythonapi import NativeValue, unbox
from numba.np.arrayobj import populate_array

from ponder.native.compiler import kinds
from ponder.native.compiler.words import WORD

ANY_DENSE_BUFFER = cgutils.int32_t(0)  # PyBUF_SIMPLE
BUFFER_START = llvm.LiteralStructType([cgutils.voidptr_t, cgutils.voidptr_t, WORD])  # buf, obj, len


@unbox(kinds.Borrowed)
def _as_flat_array(kind: kinds.Borrowed, given: Any, unboxer: Any) -> NativeValue:
    """Whatever the array's own shape and dtype, the kernel sees its bytes as a row of the declared dtype."""
    context, builder, api = unboxer.context, unboxer.builder, unboxer.pyapi
    buffer = api.alloca_buffer()
    signature = llvm.FunctionType(cgutils.int32_t, [api.pyobj, buffer.type, cgutils.int32_t])
    status = builder.call(
        api._get_function(signature, "PyObject_GetBuffer"), [given, buffer, ANY_DENSE_BUFFER]
    )
    start = builder.load(builder.bitcast(buffer, BUFFER_START.as_pointer()))
    array = context.make_array(kind)(context, builder)
    itemsize = WORD(context.get_abi_sizeof(context.get_data_type(kind.dtype)))
    data = builder.bitcast(builder.extract_value(start, 0), array.data.type)
    length = builder.udiv(builder.extract_value(start, 2), itemsize)
    populate_array(array, data, [length], [itemsize], itemsize, meminfo=None)
    api.release_buffer(buffer)  # the caller holds the array until the kernel returns
    return NativeValue(array._getvalue(), is_error=cgutils.is_not_null(builder, status))
