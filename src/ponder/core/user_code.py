"""Loads `file.py:Name`, and says where in the user's code an error came from."""

import hashlib
import sys
import sysconfig
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any

from ponder.core.errors import InputError, PonderError, unknown
from ponder.core.files import read_bytes, user_path

_modules: dict[Path, tuple[bytes, ModuleType]] = {}


def split_reference(reference: str) -> tuple[Path, str] | None:
    """The file and the name in `file.py:Name` or `file.py`, or None if this is no such reference."""
    file, _, name = (reference, "", "") if reference.lower().endswith(".py") else reference.rpartition(":")
    return (user_path(file), name.strip()) if file.lower().endswith(".py") else None


def read_source(path: Path) -> bytes:
    """Python's own error for UTF-16, which PowerShell writes, names neither the file nor the cure."""
    if b"\0" in (source := read_bytes(path)):
        raise InputError(f"{path}: Python cannot read this. Save it as plain text in UTF-8.")
    return source


def load_module(path: Path) -> ModuleType:
    """Run a file as Python would import it, with its neighbours importable. It runs again once edited."""
    source, where = read_source(path), path.resolve()
    if where not in _modules or _modules[where][0] != source:
        module = ModuleType(f"{path.stem}_{hashlib.sha256(bytes(where)).hexdigest()[:8]}")
        module.__file__ = str(where)
        sys.modules[module.__name__] = module  # dataclasses look their module up
        if str(where.parent) not in sys.path:
            sys.path.append(str(where.parent))
        exec(compile(source, where, "exec", dont_inherit=True), vars(module))
        _modules[where] = source, module
    return _modules[where][1]


def defined_in(module: ModuleType) -> dict[str, Any]:
    """The public classes and functions that a module itself defines."""
    own = {
        name: each
        for name, each in vars(module).items()
        if getattr(each, "__module__", "") == module.__name__
    }
    return {name: each for name, each in own.items() if callable(each) and not name.startswith("_")}


def load(path: Path, name: str, kind: str) -> Any:
    module = load_module(path)
    if not name:
        raise InputError(f"Say which {kind} to use, as in {path}:{next(iter(defined_in(module)), 'Name')}.")
    if not hasattr(module, name):
        raise InputError(f"{path}: {unknown(kind, name, defined_in(module))}")
    return getattr(module, name)


def is_users(filename: str) -> bool:
    """Whether code comes from neither Ponder, Python nor an installed package."""
    libraries = map(sysconfig.get_path, ("stdlib", "purelib", "platlib"))
    return not filename.startswith((str(Path(__file__).parents[1]), *libraries, "<"))


def describe_error(error: BaseException) -> str:
    """An error in a line or two. An unexpected one gets the last place that it passed in the user's code."""
    if isinstance(error, PonderError):
        return str(error)
    if isinstance(error, SyntaxError):
        return f"{error.filename}:{error.lineno}: {type(error).__name__}: {error.msg}"
    what = f"{type(error).__name__}: {error}".removesuffix(": ")
    if notes := getattr(error, "__notes__", None):
        return " ".join([f"{what}.", *notes])
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if is_users(frame.filename):
            return f"{frame.filename}:{frame.lineno}: {what}\n    {frame.line}"
    return what
