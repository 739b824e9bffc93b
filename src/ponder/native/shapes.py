"""How a Python value lies in memory for compiled code: as a row of 64-bit words.

A value's shape is all that the compiler needs to know of it. Games of one shape share one kernel.
"""

import contextlib
import dataclasses
import enum
import functools
import inspect
import math
import struct
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from types import FunctionType, MappingProxyType
from typing import Any

import numpy as np

from ponder.core.errors import IntegerOverflowError
from ponder.core.values import position_of
from ponder.native import origins
from ponder.native.lookups import lookup_of
from ponder.native.marks import is_stateful

LONGEST_TUPLE = 128  # in words; a longer one is read in place, like a list
DEEPEST_NESTING = 16
LEAST_ROOM, LENGTH_BYTES = 24, 4  # bytes for a string in a table, and those of them that hold its length
HARMLESS_METHODS = {"__new__", "__str__", "__repr__", "__format__", "__hash__"}
DICTS = (dict, MappingProxyType)

# Puts an array or a row of words somewhere, and returns the word that points to it.
Place = Callable[[np.ndarray[Any, Any] | list[Any]], Any]


@dataclass(frozen=True)
class Number:
    kind: type  # bool, int or float


@dataclass(frozen=True)
class Text:
    room: int = 0  # in a state: the bytes that a table keeps for it


@dataclass(frozen=True)
class Maybe:
    """A place in a state that holds None at some times."""

    item: "Shape"


@dataclass(frozen=True)
class Member:
    """Of an Enum, as its position there."""

    cls: enum.EnumType


@dataclass(frozen=True)
class Array:
    dtype: str
    dimensions: int
    contiguous: bool
    writeable: bool


@dataclass(frozen=True)
class Tuple:
    items: tuple["Shape", ...]
    named: type | None


@dataclass(frozen=True)
class Sequence:
    """A list, range, set or long tuple, whose length is known only at run time."""

    item: "Shape"
    family: type  # tuple, list, set, range or EnumType: what Python would compare it with


@dataclass(frozen=True)
class Record:
    cls: type
    fields: tuple[tuple[str, "Shape"], ...]


@dataclass(frozen=True)
class Constant:
    """None, a function or a class: part of the code, so it takes no room."""

    value: Any


@dataclass(frozen=True)
class Unusable:
    """No error yet, since compiled code may never touch it."""

    what: str


Shape = Number | Text | Maybe | Member | Array | Tuple | Sequence | Record | Constant | Unusable

BOOL, INT, FLOAT = Number(bool), Number(int), Number(float)
PLAIN: dict[type, Shape] = {bool: BOOL, int: INT, float: FLOAT, str: Text()}
ARRAY_WORDS = 1  # the address; then the length and the stride of each dimension


def shape_of(value: Any, *, state: bool = False, depth: int = 0) -> Shape:
    """The shape of a value. In a `state`, a tuple stays a tuple, however long or uneven."""
    if type(value) in PLAIN:
        return _text_shape(value) if state and type(value) is str else PLAIN[type(value)]
    if isinstance(value, np.bool_ | np.integer | np.floating):
        return PLAIN[type(value.item())]
    if isinstance(value, enum.Enum) and isinstance(value, int):
        return (
            Unusable("an IntEnum with operators of its own (use Enum)")
            if _has_operators(type(value))
            else INT
        )
    if isinstance(value, enum.Enum):
        return Unusable("a Flag (use IntFlag)") if isinstance(value, enum.Flag) else Member(type(value))
    if isinstance(value, np.ndarray):
        if value.dtype.kind not in "biuf" or not value.dtype.isnative or value.dtype == np.float16:
            return Unusable(f"an array of {value.dtype}")
        return Array(value.dtype.name, value.ndim, value.flags.c_contiguous, value.flags.writeable)
    if depth > DEEPEST_NESTING:
        return Unusable(f"nested more than {DEEPEST_NESTING} deep")
    if state and isinstance(value, (list, set, frozenset, *DICTS)):
        return Unusable(f"a {type(value).__name__}")
    if isinstance(value, (set, frozenset, *DICTS)) and not _is_searchable(value):
        return Unusable(f"a {type(value).__name__} that holds NaN, or floats beside ints past 2**53")
    if isinstance(value, DICTS):
        return _lookup_shape(value, depth)
    if isinstance(value, tuple | list | range | set | frozenset | enum.EnumType):
        is_long_row = len(value) > LONGEST_TUPLE and not state and not hasattr(value, "_fields")
        if (
            is_long_row
            and isinstance(value, tuple | list)
            and (found := set(map(type, value))) <= {bool, int, float}
        ):
            widest = next(kind for kind in (float, int, bool) if kind in found)
            return Sequence(PLAIN[widest], tuple if isinstance(value, tuple) else list)
        items = tuple(shape_of(item, state=state, depth=depth + 1) for item in value)
        if isinstance(value, tuple) or not items:
            return _tuple_shape(items, type(value) if hasattr(value, "_fields") else None, state)
        shared = _join_all(items) or Unusable("a list of unlike things")
        family = next((each for each in (list, range, enum.EnumType) if isinstance(value, each)), set)
        return shared if isinstance(shared, Unusable) else Sequence(shared, family)
    if value is None or isinstance(value, FunctionType | type) or hasattr(value, "__wrapped__"):
        return Constant(value)
    if is_record(value):
        return _record_shape(value, state, depth)
    return Unusable(f"a {type(value).__name__}")


