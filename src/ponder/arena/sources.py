"""Finds the files that a user's agent or world is made of, without running it, and packs them."""

import ast
import contextlib
import hashlib
import inspect
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from ponder.arena.contestants import FILE
from ponder.core.files import read_bytes, user_path
from ponder.core.plain import plain
from ponder.native.origins import is_built_in, is_library


class Packed(NamedTuple):
    files: dict[str, bytes]
    """By relative name."""
    reference: str
    """What names the same thing, after the path of a folder that holds those."""


def file_in(reference: Any) -> Path | None:
    """The file in `file.py:Name:option=value`, if this is such a reference."""
    match = FILE.fullmatch(str(reference)) if isinstance(reference, str | Path) else None
    return user_path(match["path"]) if match else None


def files_of(path: Path) -> dict[str, bytes]:
    """A file, and whatever beside it that it imports or names in a string, and so on. By relative name."""
    path = path.resolve()
    found, waiting = dict[str, bytes](), [path]
    while waiting:
        file = waiting.pop()
        if (name := file.relative_to(path.parent).as_posix()) not in found:
            found[name] = read_bytes(file)
            for word in _words(found[name]) if file.suffix.lower() == ".py" else ():
                waiting += _files_called(path.parent, word)
    return dict(sorted(found.items()))


def packed_code(reference: Any) -> Packed | None:
    """For `file.py:Name`, to be run on another machine."""
    if not (path := file_in(reference)):
        return None
    after_path = str(reference)[FILE.fullmatch(str(reference)).end("path") :]  # type: ignore[union-attr]
    return Packed(files_of(path), f"/{path.resolve().name}{after_path}")


def packed_data(source: str) -> Packed | None:
    """For a folder, a file or `file:name`. None for anything else, such as a built-in map."""
    if (path := user_path(source)).is_dir():
        return Packed({each.name: read_bytes(each) for each in sorted(path.iterdir()) if each.is_file()}, "")
    for file, colon, name in (source, "", ""), source.rpartition(":"):
        if (path := user_path(file)).is_file():
            return Packed({path.name: read_bytes(path)}, f"/{path.name}{colon}{name}")
    return None


def _words(source: bytes) -> set[str]:
    words = set[str]()
    with contextlib.suppress(SyntaxError, ValueError):  # loading the file reports these
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                words |= {each.name for each in node.names}
            elif isinstance(node, ast.ImportFrom) and node.module:
                words.add(node.module)
            elif isinstance(node, ast.Constant) and isinstance(node.value, str) and len(node.value) < 200:
                words.add(node.value)
    return words


def _files_called(folder: Path, word: str) -> Iterator[Path]:
    with contextlib.suppress(OSError, ValueError):
        if (top := word.partition(".")[0]).isidentifier():
            yield from filter(Path.is_file, [folder / f"{top}.py"])
            yield from (folder / top).rglob("*.py")
        if not Path(word).is_absolute() and ".." not in Path(word).parts and (folder / word).is_file():
            yield folder / word


def code_digest(thing: Any) -> str:
    """What changes when a user's code does. It is empty for Ponder's own."""
    if path := file_in(thing):
        # Data is left out, since an agent may write files of its own.
        parts: list[Any] = [each for each in files_of(path).items() if each[0].lower().endswith(".py")]
    elif isinstance(thing, str | None):
        return ""
    else:
        owners = (thing if isinstance(thing, type) else type(thing)).__mro__
        own = [each for each in owners if not (is_built_in(each) or is_library(each))]
        functions = [thing, *(inspect.unwrap(part) for each in own for part in vars(each).values())]
        parts = [_essence(each.__code__) for each in functions if isinstance(each, FunctionType)]
        if not isinstance(thing, type | FunctionType):
            parts.append(_fields(thing))
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _essence(code: CodeType) -> tuple[Any, ...]:
    constants = [_essence(each) if isinstance(each, CodeType) else plain(each) for each in code.co_consts]
    return code.co_code, code.co_names, constants


def _fields(thing: Any) -> dict[str, Any]:
    """A solver's options, or a game's fields."""
    fields = getattr(thing, "__dict__", {})
    return {
        name: code_digest(each) if isinstance(each, FunctionType) else plain(each)
        for name, each in fields.items()
    }
