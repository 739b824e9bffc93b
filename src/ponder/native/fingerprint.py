"""A name for a kernel that changes whenever anything compiled into it does.

It covers the code and the global values that a call can reach. Which method an attribute name will
mean is not known before compiling, so each name used anywhere is looked up on each class, module and
function met anywhere. That may cover too much, but never too little.
"""

import dataclasses
import enum
import functools
import hashlib
import inspect
import operator
import sys
from collections.abc import Iterable
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from ponder.core.game import CALLED_BY_AGENTS
from ponder.core.values import is_generated
from ponder.native import origins, shapes

MISSING = object()
OPERATORS = {"__len__", "__bool__", "__iter__", *(name for name in dir(operator) if name.startswith("__"))}
OPERATORS |= {f"__r{name[2:]}" for name in OPERATORS}
OPERATORS -= set(vars(ModuleType("")))  # such as `__doc__`


_settled: dict[tuple[FunctionType, shapes.Shape], str] = {}


def fingerprint(function: FunctionType, arguments: shapes.Shape) -> str:
    if known := _settled.get((function, arguments)):
        return known
    walk = _Walk()
    walk.note(_toolchain())
    walk.value(function)
    walk.shape(arguments)
    walk.attributes()
    name = walk.digest.hexdigest()[:32]
    if all(map(origins.is_built_in, walk.owners)) and not walk.has_closures:
        _settled[function, arguments] = name  # Ponder's own code does not change while it runs
    return name


@functools.cache
def _toolchain() -> str:
    """Ponder's own source, and the versions and the processor that shape the machine code."""
    import llvmlite.binding
    import numba

    processor = llvmlite.binding.get_host_cpu_name(), llvmlite.binding.get_host_cpu_features().flatten()
    versions = sys.version, np.__version__, numba.__version__, llvmlite.__version__
    return repr((origins.source_digest(), versions, processor))


