"""Strings: reading and comparing them without allocating, joining them, and keeping them in tables.

A string in a state is ASCII. A table keeps its length and then its bytes, in the program's `text_room`.
"""

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from llvmlite import ir as llvm
from numba.core import cgutils, types

from ponder.core.errors import CompileError
from ponder.native.compiler import advice, indexing, kinds
from ponder.native.compiler.registry import Operation, Primitive, Type, Value, method, overrides
from ponder.native.compiler.words import WORD
from ponder.native.shapes import LENGTH_BYTES

if TYPE_CHECKING:
    from ponder.native.compiler.lowering import Lowering

TEXT, BYTES, SMALL = types.unicode_type, cgutils.voidptr_t, cgutils.int32_t
DATA, LENGTH, WIDTH, IS_ASCII, HASH, OWNER = range(6)  # the parts of one of Numba's strings
ONE, FNV_PRIME = SMALL(1), WORD(0x100000001B3)
STORED, TOO_LONG, NOT_ASCII = 0, 1, 2


def _helper(write: Callable[..., None]) -> Callable[..., Value]:
    """Write this code once in a module, and call it. It takes a context, a builder, and LLVM's values.

    A copy of it for each cell of a board would be slow to compile.
    """

    def call(lower: "Lowering", result: Any, *values: Value) -> Value:
        signature = llvm.FunctionType(result, [each.type for each in values])
        function = cgutils.get_or_insert_function(lower.module, signature, f"ponder.text.{write.__name__}")
        if function.is_declaration:
            function.linkage = "internal"
            function.attributes.add("noinline")
            write(lower.context, llvm.IRBuilder(function.append_basic_block()), *function.args)
        return lower.builder.call(function, values)

    return call


def _code(builder: Any, data: Value, width: Value, at: Value) -> Value:
    code = cgutils.alloca_once(builder, WORD)

    def read(bits: int) -> None:
        address = builder.gep(builder.bitcast(data, llvm.IntType(bits).as_pointer()), [at])
        builder.store(builder.zext(builder.load(address), WORD), code)

    with builder.if_else(builder.icmp_signed("==", width, ONE), likely=True) as (narrow, wide):
        with narrow:
            read(8)
        with wide, builder.if_else(builder.icmp_signed("==", width, SMALL(2))) as (two, four):
            with two:
                read(16)
            with four:
                read(32)
    return builder.load(code)


def _parts(builder: Any, text: Value, *parts: int) -> list[Value]:
    return [builder.extract_value(text, part) for part in parts]


def _made(context: Any, builder: Any, parts: dict[int, Value]) -> Value:
    text = context.get_constant_null(TEXT)
    for part, value in ({WIDTH: ONE, IS_ASCII: ONE, HASH: WORD(-1)} | parts).items():
        text = builder.insert_value(text, value, part)
    return text


def _short(context: Any, builder: Any, code: Value, length: Value) -> Value:
    """A string of at most one character of one byte, which points into a table of them all."""
    name = "ponder.text.alphabet"
    table = builder.module.globals.get(name) or cgutils.global_constant(
        builder.module, name, cgutils.make_bytearray(bytes(byte for each in range(256) for byte in (each, 0)))
    )
    data = builder.gep(builder.bitcast(table, BYTES), [builder.mul(code, WORD(2))])
    is_ascii = builder.zext(builder.icmp_unsigned("<", code, WORD(128)), SMALL)
    return _made(context, builder, {DATA: data, LENGTH: length, IS_ASCII: is_ascii})


def _allocated(context: Any, builder: Any, size: Value) -> dict[int, Value]:
    owner = context.nrt.meminfo_alloc_unchecked(builder, size)
    return {DATA: context.nrt.meminfo_data(builder, owner), OWNER: owner}