@functools.lru_cache(maxsize=256)
def _has_operators(cls: type) -> bool:
    """Whether a subclass of int replaces any of int's arithmetic, comparisons or truth."""
    names = {name for name in vars(int) if name.startswith("__")} - HARMLESS_METHODS
    methods = (getattr(cls, name, None) for name in names)
    return any(isinstance(each, FunctionType) and not origins.is_library(each) for each in methods)


def _is_searchable(keys: Any) -> bool:
    """Compiled code finds a key by its order, and holds ints as floats if any is a float."""
    if not any(isinstance(key, float | np.floating | tuple) for key in keys):
        return True
    if all(isinstance(key, tuple) for key in keys):
        return all(map(_is_searchable, zip(*keys, strict=False)))
    return not any(key != key or (isinstance(key, int) and abs(key) > 2**53) for key in keys)


def _text_shape(text: str) -> Shape:
    if not text.isascii():
        return Unusable("a str that is not ASCII")
    return Text(max(LEAST_ROOM, 8 * math.ceil((len(text) + LENGTH_BYTES) / 8)))


def _record_shape(record: Any, state: bool, depth: int) -> Record:
    names = _field_names(record)
    fields = (shape_of(getattr(record, name), state=state, depth=depth + 1) for name in names)
    return Record(type(record), tuple(zip(names, fields, strict=True)))


def _lookup_shape(mapping: Any, depth: int) -> Shape:
    if isinstance(mapping, defaultdict):
        return Unusable("a defaultdict (use dict)")  # reading one changes it
    if not origins.is_library(type(mapping)):
        return Unusable("a subclass of dict (use dict)")
    shape = _record_shape(lookup_of(mapping), False, depth)
    is_usable = not any(isinstance(field, Unusable) for _, field in shape.fields)
    return shape if is_usable else Unusable("a dict of unlike things")


def is_record(value: object) -> bool:
    cls = type(value)
    calls_python = isinstance(inspect.getattr_static(cls, "__call__", None), FunctionType)
    return dataclasses.is_dataclass(cls) or hasattr(cls, "__compiled__") or is_stateful(cls) or calls_python


def _field_names(record: Any) -> list[str]:
    cls = type(record)
    declared = dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ()
    names = {field.name for field in declared} | set(getattr(record, "__dict__", ()))
    for base in cls.__mro__:
        slots = (name for name, item in vars(base).items() if inspect.ismemberdescriptor(item))
        names |= {name for name in slots if hasattr(record, name)}
        names |= {name for name, item in vars(base).items() if isinstance(item, functools.cached_property)}
    names -= {field.name for field in declared if field.metadata.get("python_only")}
    first = [field.name for field in declared if field.name in names]
    return first + sorted(names.difference(first))


def _tuple_shape(items: tuple[Shape, ...], named: type | None, state: bool) -> Shape:
    plain = Tuple(items, named)
    if state or named:
        return plain
    shared = _join_all(items)
    if shared and size(plain) > LONGEST_TUPLE:
        return Sequence(shared, tuple)
    # Rows of unequal length, as in a graph's lists of neighbours.
    return Sequence(shared, tuple) if isinstance(shared, Sequence) else plain


