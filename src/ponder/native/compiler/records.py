"""Fields, methods, class constants and constructors, for games, dataclasses and named tuples."""

import dataclasses
import functools
import inspect
from types import FunctionType
from typing import TYPE_CHECKING, Any

from numba.core import cgutils, types
from numba.core.imputils import lower_cast

from ponder.core.values import is_generated
from ponder.native import origins, shapes
from ponder.native.compiler import advice, kinds, members, words
from ponder.native.compiler.registry import (
    METHODS,
    Operation,
    Primitive,
    RefusalError,
    Type,
    Value,
    overrides,
    replaces,
)
from ponder.native.marks import is_stateful

if TYPE_CHECKING:
    from ponder.native.compiler.lowering import Lowering
    from ponder.native.compiler.program import Program

MISSING = object()


class Inherited(str):
    """The name in `super().name`, as an attribute of `self`. The search for it starts after one class."""

    after: type

    @staticmethod
    def of(name: str, after: type) -> "Inherited":
        made = Inherited(f"super().{name}")
        made.after = after
        return made


def _class_attribute(owner: type | None, name: str) -> Any:
    if owner is None:
        return MISSING
    if not isinstance(name, Inherited):
        return inspect.getattr_static(owner, name, MISSING)
    later, plain = owner.__mro__[owner.__mro__.index(name.after) + 1 :], name.partition(".")[2]
    return next((vars(base)[plain] for base in later if plain in vars(base)), MISSING)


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
    if members.has_own(kind, name):
        return members.own(kind, name)
    if isinstance(kind, types.Optional) and (inner := attribute(program, kind.type, name)):
        return inner[0], lambda lower, values: inner[1](lower, [lower.cast(values[0], kind, kind.type)])
    owner = kind.target if isinstance(kind, kinds.Code) else kinds.class_of(kind)
    found = _class_attribute(owner, name)
    if found is MISSING or (isinstance(kind, types.BaseNamedTuple) and callable(found) and _built_in(found)):
        known = (each for owners, each in METHODS.get(name, ()) if isinstance(kind, owners))
        known_method = next(known, None)
        if known_method and not kind.is_precise():  # inference asks again once an item has given it a type
            raise RefusalError("a list or set that stays empty has no type of item. Put an item in it.")
        return _bound(known_method, kind) if known_method else None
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
            "Use numbers, tuples, dicts, NumPy arrays, dataclasses and plain functions."
        )

    def emit(lower: "Lowering", values: list[Value]) -> Value:
        if not record.shape:
            return lower.share(kind, lower.builder.extract_value(values[0], position))
        shape, address = _locate(lower.site, record.shape, values[0], name)
        if not _can_change(record, name):
            return words.read(lower.site, shape, address)
        word = lower.builder.load(lower.builder.bitcast(address, _word_type(lower, kind).as_pointer()))
        return lower.builder.trunc(word, cgutils.bool_t) if kind == types.boolean else word

    return kind, emit


def parts(site: words.Site, kind: Type, value: Value) -> list[Value]:
    """The values that go with `kinds.parts`. They are not new references."""
    if not isinstance(kind, kinds.Record):
        return list(cgutils.unpack_tuple(site.builder, value, len(kind)))
    if kind.shape:
        return [words.read(site, *_locate(site, kind.shape, value, name)) for name in kinds.declared(kind)]
    return [site.builder.extract_value(value, [*kind.fields].index(name)) for name in kinds.declared(kind)]


@Primitive
def as_tuple(program: "Program", record: Type) -> Operation:
    kind = kinds.tuple_of(kinds.parts(record))
    return kind, lambda lower, values: lower.share(
        kind, lower.context.make_tuple(lower.builder, kind, parts(lower.site, record, values[0]))
    )


def _locate(site: words.Site, shape: shapes.Record, record: Value, name: str) -> tuple[shapes.Shape, Value]:
    names, layout = zip(*shape.fields, strict=True)
    position, start = names.index(name), site.builder.extract_value(record, 0)
    return layout[position], words.part(site, start, layout[:position])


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
        _, address = _locate(lower.site, record.shape, values[0], name)
        lower.builder.store(word, lower.builder.bitcast(address, word.type.as_pointer()))

    return types.none, emit


def construct(program: "Program", cls: type, fields: dict[str, Type]) -> Operation:
    """Build a named tuple or a dataclass from the values of all its fields."""
    if not _only_stores(cls, [*fields]):
        raise RefusalError(
            f"{cls.__name__}() cannot be compiled, as it has its own __init__, __new__ or an InitVar. "
            "Work out its fields in a plain function."
        )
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


def _only_stores(cls: Any, parameters: list[str]) -> bool:
    """Whether a class's constructor is the one that was generated, and each parameter is a field."""
    if issubclass(cls, tuple):
        maker = next(base for base in cls.__mro__ if "__new__" in vars(base))
        return "_fields" in vars(maker) and cls.__init__ is object.__init__
    is_plain = is_generated(cls.__init__) and cls.__new__ is object.__new__
    return is_plain and {each.name for each in dataclasses.fields(cls)}.issuperset(parameters)


@replaces(dataclasses.replace)
@Primitive
def _changed_copy(program: "Program", record: Type, /, **changes: Type) -> Operation | None:
    if not isinstance(record, kinds.Record) or not dataclasses.is_dataclass(record.cls):
        return None
    names = kinds.declared(record)
    kept = {name: record.fields[name] for name in names if name not in changes}
    built, build = program.invoke(record.cls, (*kept.values(), *changes.values()), (*kept, *changes))

    def emit(lower: "Lowering", values: list[Value]) -> Value:
        old = dict(zip(names, parts(lower.site, record, values[0]), strict=True))
        return build(lower, [*map(old.get, kept), *values[1:]])

    return built, emit


@lower_cast(kinds.Record, kinds.Record)
@lower_cast(types.BaseNamedTuple, types.BaseNamedTuple)
@lower_cast(types.BaseNamedTuple, types.BaseAnonymousTuple)
@lower_cast(types.BaseAnonymousTuple, types.BaseNamedTuple)
def _convert_fields(context: Any, builder: Any, source: Type, target: Type, value: Value) -> Value:
    values = parts(words.Site(context, builder), source, value)
    items = zip(values, kinds.parts(source), kinds.parts(target), strict=True)
    return context.make_tuple(builder, target, [context.cast(builder, *item) for item in items])