@_helper
def _same(context: Any, builder: Any, *parts: Value) -> None:
    (first, length, width), (second, other_length, other_width) = parts[:3], parts[3:]
    with builder.if_then(builder.icmp_signed("!=", length, other_length)):
        builder.ret(cgutils.false_bit)
    with cgutils.for_range(builder, length) as loop:
        codes = _code(builder, first, width, loop.index), _code(builder, second, other_width, loop.index)
        with builder.if_then(builder.icmp_signed("!=", *codes)):
            builder.ret(cgutils.false_bit)
    builder.ret(cgutils.true_bit)


def same(lower: "Lowering", first: Value, second: Value) -> Value:
    parts = [part for text in (first, second) for part in _parts(lower.builder, text, DATA, LENGTH, WIDTH)]
    return _same(lower, cgutils.bool_t, *parts)


def _same_in_rules(lower: "Lowering", *texts: Value) -> Value:
    """The lengths, or one byte, settle most of the comparisons that a game makes."""
    builder = lower.builder
    data, lengths, widths = (
        [builder.extract_value(text, part) for text in texts] for part in (DATA, LENGTH, WIDTH)
    )
    equal = cgutils.alloca_once_value(builder, cgutils.false_bit)
    with builder.if_then(builder.icmp_signed("==", *lengths)):
        are_narrow = builder.icmp_signed("==", builder.or_(*widths), ONE)
        are_bytes = builder.and_(are_narrow, builder.icmp_signed("==", lengths[0], WORD(1)))
        with builder.if_else(are_bytes) as (short, long):
            with short:
                builder.store(builder.icmp_signed("==", *map(builder.load, data)), equal)
            with long:
                builder.store(same(lower, *texts), equal)
    return builder.load(equal)


def _comparison(wants_same: bool) -> Callable[..., Operation | None]:
    def define(program: Any, *sides: Type) -> Operation | None:
        if not all(map(kinds.is_text, sides)):
            return None

        def emit(lower: "Lowering", values: list[Value]) -> Value:
            equal = _same_in_rules(lower, *map(lower.cast, values, sides, (TEXT, TEXT)))
            return equal if wants_same else lower.builder.not_(equal)

        return types.boolean, emit

    return define


overrides(operator.eq)(_comparison(True))
overrides(operator.ne)(_comparison(False))


@overrides(len)
def _length(program: Any, text: Type) -> Operation | None:
    if text != TEXT:
        return None
    return types.int64, lambda lower, values: lower.builder.extract_value(values[0], LENGTH)


@Primitive
def code_at(program: Any, text: Type, at: Type) -> Operation:
    """`ord(text[at])`, unchecked."""

    def emit(lower: "Lowering", values: list[Value]) -> Value:
        data, width = _parts(lower.builder, values[0], DATA, WIDTH)
        return _code(lower.builder, data, width, values[1])

    return types.int64, emit


@_helper
def _wide(context: Any, builder: Any, code: Value) -> None:
    """Numba's hash of a string needs it to be no wider than it must be."""
    parts = _allocated(context, builder, WORD(8))
    builder.store(code, builder.bitcast(parts[DATA], WORD.as_pointer()))
    width = builder.select(builder.icmp_unsigned("<", code, WORD(2**16)), SMALL(2), SMALL(4))
    builder.ret(_made(context, builder, parts | {LENGTH: WORD(1), WIDTH: width, IS_ASCII: SMALL(0)}))


@overrides(operator.getitem)
def _character(program: Any, text: Type, index: Type) -> Operation | None:
    if not kinds.is_text(text) or not kinds.is_whole(index):
        return None

    def emit(lower: "Lowering", values: list[Value]) -> Value:
        builder, whole = lower.builder, lower.cast(values[0], text, TEXT)
        data, width, length = _parts(builder, whole, DATA, WIDTH, LENGTH)
        code = _code(builder, data, width, indexing.position(lower, values[1], index, length))
        character = cgutils.alloca_once_value(builder, _short(lower.context, builder, code, WORD(1)))
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", code, WORD(256))):
            builder.store(_wide(lower, whole.type, code), character)
        return builder.load(character)

    return TEXT, emit


