"""Indexing and iterating over arrays, tuples and read-only lists, with a bad index as an error."""

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl, lower_builtin
from numba.np.arrayobj import load_item, store_item

from ponder.native import shapes
from ponder.native.compiler import integers, kinds, sets, words
from ponder.native.compiler.registry import Operation, Type, Value, overrides
from ponder.native.compiler.words import WORD

if TYPE_CHECKING:
    from ponder.native.compiler.lowering import Lowering
    from ponder.native.compiler.program import Program

SIZED = (
    kinds.Sequence,
    kinds.Vector,
    types.BaseTuple,
    types.List,
    types.Set,
    types.DictType,
    types.UnicodeType,
)


def position(lower: "Lowering", index: Value, kind: Type, length: Value) -> Value:
    """An index counted from the front, and known to be in range."""
    builder, index = lower.builder, integers.widen(lower, index, kind)
    if lower.is_checked:
        index = builder.select(builder.icmp_signed("<", index, WORD(0)), builder.add(index, length), index)
        lower.fail_if(builder.icmp_unsigned(">=", index, length), IndexError, "index out of range")
    return index


def _is_index(kind: Type) -> bool:
    return isinstance(kinds.required(kind), types.Integer)


def _names_one_element(array: Type, index: Type) -> bool:
    parts = list(index) if isinstance(index, types.BaseTuple) else [index]
    is_numeric = isinstance(array, types.Array) and isinstance(array.dtype, types.Number | types.Boolean)
    return is_numeric and len(parts) == array.ndim and all(map(_is_index, parts))


def _element(lower: "Lowering", kind: Type, index: Type, values: list[Value]) -> Value:
    builder = lower.builder
    array = lower.context.make_array(kind)(lower.context, builder, values[0])
    parts = [(values[1], index)]
    if isinstance(index, types.BaseTuple):
        parts = list(zip(cgutils.unpack_tuple(builder, values[1], len(index)), index, strict=True))
    lengths = cgutils.unpack_tuple(builder, array.shape, kind.ndim)
    at = [position(lower, *part, length) for part, length in zip(parts, lengths, strict=True)]
    return cgutils.get_item_pointer(lower.context, builder, kind, array, at)


@overrides(operator.getitem)
def _array_item(program: Any, array: Type, index: Type) -> Operation | None:
    if not _names_one_element(array, index):
        return None
    is_small = isinstance(array.dtype, types.Integer) and array.dtype.bitwidth < 64
    result = types.int64 if is_small else array.dtype

    def emit(lower: "Lowering", values: list[Value]) -> Value:
        item = load_item(lower.context, lower.builder, array, _element(lower, array, index, values))
        return lower.cast(lower.apart("array", item), array.dtype, result)

    return result, emit


@overrides(operator.setitem)
def _set_array_item(program: Any, array: Type, index: Type, item: Type) -> Operation | None:
    if not _names_one_element(array, index) or not array.mutable:
        return None
    if not (kinds.is_whole(item) or (isinstance(item, types.Float) and isinstance(array.dtype, types.Float))):
        return None

    def emit(lower: "Lowering", values: list[Value]) -> None:
        convert = integers.narrow if isinstance(array.dtype, types.Integer) else type(lower).cast
        stored = convert(lower, values[2], item, array.dtype)
        store_item(lower.context, lower.builder, array, stored, _element(lower, array, index, values))
        lower.apart("array", lower.builder.block.instructions[-1])

    return types.none, emit


def _items(
    lower: "Lowering", kind: Type, item: Type, value: Value
) -> tuple[shapes.Shape | None, Value, Value]:
    """Where the items of a tuple or read-only list lie: their shape if they are words, address and count."""
    if isinstance(kind, kinds.Sequence):
        start, length = cgutils.unpack_tuple(lower.builder, value, 2)
        return kind.item, start, length
    if not len(kind):
        return None, WORD.as_pointer()(None), WORD(0)
    uniform = kinds.tuple_of([item] * len(kind), kinds.class_of(kind))
    return None, words.in_memory(lower, uniform, lower.cast(value, kind, uniform)), WORD(len(kind))


def _read(site: words.Site, shape: shapes.Shape | None, kind: Type, start: Value, at: Value) -> Value:
    if shape:
        return words.item(site, shape, start, at)
    start = site.builder.bitcast(start, site.context.get_value_type(kind).as_pointer())
    item = site.builder.load(site.builder.gep(start, [at]))
    site.context.nrt.incref(site.builder, kind, item)
    return item


def item_type(program: "Program", kind: Type) -> Type | None:
    """A type that holds each of the items."""
    if isinstance(kind, kinds.Sequence):
        return kind.dtype
    if not isinstance(kind, types.BaseTuple):
        return None
    items = list(dict.fromkeys(kinds.plain(kind))) or [types.int64]
    common = program.typing.unify_types(*items)
    # Widening to a row would allocate, and nothing here would free it.
    allocates = (
        common and len(items) > 1 and program.is_counted(common) and not kinds.is_text(kinds.required(common))
    )
    return None if allocates else common


