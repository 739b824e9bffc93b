"""Files that can be made again: compiled kernels and heuristic tables."""

import contextlib
import os
import tempfile
import zlib
from pathlib import Path

CHECKSUM_BYTES = 4


def folder() -> Path:
    """`PONDER_CACHE` if it is set, or else Ponder's part of the user's cache folder."""
    import platformdirs

    return Path(os.environ.get("PONDER_CACHE") or platformdirs.user_cache_dir("ponder"))


def load(name: str) -> memoryview | None:
    """What was saved under `name`, unless it is missing or damaged."""
    import numpy as np

    try:
        saved = np.fromfile(
            folder() / name, np.uint8
        ).data  # NumPy asks for huge pages, which speed up tables
    except OSError:
        return None
    content = saved[:-CHECKSUM_BYTES]
    return content if bytes(saved[-CHECKSUM_BYTES:]) == _checksum(name, content) else None


def save(name: str, content: bytes | memoryview) -> None:
    """Save in one step, so that no reader sees half a file. A failure only costs time later."""
    with contextlib.suppress(OSError):
        home = folder()
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=home) as scratch:
            draft = Path(scratch, name)
            with draft.open("wb") as file:
                file.writelines([content, _checksum(name, content)])
            draft.replace(home / name)


def _checksum(name: str, content: bytes | memoryview) -> bytes:
    return zlib.crc32(content, zlib.crc32(name.encode())).to_bytes(CHECKSUM_BYTES)
