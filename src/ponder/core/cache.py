"""Files that can be made again: compiled kernels and heuristic tables."""

import contextlib
import os
import shutil
import tempfile
import zlib
from pathlib import Path
from typing import NamedTuple

from ponder.core.errors import InputError
from ponder.core.files import user_path

CHECKSUM_BYTES = 4
USUAL_MEGABYTES = 1024
SUFFIX = ".ponder-cache"  # nothing else is ever deleted, since the folder may hold the user's own files


class Entry(NamedTuple):
    last_used: float
    size: int
    path: Path


def folder() -> Path:
    """`PONDER_CACHE` if it is set, or else Ponder's part of the user's cache folder."""
    import platformdirs

    return user_path(os.environ.get("PONDER_CACHE") or platformdirs.user_cache_dir("ponder"))


def most_bytes() -> int:
    typed = os.environ.get("PONDER_CACHE_MB") or str(USUAL_MEGABYTES)
    if not typed.strip().isdecimal():
        raise InputError(f"PONDER_CACHE_MB must be a whole number of megabytes, not {typed!r}.")
    return int(typed) * 2**20


def path_of(name: str) -> Path:
    return folder() / f"{name}{SUFFIX}"


def load(name: str) -> memoryview | None:
    """What was saved under `name`, unless it is missing or damaged."""
    import numpy as np

    try:
        saved = np.fromfile(path_of(name), np.uint8).data  # NumPy asks for huge pages, which speed up tables
    except OSError:
        return None
    mark_used(name)
    content = saved[:-CHECKSUM_BYTES]
    return content if bytes(saved[-CHECKSUM_BYTES:]) == _checksum(name, content) else None


def mark_used(name: str) -> None:
    with contextlib.suppress(OSError):
        os.utime(path_of(name))


def save(name: str, content: bytes | memoryview) -> None:
    """Save in one step, so that no reader sees half a file. A failure only costs time later."""
    room = most_bytes() - memoryview(content).nbytes - CHECKSUM_BYTES
    if room < 0:
        return
    shrink_to(room)
    with contextlib.suppress(OSError):
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        # With the suffix, what a killed process leaves is removed in its turn.
        with tempfile.TemporaryDirectory(SUFFIX, dir=folder()) as scratch:
            draft = Path(scratch, name)
            with draft.open("wb") as file:
                file.writelines([content, _checksum(name, content)])
            draft.replace(path_of(name))


def entries() -> list[Entry]:
    """The one that has gone unused the longest comes first."""
    found = []
    for path in folder().glob(f"*{SUFFIX}"):
        with contextlib.suppress(OSError):  # another process may remove it meanwhile
            size = sum(each.stat().st_size for each in (path.rglob("*") if path.is_dir() else [path]))
            found.append(Entry(path.stat().st_mtime, size, path))
    return sorted(found)


def shrink_to(size: int) -> None:
    kept = entries()
    excess = sum(each.size for each in kept) - size
    for entry in kept:
        if excess <= 0:
            return
        _remove(entry.path)
        excess -= entry.size


def clear() -> None:
    """Remove every entry. Each is made again when it is needed."""
    for entry in entries():
        _remove(entry.path)


def _remove(path: Path) -> None:
    with contextlib.suppress(OSError):
        shutil.rmtree(path) if path.is_dir() else path.unlink()


def _checksum(name: str, content: bytes | memoryview) -> bytes:
    return zlib.crc32(content, zlib.crc32(name.encode())).to_bytes(CHECKSUM_BYTES)
