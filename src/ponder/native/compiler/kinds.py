"""The types that Ponder adds to Numba's."""

import dataclasses
import enum
from typing import Any

import numpy as np
from numba.core import types
from numba.core.datamodel import models, register_default
from numba.core.imputils import lower_cast
from numba.np.numpy_support import from_dtype

from ponder.native import lookups, shapes
from ponder.native.compiler.registry import Type

WORDS = types.CPointer(types.int64)


class Keyed(types.Type):
    """A type that equals any other of its class with the same parts."""

    def __init__(self, name: str, *parts: Any) -> None:
        self.parts = parts
        types.Type.__init__(self, name)

    @property
    def key(self) -> Any:
        return self.parts


class Code(Keyed):
    """A function or class that is known when compiling."""

    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__(f"function {getattr(target, '__name__', '')}", target)


class Method(Keyed):
    def __init__(self, target: Any, this: Type) -> None:
        self.target, self.this = target, this
        super().__init__(f"method of {this}", target, this)


class Record(Keyed):
    """An object with fields, which never change unless its class is `stateful`.

    One that came from Python has a `shape`, and is a pointer to its words. One that compiled code built
    is a struct of its fields.
    """

    def __init__(self, cls: type, fields: dict[str, Type], shape: shapes.Record | None = None) -> None:
        self.cls, self.fields, self.shape = cls, fields, shape
        super().__init__(cls.__name__, cls, tuple(fields.items()), shape)


class Member(types.EnumMember, types.Hashable):
    def __init__(self, cls: type) -> None:
        super().__init__(cls, types.int64)


class Sequence(Keyed, types.IterableType):
    """Items that lie in memory, read only, with a length known at run time."""

    def __init__(self, shape: shapes.Sequence) -> None:
        self.item, self.dtype, self.family = shape.item, type_of(shape.item), shape.family
        super().__init__(f"read-only list of {self.dtype}", shape)

    @property
    def iterator_type(self) -> "Cursor":
        return Cursor(self.dtype, self.item)


class Cursor(Keyed, types.IteratorType):
    """Iterates over items in memory: words of the given shape, or else LLVM's own values."""

    def __init__(self, dtype: Type, item: shapes.Shape | None) -> None:
        self.dtype, self.item = dtype, item
        super().__init__(f"iterator of {dtype}", dtype, item)

    @property
    def yield_type(self) -> Type:
        return self.dtype


class Row(types.List):
    """A tuple whose length is known only at run time."""

    def __init__(self, dtype: Type) -> None:
        super().__init__(dtype)
        self.name = f"row of {self.dtype}"

    def __unliteral__(self) -> "Row":
        return self


class Vector(Keyed):
    """A list that lives in the workspace: a pointer to its header."""

    def __init__(self, item: Type) -> None:
        self.item = item
        super().__init__(f"vector of {item}", item)


class Unusable(Keyed):
    def __init__(self, what: str) -> None:
        self.what = what
        super().__init__(what, what)


class Borrowed(types.Array):
    """An array that Python keeps alive. Counting references to it would dominate a hot loop."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        # Numba tells iterators apart by the name of what they loop over.
        self.name = f"borrowed {self}"


register_default(Row)(models.ListModel)
register_default(Member)(models.EnumModel)
register_default(Code)(models.OpaqueModel)
register_default(Unusable)(models.OpaqueModel)
register_default(Vector)(models.OpaqueModel)


def _struct_model(kind: type, members: Any) -> None:
    register_default(kind)(lambda manager, each: models.StructModel(manager, each, members(each)))


def _record_members(record: Record) -> list[tuple[str, Type]]:
    fields = [(f"field{number}", field) for number, field in enumerate(record.fields.values())]
    return [("words", WORDS)] if record.shape else fields


_struct_model(Method, lambda method: [("this", method.this)])
_struct_model(Record, _record_members)
_struct_model(Sequence, lambda _: [("words", WORDS), ("length", types.intp)])
_struct_model(
    Cursor,
    lambda _: [("words", WORDS), ("length", types.intp), ("next", types.EphemeralPointer(types.intp))],
)


@register_default(Borrowed)
class _BorrowedModel(models.ArrayModel):
    def traverse(self, builder: Any) -> list[Any]:
        return []

    def inner_models(self) -> list[Any]:
        return []


@lower_cast(Borrowed, types.Array)
def _as_counted(context: Any, builder: Any, source: Type, target: Type, value: Any) -> Any:
    return value  # it has no owner, so counting its references does nothing


def type_of(shape: shapes.Shape) -> Type:
    match shape:
        case shapes.Number(kind):
            return {bool: types.boolean, int: types.int64, float: types.float64}[kind]
        case shapes.Text():
            return types.unicode_type
        case shapes.Maybe(item):
            return types.Optional(type_of(item))
        case shapes.Member(cls):
            return Member(cls)
        case shapes.Array(dtype, dimensions, contiguous, writeable):
            return Borrowed(from_dtype(np.dtype(dtype)), dimensions, "AC"[contiguous], readonly=not writeable)
        case shapes.Tuple(items, named):
            return tuple_of([type_of(item) for item in items], named)
        case shapes.Sequence():
            return Sequence(shape)
        case shapes.Record(cls, fields):
            return Record(cls, {name: type_of(field) for name, field in fields}, shape)
        case shapes.Constant(value):
            return types.none if value is None else Code(value)
    return Unusable(shape.what)


def tuple_of(items: list[Type], named: type | None = None) -> Type:
    """Numba's own `from_types` would widen the items to one type where it could."""
    if items and len(set(items)) == 1:
        uniform = (items[0], len(items))
        return types.NamedUniTuple(*uniform, named) if named else types.UniTuple(*uniform)
    return types.NamedTuple(items, named) if named else types.Tuple(items)


