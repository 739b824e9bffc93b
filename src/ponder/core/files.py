"""Reading the files that users bring."""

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
    """The text in `data`, whatever its encoding."""
    from charset_normalizer import from_bytes

    best = from_bytes(data).best()
    if best is None:
        raise InputError(f"{source}: not a text file.")
    return str(best)