def _part_of_text(part: int) -> Primitive:
    def define(program: Any, text: Type) -> Operation | None:
        def emit(lower: "Lowering", values: list[Value]) -> Value:
            return lower.builder.zext(
                lower.builder.extract_value(lower.cast(values[0], text, TEXT), part), WORD
            )

        return (types.int64, emit) if kinds.is_text(kinds.required(text)) else None

    return Primitive(define)


_width, _is_ascii = _part_of_text(WIDTH), _part_of_text(IS_ASCII)


@Primitive
def _blank(program: Any, *given: Type) -> Operation:
    """A new string of a length, a width and an ASCII flag, for `_write` to fill."""

    def emit(lower: "Lowering", values: list[Value]) -> Value:
        builder = lower.builder
        length, width, is_ascii = (lower.cast(*each, types.int64) for each in zip(values, given, strict=True))
        size = builder.mul(length, width)
        parts = _allocated(lower.context, builder, builder.add(size, WORD(4)))
        builder.store(
            SMALL(0), builder.bitcast(builder.gep(parts[DATA], [size]), SMALL.as_pointer()), align=1
        )
        flags = {WIDTH: builder.trunc(width, SMALL), IS_ASCII: builder.trunc(is_ascii, SMALL)}
        return _made(lower.context, builder, parts | flags | {LENGTH: length})

    return TEXT, emit


@_helper
def _copy(context: Any, builder: Any, target: Value, step: Value, *text: Value) -> None:
    """Each character becomes `step` bytes, the lowest first."""
    data, length, width = text
    with builder.if_then(builder.icmp_signed("==", step, WORD(1)), likely=True):
        with builder.if_then(builder.icmp_signed("==", length, WORD(1))):
            builder.store(builder.load(data), target)
            builder.ret_void()
        cgutils.raw_memcpy(builder, target, data, length, 1)
        builder.ret_void()
    with cgutils.for_range(builder, length) as loop:
        code = cgutils.alloca_once_value(builder, _code(builder, data, width, loop.index))
        cgutils.raw_memcpy(builder, builder.gep(target, [builder.mul(loop.index, step)]), code, step, 1)
    builder.ret_void()


@Primitive
def _write(program: Any, text: Type, at: Type, part: Type) -> Operation:
    """Copy a part into a blank string. It gives the position after it."""

    def emit(lower: "Lowering", values: list[Value]) -> Value:
        builder, start = lower.builder, lower.cast(values[1], at, types.int64)
        data, width = _parts(builder, values[0], DATA, WIDTH)
        step, source = (
            builder.zext(width, WORD),
            _parts(builder, lower.cast(values[2], part, TEXT), DATA, LENGTH, WIDTH),
        )
        _copy(lower, llvm.VoidType(), builder.gep(data, [builder.mul(start, step)]), step, *source)
        return builder.add(start, source[1])

    return types.int64, emit


def _concatenate(first: str, second: str) -> Any:
    width, is_ascii = max(_width(first), _width(second)), _is_ascii(first) & _is_ascii(second)
    text = _blank(len(first) + len(second), width, is_ascii)
    _write(text, _write(text, 0, first), second)
    return text


@overrides(operator.add, operator.iadd)
def _add(program: Any, *sides: Type) -> Operation | None:
    return program.invoke(_concatenate, sides) if all(map(kinds.is_text, sides)) else None


@method((types.UnicodeType, types.StringLiteral), "join")
def _join(separator: str, items: Any) -> Any:
    """Numba's own takes seconds to compile, and a call for each item."""
    parts = [item for item in items]  # noqa: C416
    gaps = max(len(parts) - 1, 0)
    length = gaps * len(separator)
    width, is_ascii = (_width(separator), _is_ascii(separator)) if gaps else (1, 1)
    for part in parts:
        width, is_ascii = max(width, _width(part)), is_ascii & _is_ascii(part)
        length += len(part)
    text, at = _blank(length, width, is_ascii), 0
    for number in range(len(parts)):
        if number and separator:
            at = _write(text, at, separator)
        at = _write(text, at, parts[number])
    return text


