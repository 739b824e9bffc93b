"""Fields, methods, class constants and constructors, for games, dataclasses and named tuples."""

import functools
import inspect
from types import FunctionType
from typing import TYPE_CHECKING, Any

from numba.core import cgutils, types
from numba.core.imputils import lower_cast

from ponder.native import origins, shapes
from ponder.native.compiler import advice, kinds, words
from ponder.native.compiler.registry import METHODS, Operation, RefusalError, Type, Value, overrides
from ponder.native.marks import is_stateful

if TYPE_CHECKING:
    from ponder.native.compiler.lowering import Lowering
    from ponder.native.compiler.program import Program

MISSING = object()


def has(kind: Type, name: str) -> bool:
    if isinstance(kind, kinds.Code):
        return hasattr(kind.target, name)
    return name in getattr(kind, "fields", ()) or hasattr(kinds.class_of(kind) or object, name)


@overrides(hasattr)
def _has_attribute(program: "Program", *given: Type) -> Operation | None:
    """For the tests that flattening could not settle. Numba's own would not see fields or methods."""
    if len(given) != 2 or not isinstance(given[1], types.StringLiteral):
        return None
    answer = has(given[0], given[1].literal_value)
    return types.boolean, lambda lower, _: cgutils.bool_t(answer)


def attribute(program: "Program", kind: Type, name: str) -> Operation | None:
    """How to get an attribute, or None to leave that to Numba."""
    if isinstance(kind, kinds.Record) and name in kind.fields:
        return _field(kind, name)
    if isinstance(kind, types.BaseNamedTuple) and name in kind.fields:
        return None
    if isinstance(kind, types.Integer) and name == "value":  # an IntEnum is compiled as its int
        return kind, lambda lower, values: values[0]
    owner = kind.target if isinstance(kind, kinds.Code) else kinds.class_of(kind)
    found = MISSING if owner is None else inspect.getattr_static(owner, name, MISSING)
    if found is MISSING or (isinstance(kind, types.BaseNamedTuple) and callable(found) and _built_in(found)):
        known = (each for owners, each in METHODS.get(name, ()) if isinstance(kind, owners))
        return _bound(known_method, kind) if (known_method := next(known, None)) else None
    if isinstance(found, functools.cached_property):
        return program.invoke(found.func, (kind,))
    if isinstance(found, property):
        return program.invoke(found.fget, (kind,))
    if isinstance(found, classmethod):
        bound, bind = _bound(found.__func__, kinds.Code(owner))
        return bound, lambda lower, _: bind(lower, [lower.context.get_dummy_value()])
    is_function = isinstance(origins.plain_function(found), FunctionType)
    if is_function and not isinstance(found, staticmethod) and not isinstance(kind, kinds.Code):
        return _bound(found, kind)
    return program.type_of(found), lambda lower, _: lower.constant(found)


def _built_in(function: Any) -> bool:
    return not isinstance(function, FunctionType) or origins.is_library(function)


def _bound(function: Any, this: Type) -> Operation:
    def emit(lower: "Lowering", values: list[Value]) -> Value:
        return cgutils.make_anonymous_struct(lower.builder, [lower.share(this, values[0])])

    return kinds.Method(function, this), emit


def _field(record: kinds.Record, name: str) -> Operation:
    kind, position = record.fields[name], list(record.fields).index(name)
    if isinstance(kind, kinds.Unusable):
        raise RefusalError(
            f"the field {name!r} is {kind.what}, which compiled code cannot use. "
            "Make it a number, a tuple, a NumPy array or a plain function."
        )

    def emit(lower: "Lowering", values: list[Value]) -> Value:
        if not record.shape:
            return lower.share(kind, lower.builder.extract_value(values[0], position))
        shape, address = _locate(lower, record.shape, values[0], name)
        if not _can_change(record, name):
            return words.read(lower.site, shape, address)
        word = lower.builder.load(lower.builder.bitcast(address, _word_type(lower, kind).as_pointer()))
        return lower.builder.trunc(word, cgutils.bool_t) if kind == types.boolean else word

    return kind, emit


def _locate(lower: "Lowering", shape: shapes.Record, record: Value, name: str) -> tuple[shapes.Shape, Value]:
    names, layout = zip(*shape.fields, strict=True)
    position, start = names.index(name), lower.builder.extract_value(record, 0)
    return layout[position], words.part(lower.site, start, layout[:position])


def _word_type(lower: "Lowering", kind: Type) -> Any:
    return words.WORD if kind == types.boolean else lower.context.get_value_type(kind)


def _can_change(kind: Type, name: str) -> bool:
    is_in_memory = isinstance(kind, kinds.Record) and kind.shape and is_stateful(kind.cls)
    return bool(is_in_memory) and isinstance(kind.fields.get(name), types.Number | types.Boolean)


def assignment(record: Type, name: str, given: Type) -> Operation:
    """How to set a number field of a stateful object. The field keeps the type that it had in Python."""
    if not _can_change(record, name):
        raise RefusalError(advice.NO_CHANGES)
    kind = record.fields[name]
    if (
        kind != types.float64
        and kinds.plain(given) != kind
        and not (kind == types.int64 and kinds.is_whole(given))
    ):
        raise RefusalError(f"the field {name!r} holds {kinds.describe(kind)}, not {kinds.describe(given)}.")

    def emit(lower: "Lowering", values: list[Value]) -> None:
        value = lower.cast(values[1], given, kind)
        word = lower.builder.zext(value, words.WORD) if kind == types.boolean else value
        _, address = _locate(lower, record.shape, values[0], name)
        lower.builder.store(word, lower.builder.bitcast(address, word.type.as_pointer()))

    return types.none, emit


def construct(program: "Program", cls: type, fields: dict[str, Type]) -> Operation:
    """Build a named tuple or a dataclass from the values of all its fields."""
    plain = {name: kinds.plain(kind) for name, kind in fields.items()}
    built = kinds.tuple_of([*plain.values()], cls) if issubclass(cls, tuple) else kinds.Record(cls, plain)
    # Ponder's own classes check their options in Python, where the messages can be better.
    hook = getattr(cls, "__post_init__", None)
    check = hook and not origins.is_ponders(hook.__code__.co_filename) and program.invoke(hook, (built,))

    def emit(lower: "Lowering", values: list[Value]) -> Value:
        result = lower.context.get_constant_null(built)
        for position, (name, value) in enumerate(zip(fields, values, strict=True)):
            value = lower.cast(value, fields[name], plain[name])
            result = lower.builder.insert_value(result, value, position)
        if check:
            check[1](lower, [result])
        return lower.share(built, result)

    return built, emit


@lower_cast(types.BaseNamedTuple, types.BaseNamedTuple)
@lower_cast(types.BaseNamedTuple, types.BaseAnonymousTuple)
def _convert_fields(context: Any, builder: Any, source: Type, target: Type, value: Value) -> Value:
    items = zip(cgutils.unpack_tuple(builder, value, len(source)), source, target, strict=True)
    return context.make_tuple(builder, target, [context.cast(builder, *item) for item in items])
