"""Uses the memory of small lists and sets again. Rules make several at each node, and `malloc` is dear.

The workspace holds a reference to each of the last few blocks, so one whose count is 1 has no other user.
They are ordinary blocks of Numba's runtime, which its own code may grow or release as usual.
"""

from typing import Any

from llvmlite import ir as llvm
from numba.core import cgutils
from numba.core.runtime.context import NRTContext

from ponder.native.compiler.registry import Value
from ponder.native.compiler.words import WORD
from ponder.native.workspace import SPARES, Control

BLOCK_BYTES = 1024
COUNT, FORGET, DATA, SIZE = 0, 2, 3, 4  # words of Numba's MemInfo. FORGET releases the items
TAKE = "ponder.take_block"
POINTER = cgutils.voidptr_t


class Runtime(NRTContext):
    def meminfo_new_varsize_dtor_unchecked(self, builder: Any, size: Value, dtor: Value) -> Value:
        if [each.name for each in builder.function.args[-1:]] != [
            "arg.workspace"
        ]:  # one of Numba's functions
            return super().meminfo_new_varsize_dtor_unchecked(builder, size, dtor)
        take = builder.module.globals.get(TAKE) or self._define_take(builder.module)
        return builder.call(take, [builder.function.args[-1], size, dtor])

    def _define_take(self, module: llvm.Module) -> llvm.Function:
        take = llvm.Function(module, llvm.FunctionType(POINTER, [WORD, WORD, POINTER]), TAKE)
        take.linkage = "internal"
        builder, (workspace, size, forget) = llvm.IRBuilder(take.append_basic_block()), take.args
        allocate = super().meminfo_new_varsize_dtor_unchecked
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">", size, WORD(BLOCK_BYTES))):
            builder.ret(allocate(builder, size, forget))

        with cgutils.for_range(builder, WORD(SPARES)) as loop:
            block = builder.load(_slot(builder, workspace, loop.index))
            with builder.if_then(cgutils.is_not_null(builder, block), likely=True):
                _return_if_free(builder, block, size, forget)

        fresh = allocate(builder, WORD(BLOCK_BYTES), forget)
        with builder.if_then(cgutils.is_not_null(builder, fresh), likely=True):
            turn = _word(builder, workspace, Control.NEXT_SPARE)
            builder.store(builder.urem(builder.add(builder.load(turn), WORD(1)), WORD(SPARES)), turn)
            builder.store(WORD(2), _word(builder, builder.ptrtoint(fresh, WORD), COUNT))
            _replace(builder, _slot(builder, workspace, builder.load(turn)), builder.ptrtoint(fresh, WORD))
        builder.ret(fresh)
        return take


def _return_if_free(builder: Any, block: Value, size: Value, forget: Value) -> None:
    count, old_forget, data, room = (_word(builder, block, each) for each in (COUNT, FORGET, DATA, SIZE))
    is_free = builder.icmp_signed("==", builder.load(count), WORD(1))
    with builder.if_then(builder.and_(is_free, builder.icmp_unsigned(">=", builder.load(room), size))):
        kind = llvm.FunctionType(llvm.VoidType(), [WORD]).as_pointer()
        builder.call(builder.inttoptr(builder.load(old_forget), kind), [builder.load(data)])
        builder.store(builder.ptrtoint(forget, WORD), old_forget)
        builder.store(WORD(2), count)
        builder.ret(builder.inttoptr(block, POINTER))


def release_on_return(entry: llvm.Function) -> None:
    """However the kernel ends, the workspace lets go of its blocks."""
    for ending in [each for each in entry.blocks if isinstance(each.terminator, llvm.Ret)]:
        builder = llvm.IRBuilder(ending)
        builder.position_before(ending.terminator)
        for number in range(SPARES * (TAKE in entry.module.globals)):
            _replace(builder, _slot(builder, entry.args[-1], WORD(number)), WORD(0))


def _replace(builder: Any, slot: Value, block: Value) -> None:
    kind = llvm.FunctionType(llvm.VoidType(), [POINTER])
    release = cgutils.get_or_insert_function(builder.module, kind, "NRT_decref")
    builder.call(release, [builder.inttoptr(builder.load(slot), POINTER)])
    builder.store(block, slot)


def _word(builder: Any, address: Value, position: int) -> Value:
    return builder.gep(builder.inttoptr(address, WORD.as_pointer()), [WORD(int(position))])


def _slot(builder: Any, workspace: Value, number: Value) -> Value:
    return builder.gep(_word(builder, workspace, Control.FIRST_SPARE), [number])
