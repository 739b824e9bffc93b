"""Tells whether running some code changed its modules: their globals, class attributes or default values."""

import array
import builtins
import functools
import gc
import itertools
import operator
import random
import sys
import zlib
from collections.abc import Mapping
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any

from ponder.core.values import is_array
from ponder.native.origins import is_built_in

MOST_OBJECTS = 200_000  # the nearest ones; a larger table is taken to be constant beyond them
CACHED_FUNCTION = type(functools.cache(print))  # its results do not depend on earlier calls
PLAIN = {dict, list, set}
LEAVES = (int, float, str, bytes, CodeType, BuiltinFunctionType, ModuleType, CACHED_FUNCTION)


class Snapshot:
    """Every object that the modules reach. They are kept alive, so a new value is a new object."""

    def __init__(self, modules: Mapping[str, ModuleType]) -> None:
        own = {name: each for name, each in modules.items() if each.__name__ == name}
        self._objects: list[Any] = [vars(each) for each in own.values()]
        self._contents: list[Any] = []
        self._holders: list[Any] = []
        seen = {id(vars(builtins))}
        for each in self._objects:
            is_foreign = isinstance(each, type | FunctionType) and each.__module__ not in own
            if isinstance(each, LEAVES) or is_foreign or is_built_in(type(each)) or id(each) in seen:
                continue
            seen.add(id(each))
            self._holders.append(each)
            self._contents.append(_content(each))
            if len(self._objects) < MOST_OBJECTS:
                self._objects += _parts(each)

        self._held = gc.get_referents(*self._holders)
        self._changeable = [
            (each, content)
            for each, content in zip(self._holders, self._contents, strict=True)
            if not isinstance(each, tuple | frozenset | FunctionType | type)
        ]

    def seems_current(self) -> bool:
        held = gc.get_referents(*self._holders)
        return (
            len(held) == len(self._held)
            and all(map(operator.is_, held, self._held))
            and all(
                (len(each) if type(each) in PLAIN else _content(each)) == was
                for each, was in self._changeable
            )
        )

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Snapshot)
            and self._contents == other._contents
            and len(self._objects) == len(other._objects)
            and all(map(operator.is_, self._objects, other._objects))
        )


def _parts(value: Any) -> list[Any]:
    if type(value) is dict:  # Python's own entries, such as __warningregistry__, come and go
        return [part for item in value.items() if not _is_bookkeeping(*item) for part in item]
    if isinstance(value, FunctionType):
        return [value.__defaults__, value.__kwdefaults__, value.__closure__, vars(value)]
    getattr(value, "__dict__", None)  # Python makes this when it is first asked for
    return gc.get_referents(value)


def _is_bookkeeping(key: Any, value: Any) -> bool:
    is_special = isinstance(key, str) and (key.startswith("__") or key == "_abc_impl")
    return is_special and not isinstance(value, FunctionType)


def _content(value: Any) -> Any:
    """What can change in an object without its pointing to others."""
    if is_array(value) or isinstance(value, bytearray | array.array):
        return zlib.crc32(value.tobytes() if is_array(value) else value)
    if isinstance(value, random.Random) and not isinstance(value, random.SystemRandom):
        return value.getstate()
    if (generators := sys.modules.get("numpy.random")) and isinstance(value, generators.BitGenerator):
        return repr(value.state)
    return repr(value) if isinstance(value, itertools.count) else operator.length_hint(value)
