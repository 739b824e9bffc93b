"""Reading the files that users bring."""

import math
from pathlib import Path

from ponder.core.errors import InputError

MAX_FILE_BYTES = 64 * 2**20


def read_bytes(path: Path) -> bytes:
    """The whole of a file, or an error that names it."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}.") from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_FILE_BYTES // 2**20} MB.")
    return data


def decode(data: bytes, source: str) -> str:
    """The text in `data`: Unicode by its byte-order mark, else UTF-8, else Windows-1252 or Latin-1."""
    from charset_normalizer import from_bytes

    # The library scores text as prose, and boards score as noise: it would refuse them or pick an
    # exotic code page. A one-byte sample with no threshold leaves only "which encoding fits?".
    best = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"],
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        preemptive_behaviour=False,
    ).best()
    if best is None or "\0" in str(best):
        raise InputError(f"{source}: not a text file. Save it as plain text in UTF-8.")
    return str(best)


def write_new(path: Path, data: bytes) -> None:
    """Write a file and its folder. One that is there already must hold the same."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and path.read_bytes() == data:
            return
        with path.open("xb", buffering=0) as file:
            try:
                file.write(data)
            except OSError:
                path.unlink()
                raise
    except FileExistsError as error:
        raise InputError(f"{error.filename} holds something else already. Choose another folder.") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}.") from None
