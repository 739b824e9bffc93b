"""How a vector's items lie in memory: packed without padding, whatever state they hold.

An item's numbers and strings come first, and then the bytes of its arrays. All items of one vector have
arrays of the same shapes, which are set at run time by the example that the vector is made from.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from llvmlite import ir as llvm
from numba.core import cgutils, types
from numba.np.arrayobj import _empty_nd_impl

from ponder.core.errors import GameError
from ponder.native.compiler import characters, control, states
from ponder.native.compiler.registry import (
    Type,
    Value,
)
from ponder.native.compiler.words import WORD
from ponder.native.workspace import Control, Header

if TYPE_CHECKING:
    from ponder.native.compiler.lowering import Lowering


class Access:
    """Writes the LLVM for one vector."""

    def __init__(self, lower: "Lowering", kind: Type, header: Value) -> None:
        self.lower, self.builder, self.item = lower, lower.builder, kind.item
        self.header = self.builder.bitcast(header, WORD.as_pointer())
        self.leaves = states.leaf_types(kind.item)
        self.arrays = [leaf for leaf in self.leaves if isinstance(leaf, types.Array)]
        self.number_bytes = sum(self.bytes_of(leaf) for leaf in self.leaves if leaf not in self.arrays)

    def bytes_of(self, number: Type) -> int:
        if number == types.unicode_type:
            return self.lower.program.text_room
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
            elif leaf == types.unicode_type:
                yield builder.gep(start, [WORD(offset)]), [], None
                offset += self.bytes_of(leaf)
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
            elif leaf == types.unicode_type:
                values.append(characters.load(self.lower, pointer))
            else:
                values.append(self.number(leaf, pointer))
        item = states.assemble(self.lower, self.item, iter(values))
        return self.lower.cast(item, self.item, states.canonical(self.item))

    def store(self, index: Value, value: Value, kind: Type) -> None:
        texts = []
        for (leaf, part), (pointer, shape, count) in zip(
            self.given(value, kind), self.parts(index), strict=True
        ):
            if leaf in self.arrays:
                cgutils.raw_memcpy(self.builder, pointer, self.checked_content(leaf, part, shape), count, 1)
            elif leaf == types.unicode_type:
                texts.append((pointer, part))
            else:
                stored = self.lower.context.data_model_manager[leaf].as_data(self.builder, part)
                self.lower.apart("item", self.builder.store(stored, pointer, align=1))
        if texts:
            characters.store(self.lower, texts)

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
            elif leaf == types.unicode_type:
                matches = characters.holds(self.lower, pointer, part)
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