def _join_all(shapes: Iterable[Shape]) -> Shape | None:
    """One shape that can hold each of these, if there is one."""
    distinct = set(shapes)
    if len(distinct) <= 1:
        return next(iter(distinct), None)
    if distinct <= {BOOL, INT, FLOAT}:
        return FLOAT if FLOAT in distinct else INT
    tuples = [shape for shape in distinct if isinstance(shape, Tuple)]
    rows = [shape for shape in distinct if isinstance(shape, Sequence)]
    arrays = [shape for shape in distinct if isinstance(shape, Array)]
    if len(arrays) == len(distinct) and len({(each.dtype, each.dimensions) for each in arrays}) == 1:
        return Array(arrays[0].dtype, arrays[0].dimensions, all(each.contiguous for each in arrays), False)
    records = [shape for shape in distinct if isinstance(shape, Record)]
    if len(records) == len(distinct) and len({(each.cls, *dict(each.fields)) for each in records}) == 1:
        names = dict(records[0].fields)
        fields = [(name, _join_all(dict(each.fields)[name] for each in records)) for name in names]
        joined = tuple((name, field) for name, field in fields if field)
        return Record(records[0].cls, joined) if len(joined) == len(names) else None
    if len(tuples) + len(rows) < len(distinct):
        return None
    if not rows and len({(len(shape.items), shape.named) for shape in tuples}) == 1:
        columns = [_join_all(column) for column in zip(*(shape.items for shape in tuples), strict=True)]
        return Tuple(tuple(filter(None, columns)), tuples[0].named) if all(columns) else None
    if any(shape.named for shape in tuples):
        return None
    item = _join_all([item for shape in tuples for item in shape.items] + [row.item for row in rows])
    families = {row.family for row in rows} | {tuple for shape in tuples if shape.items}
    return Sequence(item, families.pop()) if item and len(families) == 1 else None


def is_numeric(shape: Shape) -> bool:
    return all(map(is_numeric, shape.items)) if isinstance(shape, Tuple) else isinstance(shape, Number)


def has_fixed_hash(shape: Shape) -> bool:
    """Whether a set of such values has the same order in every process."""
    match shape:
        case Tuple(items):
            return all(map(has_fixed_hash, items))
        case Record(_, fields):
            return all(has_fixed_hash(field) for _, field in fields)
        case Sequence(item):
            return has_fixed_hash(item)
    return isinstance(shape, Number)


def size(shape: Shape) -> int:
    """How many words `pack` gives."""
    match shape:
        case Number() | Member():
            return 1
        case Text():
            return 3
        case Maybe(item):
            return 1 + size(item)
        case Sequence():
            return 2
        case Array():
            return ARRAY_WORDS + 2 * shape.dimensions
        case Tuple():
            return sum(map(size, shape.items))
        case Record():
            return sum(size(field) for _, field in shape.fields)
    return 0


def pack(shape: Shape, value: Any, place: Place) -> list[Any]:
    """The words of a value."""
    match shape:
        case Number() if shape.kind is float:
            return list(struct.unpack("q", struct.pack("d", value)))
        case Number():
            if not -(2**63) <= int(value) < 2**63:
                raise IntegerOverflowError(
                    f"{value} does not fit in the 64 bits of a compiled int. "
                    "Use a tuple of smaller ints, or ponder.bits.word to keep the low 64 bits."
                )
            return [int(value)]
        case Member():
            return [position_of(value)]
        case Text():
            width = 1 if value.isascii() else 4
            return [place(np.array([*map(ord, value), 0], f"u{width}")), len(value), width]
        case Maybe(item):
            return [0] * size(shape) if value is None else [1, *pack(item, value, place)]
        case Array():
            return [place(value), *value.shape, *value.strides]
        case Sequence(item):
            if isinstance(item, Number) and isinstance(value, tuple | list):
                with contextlib.suppress(struct.error, OverflowError):  # the slow way names the number
                    row = struct.pack(f"{len(value)}{'d' if item == FLOAT else 'q'}", *value)
                    return [place(np.frombuffer(row, np.int64)), len(value)]
            # A set keeps Python's order for loops, and a sorted copy follows it for `in`.
            members = [*value, *sorted(value)] if shape.family is set and is_numeric(item) else value
            return [place([word for each in members for word in pack(item, each, place)]), len(value)]
        case Tuple(items):
            return [word for pair in zip(items, value, strict=True) for word in pack(*pair, place)]
        case Record(_, fields):
            record = lookup_of(value) if isinstance(value, DICTS) else value
            return [word for name, field in fields for word in pack(field, getattr(record, name), place)]
    return []


def changing_fields(shape: Shape, value: Any, offset: int = 0) -> Iterator[tuple[Any, str, type, int]]:
    """The number fields of stateful objects: each one's owner, name, type and offset in words."""
    if isinstance(shape, Tuple):
        for item, part in zip(shape.items, value, strict=True):
            yield from changing_fields(item, part, offset)
            offset += size(item)
    elif isinstance(shape, Record) and not isinstance(value, DICTS):
        for name, field in shape.fields:
            if isinstance(field, Number) and is_stateful(shape.cls):
                yield value, name, field.kind, offset
            yield from changing_fields(field, getattr(value, name), offset)
            offset += size(field)
