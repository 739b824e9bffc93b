"""Counts the references of a whole board of strings behind one test.

Constants and single characters have no owner, so there is seldom anything to count. A test for each cell,
at each assignment, would take LLVM minutes.
"""

import functools
from collections.abc import Iterator
from typing import TYPE_CHECKING

from llvmlite import ir as llvm
from numba.core import cgutils, types

from ponder.native.compiler import kinds
from ponder.native.compiler.registry import Type, Value
from ponder.native.compiler.words import WORD

if TYPE_CHECKING:
    from ponder.native.compiler.lowering import Lowering

FEWEST_STRINGS = 3


def _members(kind: Type) -> list[Type]:
    if isinstance(kind, kinds.Record):
        return [] if kind.shape else list(kind.fields.values())
    if isinstance(kind, kinds.Method):
        return [kind.this]
    return [kind.type] if isinstance(kind, types.Optional) else kinds.parts(kind) or []


@functools.lru_cache(maxsize=1024)
def _strings_in(kind: Type) -> int:
    return 1 if kind == types.unicode_type else sum(map(_strings_in, _members(kind)))


def is_board(kind: Type) -> bool:
    return _strings_in(kind) >= FEWEST_STRINGS


def _owners(lower: "Lowering", kind: Type, value: Value) -> Iterator[Value]:
    builder = lower.builder
    if isinstance(kind, types.Optional):
        is_present = builder.extract_value(value, 1)
        for owner in _owners(lower, kind.type, builder.extract_value(value, 0)):
            yield builder.select(is_present, owner, owner.type(None))
    elif members := _members(kind):
        for position, member in enumerate(members):
            if lower.program.is_counted(member):
                yield from _owners(lower, member, builder.extract_value(value, position))
    else:
        yield from (owner for _, owner in lower.context.nrt.get_meminfos(builder, kind, value))


def count(lower: "Lowering", kind: Type, value: Value, change: str) -> None:
    """`change` is "incref" or "decref"."""
    builder, owners = lower.builder, list(_owners(lower, kind, value))
    signature = llvm.FunctionType(llvm.VoidType(), [each.type for each in owners])
    function = cgutils.get_or_insert_function(lower.module, signature, f"ponder.{change}.{len(owners)}")
    if function.is_declaration:
        function.linkage = "internal"
        function.attributes.add("noinline")
        inner = llvm.IRBuilder(function.append_basic_block())
        for owner in function.args:
            getattr(lower.context.nrt, change)(inner, types.MemInfoPointer(types.voidptr), owner)
        inner.ret_void()
    some = functools.reduce(builder.or_, [builder.ptrtoint(owner, WORD) for owner in owners])
    with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, some)):
        builder.call(function, owners)