@overrides(operator.getitem)
def _item(program: "Program", kind: Type, index: Type) -> Operation | None:
    item = item_type(program, kind)
    if item is None or not kinds.is_whole(index):
        return None

    def emit(lower: "Lowering", values: list[Value]) -> Value:
        if (origin := getattr(values[0], "origin", None)) and len(set(origin[0].items)) == 1:
            shape, start, length = origin[0].items[0], origin[1], WORD(len(kind))
        else:
            shape, start, length = _items(lower, kind, item, values[0])
        return _read(lower.site, shape, item, start, position(lower, values[1], index, length))

    return item, emit


@overrides("getiter")
def _cursor(program: "Program", kind: Type) -> Operation | None:
    sets.refuse_loop(kind)
    item = item_type(program, kind)
    if item is None or program.is_counted(item):
        return None

    def emit(lower: "Lowering", values: list[Value]) -> Value:
        values[0].slot = None  # the variable may be deleted while the loop runs, so take a copy
        return cursor_at(lower.builder, *_items(lower, kind, item, values[0])[1:])

    return kinds.Cursor(item, getattr(kind, "item", None)), emit


def _over_cursors(function: Any) -> Callable[..., Operation | None]:
    """Numba's own iterator over a tuple jumps through a table for each item, and refuses `(1, 0.5)`."""

    def define(program: "Program", *given: Type) -> Operation | None:
        cursors = [
            _cursor.define(program, kind) if isinstance(kind, types.BaseTuple) else None for kind in given
        ]
        if not any(cursors):
            return None
        passed = [cursor[0] if cursor else kind for cursor, kind in zip(cursors, given, strict=True)]
        callee = program.typing.resolve_value_type(function)
        signature = program.typing.resolve_function_type(callee, tuple(passed), {})

        def emit(lower: "Lowering", values: list[Value]) -> Value:
            pairs = zip(cursors, values, strict=True)
            iterables = [cursor[1](lower, [value]) if cursor else value for cursor, value in pairs]
            arguments = list(map(lower.cast, iterables, passed, signature.args))
            return lower.context.get_function(callee, signature)(lower.builder, arguments)

        return signature.return_type, emit

    return define


overrides(enumerate)(_over_cursors(enumerate))
overrides(zip)(_over_cursors(zip))


def cursor_at(builder: Any, start: Value, length: Value) -> Value:
    parts = [builder.bitcast(start, WORD.as_pointer()), length, cgutils.alloca_once_value(builder, WORD(0))]
    return cgutils.make_anonymous_struct(builder, parts)


@overrides(len)
def _length(program: Any, kind: Type) -> Operation | None:
    if isinstance(kind, types.BaseTuple):
        return types.int64, lambda lower, values: WORD(len(kind))
    if isinstance(kind, kinds.Sequence):
        return types.int64, lambda lower, values: lower.builder.extract_value(values[0], 1)
    return None


def _has_items(items: Any) -> bool:
    return len(items) > 0


def _is_empty(items: Any) -> bool:
    return len(items) == 0


@overrides(bool)
def _truth(program: "Program", *given: Type) -> Operation | None:
    if given and isinstance(given[0], types.Boolean):
        return types.boolean, lambda lower, values: lower.cast(values[0], given[0], types.boolean)
    return program.invoke(_has_items, given) if given and isinstance(given[0], SIZED) else None


@overrides(operator.not_)
def _falsehood(program: "Program", kind: Type) -> Operation | None:
    return program.invoke(_is_empty, (kind,)) if isinstance(kind, SIZED) else None


@lower_builtin("getiter", kinds.Sequence)
def _iterate_for_numba(context: Any, builder: Any, signature: Any, values: list[Value]) -> Value:
    """Numba's own `enumerate`, `zip` and `list` ask for iterators this way."""
    return cursor_at(builder, *cgutils.unpack_tuple(builder, values[0], 2))


@lower_builtin("iternext", kinds.Cursor)
@iternext_impl(RefType.NEW)
def _advance(context: Any, builder: Any, signature: Any, values: list[Value], result: Any) -> None:
    (kind,) = signature.args
    start, length, counter = cgutils.unpack_tuple(builder, values[0], 3)
    at = builder.load(counter)
    has_more = builder.icmp_signed("<", at, length)
    result.set_valid(has_more)
    with builder.if_then(has_more):
        result.yield_(_read(words.Site(context, builder), kind.item, kind.dtype, start, at))
        builder.store(builder.add(at, WORD(1)), counter)


def _range_item(numbers: Any, index: int) -> Any:
    if not -len(numbers) <= index < len(numbers):
        raise IndexError("index out of range")
    return numbers.start + numbers.step * (index + len(numbers) if index < 0 else index)


@overrides(operator.getitem)
def _item_of_range(program: "Program", kind: Type, index: Type) -> Operation | None:
    is_ours = isinstance(kind, types.RangeType) and kinds.is_whole(index)
    return program.invoke(_range_item, (kind, index)) if is_ours else None
