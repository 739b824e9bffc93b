"""Lists for compiled code that hold any state, packed without padding, and count no references.

An item's numbers come first, and then the bytes of its arrays. All items of one vector have arrays of
the same shapes, which are set at run time by the example that the vector is made from.
"""

import operator
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from llvmlite import ir as llvm
from numba.core import cgutils, types
from numba.np.arrayobj import _empty_nd_impl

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
from ponder.native.compiler.words import WORD
from ponder.native.workspace import HEADER_WORDS, MOST_VECTORS, Control, Header

if TYPE_CHECKING:
    from ponder.native.compiler.lowering import Lowering
    from ponder.native.compiler.program import Program

MIXER = WORD(0x9E3779B97F4A7C15 - 2**64)  # 2**64 over the golden ratio


class Access:
    """Writes the LLVM for one vector."""

    def __init__(self, lower: "Lowering", kind: Type, header: Value) -> None:
        self.lower, self.builder, self.item = lower, lower.builder, kind.item
        self.header = self.builder.bitcast(header, WORD.as_pointer())
        self.leaves = states.leaf_types(kind.item)
        self.arrays = [leaf for leaf in self.leaves if isinstance(leaf, types.Array)]
        self.number_bytes = sum(self.bytes_of(leaf) for leaf in self.leaves if leaf not in self.arrays)

    def bytes_of(self, number: Type) -> int:
        size: int = self.lower.context.get_abi_sizeof(self.lower.context.get_data_type(number))
        return size

    def get(self, word: int, as_type: Any = WORD) -> Value:
        slot = self.builder.bitcast(self.builder.gep(self.header, [WORD(int(word))]), as_type.as_pointer())
        return self.lower.apart(f"header{word}", self.builder.load(slot))

    def set(self, word: int, value: Value) -> None:
        slot = self.builder.gep(self.header, [WORD(int(word))])
        self.lower.apart(f"header{word}", self.builder.store(value, slot))

    def stride(self) -> Value:
        return self.get(Header.STRIDE) if self.arrays else WORD(self.number_bytes)

    def address(self, index: Value) -> Value:
        return self.builder.gep(
            self.get(Header.DATA, cgutils.voidptr_t), [self.builder.mul(index, self.stride())]
        )

    def parts(self, index: Value) -> Iterator[tuple[Value, list[Value], Value]]:
        """For each leaf of an item: its address, and an array's shape and size in bytes."""
        builder, start = self.builder, self.address(index)
        offset, array_at, word = 0, builder.gep(start, [WORD(self.number_bytes)]), int(Header.LENGTHS)
        for leaf in self.leaves:
            if leaf in self.arrays:
                shape = [self.get(word + axis) for axis in range(leaf.ndim)]
                count = WORD(self.bytes_of(leaf.dtype))
                for length in shape:
                    count = builder.mul(count, length)
                yield array_at, shape, count
                array_at, word = builder.gep(array_at, [count]), word + leaf.ndim
            else:
                pointer = self.lower.context.get_data_type(leaf).as_pointer()
                yield builder.bitcast(builder.gep(start, [WORD(offset)]), pointer), [], None
                offset += self.bytes_of(leaf)

    def given(self, value: Value, kind: Type) -> Iterator[tuple[Type, Value]]:
        return states.leaves(self.builder, self.item, states.convert(self.lower, value, kind, self.item))

    def shape(self, leaf: Type, array: Value) -> list[Value]:
        lengths = self.lower.context.make_array(leaf)(self.lower.context, self.builder, array).shape
        return list(cgutils.unpack_tuple(self.builder, lengths, leaf.ndim))

    def checked_content(self, leaf: Type, array: Value, shape: list[Value]) -> Value:
        for pair in zip(self.shape(leaf, array), shape, strict=True):
            message = "an array in a state changed its length, which must stay that of the first state"
            self.lower.fail_if(self.builder.icmp_signed("!=", *pair), GameError, message)
        return states.content(self.lower, leaf, array)[0]

    def number(self, leaf: Type, pointer: Value) -> Value:
        stored = self.lower.apart("item", self.builder.load(pointer, align=1))
        return self.lower.context.data_model_manager[leaf].from_data(self.builder, stored)

    def load(self, index: Value) -> Value:
        """An item. Its arrays are copies, since the vector may move."""
        context, values = self.lower.context, []
        for leaf, (pointer, shape, count) in zip(self.leaves, self.parts(index), strict=True):
            if leaf in self.arrays:
                array = _empty_nd_impl(context, self.builder, leaf, shape)
                cgutils.raw_memcpy(self.builder, array.data, pointer, count, 1)
                values.append(array._getvalue())
            else:
                values.append(self.number(leaf, pointer))
        item = states.assemble(self.lower, self.item, iter(values))
        return self.lower.cast(item, self.item, states.canonical(self.item))

    def store(self, index: Value, value: Value, kind: Type) -> None:
        for (leaf, part), (pointer, shape, count) in zip(
            self.given(value, kind), self.parts(index), strict=True
        ):
            if leaf in self.arrays:
                cgutils.raw_memcpy(self.builder, pointer, self.checked_content(leaf, part, shape), count, 1)
            else:
                stored = self.lower.context.data_model_manager[leaf].as_data(self.builder, part)
                self.lower.apart("item", self.builder.store(stored, pointer, align=1))

    def append(self, value: Value, kind: Type) -> None:
        size = self.get(Header.SIZE)
        self.make_room(self.builder.add(size, WORD(1)))
        self.store(size, value, kind)
        self.set(Header.SIZE, self.builder.add(size, WORD(1)))

    def holds(self, index: Value, value: Value, kind: Type) -> Value:
        equal = cgutils.true_bit
        for (leaf, part), (pointer, shape, count) in zip(
            self.given(value, kind), self.parts(index), strict=True
        ):
            if leaf in self.arrays:
                matches = states.same_bytes(
                    self.lower, pointer, self.checked_content(leaf, part, shape), count
                )
            else:
                matches = states.same_number(self.builder, leaf, part, self.number(leaf, pointer))
            equal = self.builder.and_(equal, matches)
        return equal

    def ask_python(self, needed: Value) -> None:
        arguments = [
            control.address(self.lower, Control.GROW),
            self.builder.ptrtoint(self.header, WORD),
            needed,
        ]
        granted = self.builder.call(_callback_caller(self.lower.module), arguments, cconv="preserve_mostcc")
        self.lower.fail_if(self.builder.icmp_signed("==", granted, WORD(0)), MemoryError, "the memory limit")

    def make_room(self, count: Value) -> None:
        needed = self.builder.mul(count, self.stride())
        with cgutils.if_unlikely(self.builder, self.builder.icmp_signed(">", needed, self.get(Header.ROOM))):
            self.ask_python(needed)


