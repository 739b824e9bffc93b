"""Whose code a function is: the user's, Ponder's or a library's."""

import functools
import hashlib
import inspect
import os
import sys
import sysconfig
from pathlib import Path
from types import FunctionType
from typing import Any

PACKAGE = Path(__file__).parents[1]
_PONDER = f"{PACKAGE}{os.sep}"
_UNCHECKED = tuple(f"{PACKAGE / folder}{os.sep}" for folder in ("native", "worlds"))
_STAND_INS = str(PACKAGE / "native" / "compiler" / "python.py")
_STANDARD = f"{sysconfig.get_path('stdlib')}{os.sep}"


@functools.cache
def source_digest() -> str:
    """It changes whenever Ponder's code does."""
    digest = hashlib.sha256()
    for path in sorted(PACKAGE.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def is_ponders(filename: str) -> bool:
    return filename.startswith(_PONDER)


def is_built_in(thing: object) -> bool:
    """Whether a game or heuristic is one of Ponder's own."""
    return str(getattr(thing, "__module__", "")).startswith("ponder.")


def is_checked(filename: str) -> bool:
    """Whether compiled code from this file gets overflow and index checks.

    Ponder's containers and built-in worlds go without, and never use negative indexes.
    """
    return filename == _STAND_INS or not filename.startswith(_UNCHECKED)


def is_library(thing: Any) -> bool:
    """Whether a function, class or module comes with Python or NumPy, so that Numba supplies it."""
    module = thing if inspect.ismodule(thing) else None
    name = module.__name__ if module else getattr(thing, "__module__", None) or ""
    if name.partition(".")[0] in ("numpy", "numba", *sys.builtin_module_names):
        return True
    if isinstance(thing, FunctionType):
        filename = thing.__code__.co_filename
    else:
        filename = getattr(module or inspect.getmodule(thing), "__file__", None) or ""
    in_standard_folder = filename.startswith(_STANDARD) and "-packages" not in filename
    return in_standard_folder or filename.startswith("<frozen ")


def plain_function(function: Any) -> Any:
    """The function under a cache or a JIT, neither of which changes what it computes."""
    while not isinstance(function, FunctionType | type) and hasattr(function, "__wrapped__"):
        function = function.__wrapped__
    return function