def parts(kind: Type) -> Any:
    """The types of a tuple's items or a dataclass's fields, or None for another type."""
    if isinstance(kind, Record) and dataclasses.is_dataclass(kind.cls):
        return [kind.fields[name] for name in declared(kind)]
    return list(kind) if isinstance(kind, types.BaseTuple) else None


def declared(record: Record) -> list[str]:
    """A dataclass's fields, without any attribute that an object has besides."""
    return [each.name for each in dataclasses.fields(record.cls) if each.name in record.fields]


def with_parts(kind: Type, items: list[Type]) -> Type:
    """A tuple or dataclass of the same class, which holds these instead."""
    if isinstance(kind, Record):
        return Record(kind.cls, dict(zip(declared(kind), items, strict=True)))
    return tuple_of(items, class_of(kind))


def class_of(kind: Type) -> type | None:
    """The Python class whose methods a value of this type has, if it is not built in."""
    return kind.cls if isinstance(kind, Record) else getattr(kind, "instance_class", None)


def family(kind: Type) -> type | None:
    """The Python type that a sequence stands for."""
    if isinstance(kind, types.BaseTuple | Row):
        return tuple
    return list if isinstance(kind, types.List) else kind.family if isinstance(kind, Sequence) else None


def method_name(function: Type) -> str:
    """Of one of Numba's bound methods; empty for anything else."""
    if not isinstance(function, types.BoundFunction):
        return ""
    key = function.typing_key
    return str(key[-1] if isinstance(key, tuple) else key).rpartition(".")[2]


def is_dict(kind: Type) -> bool:
    return isinstance(kind, Record) and issubclass(kind.cls, lookups.Lookup)


def is_ragged(kind: Type) -> bool:
    """Whether a tuple's items are tuples of several lengths."""
    return all(isinstance(item, types.BaseTuple) for item in kind) and len(set(map(len, kind))) > 1


def loses(source: Type, target: Type) -> bool:
    """Whether converting would turn 0.5 into 0, or 2 into True."""
    source, target = required(source), required(target)
    if isinstance(source, types.BaseTuple) and isinstance(target, types.BaseTuple):
        return any(map(loses, source, target))
    if isinstance(source, types.Float):
        return is_whole(target)
    return isinstance(source, types.Integer) and isinstance(target, types.Boolean)


def required(kind: Type) -> Type:
    """The type without a literal's value or the chance of None."""
    return plain(kind.type if isinstance(kind, types.Optional) else kind)


def is_text(kind: Type) -> bool:
    return isinstance(kind, types.UnicodeType | types.StringLiteral)


def is_whole(kind: Type) -> bool:
    return isinstance(required(kind), types.Integer | types.Boolean)


def plain(kind: Type) -> Type:
    """The type with no literal value left in it."""
    if isinstance(kind, types.BaseTuple):
        return tuple_of([plain(item) for item in kind], class_of(kind))
    return kind if isinstance(kind, types.List) else types.unliteral(kind)


def describe(kind: Type) -> str:
    """A type in a Python programmer's words."""
    if isinstance(kind, types.Optional):
        return f"{describe(kind.type)} or None"
    kind = plain(kind)
    if isinstance(kind, types.BaseTuple):
        name = getattr(class_of(kind), "__name__", "tuple")
        inside = [describe(item).partition(" ")[2] for item in kind]
        shown = f"{len(kind)} x {inside[0]}" if len(kind) > 4 and len(set(inside)) == 1 else ", ".join(inside)
        return f"a {name}({shown})"
    if isinstance(kind, types.Array):
        return f"an array of {kind.dtype}" if kind.layout == "C" else "a strided array (copy it)"
    if isinstance(kind, Sequence):
        return f"a read-only {'Enum' if kind.family is enum.EnumType else kind.family.__name__}"
    if is_dict(kind):
        return "a dict"
    if isinstance(kind, Record | Member) and (cls := class_of(kind)):
        return f"{'an' if cls.__name__[0] in 'AEIOU' else 'a'} {cls.__name__} object"
    for group, words in WORDS_FOR_TYPES:
        if isinstance(kind, group):
            return words
    return kind.what if isinstance(kind, Unusable) else "a value of another kind"


WORDS_FOR_TYPES = [
    (types.Boolean, "a bool"),
    (types.Integer, "an int"),
    (types.Float, "a float"),
    (types.NoneType, "a None"),
    (types.UnicodeType, "a str"),
    (Row, "a tuple of varying length"),
    (types.List, "a list"),
    (types.Set, "a set"),
    (types.DictType, "a dict"),
    (types.SliceType, "a slice"),
    (types.RangeType, "a range"),
    (Code | Method | types.Callable, "a function"),
    (types.IteratorType, "an iterator"),
]