class _Walk:
    def __init__(self) -> None:
        self.digest = hashlib.sha256()
        self.seen: dict[int, tuple[int, Any]] = {}
        self.names = {"__call__", "__post_init__", "_missing_", "__compiled_as__", *CALLED_BY_AGENTS}
        self.owners: list[Any] = []
        self.has_closures = False

    def note(self, *facts: object) -> None:
        self.digest.update(repr(facts).encode())

    def shape(self, shape: Any) -> None:
        """Arguments count by their shape alone."""
        if isinstance(shape, shapes.Constant):
            self.value(shape.value)
        elif isinstance(shape, type):
            self.value(shape)
        elif isinstance(shape, tuple) or dataclasses.is_dataclass(shape):
            parts = shape if isinstance(shape, tuple) else vars(shape).values()
            self.note(type(shape).__name__, len(parts))
            for part in parts:
                self.shape(part)
        else:
            self.note(shape)

    def value(self, value: Any) -> None:
        """Globals count by their content, which is compiled in."""
        if isinstance(value, enum.Enum):
            self.note(value.name, isinstance(value, int) and int(value))  # an IntFlag may have no name
            self.value(type(value))
        elif value is None or isinstance(value, int | float | complex | str | bytes | np.generic | slice):
            self.note(value)
        elif id(value) in self.seen:
            self.note("again", self.seen[id(value)][0])
        else:
            self.seen[id(value)] = len(self.seen), value
            self.content(value)

    def values(self, values: Iterable[Any]) -> None:
        for value in values:
            self.value(value)
        self.note("end")

    def content(self, value: Any) -> None:
        self.note(type(value).__name__)
        if isinstance(value, np.ndarray | np.dtype):
            self.note(getattr(value, "dtype", value), value.shape)
            if isinstance(value, np.ndarray) and not value.dtype.hasobject:
                self.digest.update(value.tobytes())
        elif isinstance(value, enum.EnumType):
            self.definition(value)
            for member in value:  # type: ignore[var-annotated]
                own = {name: item for name, item in vars(member).items() if not name[0] == name[-1] == "_"}
                self.values([member.name, member.value, own])
        elif isinstance(value, shapes.DICTS):
            self.values([*value.keys(), *value.values()])
        elif type(value) in (tuple, list) and set(map(type, value)) <= {bool, int, float, str}:
            self.note(value)  # all at once, since it may be a large table
        elif isinstance(value, tuple | list | range | set | frozenset):
            if hasattr(type(value), "_fields"):
                self.value(type(value))
            # Compiled code cannot see the order of a set of strings, which each process draws anew.
            is_unordered = isinstance(value, set | frozenset) and not all(
                shapes.has_fixed_hash(shapes.shape_of(item)) for item in value
            )
            self.values(sorted(value, key=repr) if is_unordered else value)
        elif isinstance(value, FunctionType | type | ModuleType):
            self.definition(value)
        elif isinstance(value, property):
            self.value(value.fget)
        elif isinstance(value, functools.cached_property):
            self.value(value.func)
        elif isinstance(value, staticmethod | classmethod) or hasattr(value, "__wrapped__"):
            self.value(value.__wrapped__)
        elif inspect.ismethod(value):
            self.values([value.__func__, value.__self__])
        elif shapes.is_record(value):
            self.value(type(value))
            shape = shapes.shape_of(value)
            assert isinstance(shape, shapes.Record)
            self.values(item for name, _ in shape.fields for item in (name, getattr(value, name)))
        else:
            self.note(getattr(value, "__module__", None), getattr(value, "__name__", None))

    def definition(self, thing: FunctionType | type | ModuleType) -> None:
        self.note(getattr(thing, "__module__", None), getattr(thing, "__qualname__", thing.__name__))
        if origins.is_library(thing):
            return
        if isinstance(thing, ModuleType) and thing.__name__.partition(".")[0] == "ponder":
            return  # its source is counted already, and its attributes depend on what has been imported
        self.owners.append(thing)
        has_fields = isinstance(thing, type) and (
            dataclasses.is_dataclass(thing) or hasattr(thing, "_fields")
        )
        if isinstance(thing, type) and not origins.is_built_in(thing):
            self.names |= OPERATORS
        if isinstance(thing, type) and has_fields and not origins.is_built_in(thing):
            self.note(is_generated(thing.__init__), ["__new__" in vars(base) for base in thing.__mro__])  # type: ignore[misc]
            parameters = inspect.signature(thing).parameters.values()
            self.values(item for parameter in parameters for item in (parameter.name, parameter.default))
        if isinstance(thing, FunctionType):
            self.function(thing)

    def function(self, function: FunctionType) -> None:
        code = function.__code__
        self.has_closures |= any(name != "__class__" for name in code.co_freevars)
        self.values(cell.cell_contents for cell in function.__closure__ or () if _is_filled(cell))
        if origins.is_ponders(code.co_filename):
            self.note(code.co_firstlineno)
            return
        summary, names = _summarise(code, code.co_filename)
        self.note(summary)
        self.names.update(names)
        self.values([*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).items()])
        self.values(function.__globals__.get(name, MISSING) for name in names)

    def attributes(self) -> None:
        """Look every name up on every owner, until that brings in no more of either."""
        found, known = set[tuple[int, int, str]](), (0, 0)
        while known != (known := (len(self.names), len(self.owners))):
            for owner in self.owners:
                for home in owner.__mro__[:-1] if isinstance(owner, type) else [owner]:
                    for name in sorted(self.names.intersection(vars(home))):
                        if (place := (id(owner), id(home), name)) not in found:
                            found.add(place)
                            self.note(self.seen[id(owner)][0], name)
                            self.value(vars(home)[name])


def _is_filled(cell: Any) -> bool:
    try:
        cell.cell_contents  # noqa: B018
    except ValueError:
        return False
    return True


@functools.lru_cache(maxsize=4096)
def _summarise(code: CodeType, filename: str) -> tuple[str, tuple[str, ...]]:
    """All that a piece of code says, lines included since errors cite them, and the names that it uses."""
    names = list(code.co_names)
    constants = []
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            constant, inner_names = _summarise(constant, filename)
            names += inner_names
        elif isinstance(constant, str) and constant.isidentifier():
            names.append(constant)  # it may be the name in a `hasattr`
        constants.append(sorted(map(repr, constant)) if isinstance(constant, frozenset) else constant)
    variables = code.co_varnames, code.co_freevars, code.co_cellvars
    parameters = code.co_argcount, code.co_kwonlyargcount, code.co_flags
    lines = filename, code.co_firstlineno, code.co_linetable
    facts = code.co_code, code.co_exceptiontable, constants, names, variables, parameters, lines
    return hashlib.sha256(repr(facts).encode()).hexdigest(), tuple(names)