def _callback_caller(module: llvm.Module) -> llvm.Function:
    """Saves the registers itself, so that a hot loop need not keep them free for this rare call."""
    signature = llvm.FunctionType(WORD, [WORD.as_pointer(), WORD, WORD])
    function = cgutils.get_or_insert_function(module, signature, "call_back")
    if function.is_declaration:
        function.linkage, function.calling_convention = "internal", "preserve_mostcc"
        function.attributes.add("noinline")
        function.attributes.add("cold")
        builder, (slot, *arguments) = llvm.IRBuilder(function.append_basic_block()), function.args
        callback = builder.inttoptr(builder.load(slot), llvm.FunctionType(WORD, [WORD, WORD]).as_pointer())
        builder.ret(builder.call(callback, arguments))
    return function


def _new(item: Type, example: Type | None) -> Operation:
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
        vector.set(Header.SIZE, WORD(0))
        return builder.bitcast(header, cgutils.voidptr_t)

    return kind, emit


@replaces(containers.vector)
@Primitive
def _vector(program: Any, example: Type) -> Operation:
    return _new(states.canonical(example), example)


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


@Primitive
def digest(program: Any, state: Type) -> Operation:
    """A hash of a state, whose high bits are well mixed."""
    kind = states.canonical(state)

    def emit(lower: "Lowering", values: list[Value]) -> Value:
        builder = lower.builder
        total = cgutils.alloca_once_value(builder, MIXER)

        def mix(word: Value) -> None:
            product = builder.mul(builder.xor(builder.load(total), word), MIXER)
            builder.store(builder.xor(product, builder.lshr(product, WORD(32))), total)

        for leaf, part in states.leaves(builder, kind, states.convert(lower, values[0], state, kind)):
            if isinstance(leaf, types.Array):
                start, count = states.content(lower, leaf, part)
                with cgutils.for_range(builder, builder.lshr(count, WORD(3))) as loop:
                    mix(
                        builder.load(
                            builder.gep(builder.bitcast(start, WORD.as_pointer()), [loop.index]), align=1
                        )
                    )
                with cgutils.for_range(builder, count, start=builder.and_(count, WORD(-8))) as loop:
                    mix(builder.zext(builder.load(builder.gep(start, [loop.index])), WORD))
            elif isinstance(leaf, types.Float):
                mix(builder.bitcast(builder.fadd(part, part.type(0.0)), WORD))  # -0.0 + 0.0 is 0.0
            else:
                mix(builder.zext(part, WORD))
        return builder.mul(builder.load(total), MIXER)

    return types.int64, emit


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