@_helper
def _digest(context: Any, builder: Any, data: Value, length: Value, width: Value) -> None:
    total = cgutils.alloca_once_value(builder, length)
    with cgutils.for_range(builder, length) as loop:
        mixed = builder.xor(builder.load(total), _code(builder, data, width, loop.index))
        builder.store(builder.mul(mixed, FNV_PRIME), total)
    builder.ret(builder.load(total))


def digest(lower: "Lowering", text: Value) -> Value:
    return _digest(lower, WORD, *_parts(lower.builder, text, DATA, LENGTH, WIDTH))


def _stored(builder: Any, slot: Value) -> tuple[Value, Value]:
    """The address of a table's string, and its length."""
    length = builder.load(builder.bitcast(slot, SMALL.as_pointer()), align=1)
    return builder.gep(slot, [WORD(LENGTH_BYTES)]), builder.zext(length, WORD)


def holds(lower: "Lowering", slot: Value, text: Value) -> Value:
    given = _parts(lower.builder, text, DATA, LENGTH, WIDTH)
    return _same(lower, cgutils.bool_t, *_stored(lower.builder, slot), ONE, *given)


@_helper
def _store(context: Any, builder: Any, slot: Value, most: Value, *text: Value) -> None:
    data, length, width = text
    with builder.if_then(builder.icmp_signed(">", length, most)):
        builder.ret(WORD(TOO_LONG))
    builder.store(builder.trunc(length, SMALL), builder.bitcast(slot, SMALL.as_pointer()), align=1)
    start = builder.gep(slot, [WORD(LENGTH_BYTES)])
    with cgutils.for_range(builder, length) as loop:
        code = _code(builder, data, width, loop.index)
        with builder.if_then(builder.icmp_unsigned(">=", code, WORD(128))):
            builder.ret(WORD(NOT_ASCII))
        builder.store(builder.trunc(code, cgutils.int8_t), builder.gep(start, [loop.index]))
    builder.ret(WORD(STORED))


def store(lower: "Lowering", texts: list[tuple[Value, Value]]) -> None:
    """Put each string in the slot that comes with it."""
    builder, most, faults = lower.builder, lower.program.text_room - LENGTH_BYTES, WORD(STORED)
    for slot, text in texts:
        fault = _store(lower, WORD, slot, WORD(most), *_parts(builder, text, DATA, LENGTH, WIDTH))
        faults = builder.or_(faults, fault)
    messages = {
        TOO_LONG: f"a str in a state outgrew the {most} characters that compiled code has for it. "
        "Give it its full length from the start, padded with spaces.",
        NOT_ASCII: f"a str that is not ASCII cannot be part of a state. {advice.ONLY_ASCII}",
    }
    for fault, message in messages.items():
        has_fault = cgutils.is_not_null(builder, builder.and_(faults, WORD(fault)))
        lower.fail_if(has_fault, CompileError, lower.program.source_of_states + message)


@_helper
def _load(context: Any, builder: Any, slot: Value) -> None:
    start, length = _stored(builder, slot)
    with builder.if_then(builder.icmp_unsigned("<=", length, WORD(1))):
        code = builder.select(cgutils.is_null(builder, length), WORD(0), _code(builder, start, ONE, WORD(0)))
        builder.ret(_short(context, builder, code, length))
    parts = _allocated(context, builder, builder.add(length, WORD(1)))
    cgutils.raw_memcpy(builder, parts[DATA], start, length, 1)
    builder.store(cgutils.int8_t(0), builder.gep(parts[DATA], [length]))
    builder.ret(_made(context, builder, parts | {LENGTH: length}))


def load(lower: "Lowering", slot: Value) -> Value:
    """A copy, since the table may move."""
    return _load(lower, lower.context.get_value_type(TEXT), slot)
