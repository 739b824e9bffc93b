"""Lists for compiled code that live in the workspace, and so count no references."""

import operator
from typing import TYPE_CHECKING, Any

from llvmlite import ir as llvm
from numba.core import cgutils, types

from ponder.core.errors import GameError
from ponder.native import containers
from ponder.native.compiler import control, indexing, kinds, states
from ponder.native.compiler.registry import (
    Operation,
    Primitive,
    RefusalError,
    Type,
    Value,
    method,
    overrides,
    replaces,
)
from ponder.native.compiler.storage import Access
from ponder.native.compiler.words import WORD
from ponder.native.workspace import HEADER_WORDS, MOST_VECTORS, Control, Header

if TYPE_CHECKING:
    from ponder.native.compiler.lowering import Lowering
    from ponder.native.compiler.program import Program


def _new(item: Type, example: Type | None, is_lasting: bool = False) -> Operation:
    kind = kinds.Vector(item)
    if sum(getattr(leaf, "ndim", 0) for leaf in states.leaf_types(item)) > HEADER_WORDS - Header.LENGTHS:
        raise RefusalError(
            f"a state's arrays may have {HEADER_WORDS - Header.LENGTHS} dimensions between them."
        )

    def emit(lower: "Lowering", values: list[Value]) -> Value:
        builder, counter = lower.builder, control.address(lower, Control.VECTORS)
        number = builder.add(lower.apart("vectors", builder.load(counter)), WORD(1))
        too_many = builder.icmp_signed(">", number, WORD(MOST_VECTORS))
        lower.fail_if(too_many, GameError, "searches are nested too deeply inside one another")
        lower.apart("vectors", builder.store(number, counter))
        header = builder.gep(control.address(lower, 0), [builder.mul(number, WORD(HEADER_WORDS))])
        vector = Access(lower, kind, header)
        stride, lengths = WORD(vector.number_bytes), []
        for leaf, part in vector.given(values[0], example) if vector.arrays else ():
            if leaf in vector.arrays:
                lengths += vector.shape(leaf, part)
                stride = builder.add(stride, states.content(lower, leaf, part)[1])
        for word, length in enumerate(lengths, Header.LENGTHS):
            vector.set(word, length)
        vector.set(Header.STRIDE, stride)
        if not is_lasting:
            vector.set(Header.SIZE, WORD(0))
        return builder.bitcast(header, cgutils.voidptr_t)

    return kind, emit


@replaces(containers.vector)
@Primitive
def _vector(program: Any, example: Type) -> Operation:
    return _new(states.canonical(example), example)


@replaces(containers.lasting_vector)
@Primitive
def _lasting_vector(program: Any, example: Type) -> Operation:
    return _new(states.canonical(example), example, is_lasting=True)


@replaces(containers.fill)
def _fill(items: Any, count: int, item: Any) -> None:
    items.clear()
    _reserve(items, count)
    for _ in range(count):
        items.append(item)


@replaces(containers.reserve)
@Primitive
def _reserve(program: Any, vector: Type, count: Type) -> Operation | None:
    return _on(vector, types.none, Access.make_room)


@replaces(containers.bytes_each)
@Primitive
def _bytes_each(program: Any, vector: Type) -> Operation | None:
    return _on(vector, types.int64, Access.stride)


@replaces(containers.prefetch)
def _prefetch_one(items: Any, index: int) -> None:
    prefetch((items,), index)


@replaces(containers.notice_other_threads)
@Primitive
def _notice_other_threads(program: Any) -> Operation:
    def emit(lower: "Lowering", values: list[Value]) -> None:
        lower.builder.fence("acquire")

    return types.none, emit


@replaces(containers.node_vector)
@Primitive
def _node_vector(program: Any) -> Operation:
    return _new(types.int32, None)


@replaces(containers.vectors_in_use)
@Primitive
def _vectors_in_use(program: Any) -> Operation:
    return types.int64, lambda lower, _: lower.builder.load(control.address(lower, Control.VECTORS))


@replaces(containers.recycle_vectors)
@Primitive
def _recycle_vectors(program: Any, mark: Type) -> Operation:
    def emit(lower: "Lowering", values: list[Value]) -> None:
        lower.builder.store(values[0], control.address(lower, Control.VECTORS))

    return types.none, emit


def _on(vector: Type, result: Type, write: Any) -> Operation | None:
    if not isinstance(vector, kinds.Vector):
        return None
    return result, lambda lower, values: write(Access(lower, vector, values[0]), *values[1:])


def _must_fit(program: "Program", vector: Type, item: Type) -> None:
    if isinstance(vector, kinds.Vector):
        program.invoke(containers.like, (vector.item, item))


@overrides(len)
def _length(program: Any, vector: Type) -> Operation | None:
    return _on(vector, types.int64, lambda access: access.get(Header.SIZE))


@overrides(operator.getitem)
def _item(program: Any, vector: Type, index: Type) -> Operation | None:
    return (
        _on(vector, states.canonical(vector.item), Access.load) if isinstance(vector, kinds.Vector) else None
    )


@overrides("getiter")
def _cursor(program: Any, vector: Type) -> Operation | None:
    """Only over 64-bit ints, and the vector must not grow meanwhile."""
    if not isinstance(vector, kinds.Vector) or vector.item != types.int64:
        return None
    return _on(
        vector,
        kinds.Cursor(vector.item, None),
        lambda access: indexing.cursor_at(access.builder, access.address(WORD(0)), access.get(Header.SIZE)),
    )


@overrides(operator.setitem)
def _set_item(program: "Program", vector: Type, index: Type, item: Type) -> Operation | None:
    _must_fit(program, vector, item)
    return _on(vector, types.none, lambda access, at, value: access.store(at, value, item))


@method(kinds.Vector, "append")
@Primitive
def _append(program: "Program", vector: Type, item: Type) -> Operation | None:
    _must_fit(program, vector, item)
    return _on(vector, types.none, lambda access, value: access.append(value, item))


@method(kinds.Vector, "pop")
@Primitive
def _pop(program: Any, vector: Type) -> Operation | None:
    def write(access: Access) -> Value:
        last = access.builder.sub(access.get(Header.SIZE), WORD(1))
        access.set(Header.SIZE, last)
        return access.load(last)

    return _on(vector, states.canonical(vector.item), write)


@method(kinds.Vector, "clear")
@Primitive
def _clear(program: Any, vector: Type) -> Operation | None:
    return _on(vector, types.none, lambda access: access.set(Header.SIZE, WORD(0)))


@Primitive
def fill_with_zeros(program: Any, vector: Type, count: Type) -> Operation | None:
    def write(access: Access, size: Value) -> None:
        access.set(Header.SIZE, WORD(0))
        access.make_room(size)
        access.set(Header.SIZE, size)
        cgutils.memset(access.builder, access.address(WORD(0)), access.builder.mul(size, access.stride()), 0)

    return _on(vector, types.none, write)


@Primitive
def free(program: Any, vector: Type) -> Operation | None:
    """Give the memory of a vector back."""
    return _on(vector, types.none, lambda access: access.ask_python(WORD(0)))


@Primitive
def swap(program: Any, vector: Type, other: Type) -> Operation | None:
    """Exchange the contents of two vectors of one type."""

    def write(access: Access, header: Value) -> None:
        twin = Access(access.lower, other, header)
        for word in Header.DATA, Header.SIZE, Header.ROOM:
            mine, theirs = access.get(word), twin.get(word)
            access.set(word, theirs)
            twin.set(word, mine)

    return _on(vector, types.none, write)


@Primitive
def holds(program: Any, vector: Type, index: Type, item: Type) -> Operation | None:
    """Whether `vector[index]` equals the item, found without copying it out."""
    return _on(vector, types.boolean, lambda access, at, value: access.holds(at, value, item))


@Primitive
def prefetch(program: Any, vectors: Type, index: Type) -> Operation:
    """Start to bring the item at `index` of each vector into the processor's cache."""

    def emit(lower: "Lowering", values: list[Value]) -> None:
        small = cgutils.int32_t
        signature = llvm.FunctionType(llvm.VoidType(), [cgutils.voidptr_t, small, small, small])
        hint = cgutils.get_or_insert_function(lower.module, signature, "llvm.prefetch.p0")
        for vector, header in states.leaves(lower.builder, vectors, values[0]):
            address = Access(lower, vector, header).address(values[1])
            lower.builder.call(hint, [address, small(0), small(3), small(1)])  # to read; keep it; it is data

    return types.none, emit
