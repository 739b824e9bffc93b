"""A folder that one process writes at a time, and in which no file is ever half there."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from ponder.core.errors import InputError

LOCK = ".lock"


@contextmanager
def locked(folder: Path, user: str, name: str = "") -> Iterator[None]:
    """Makes the folder, and locks it or one file in it. The system frees the lock of a killed process."""
    import filelock

    with naming(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock = filelock.FileLock(folder / (f".{name}{LOCK}" if name else LOCK), timeout=0)
            lock.acquire()
        except filelock.Timeout:
            raise InputError(f"{folder / name} is in use by {user} that is still running.") from None
    try:
        yield
    finally:
        if name:  # the folder is someone's own, so nothing is left in it
            with suppress(OSError):
                Path(lock.lock_file).unlink()
        lock.release()


def save(folder: Path, contents: Mapping[str, bytes], advice: str = "") -> None:
    """Each file takes the old one's place in one step, once all of it is on the disk."""
    for name, content in contents.items():
        draft = folder / f".{name}.part"
        try:
            with naming(folder / name, advice):
                with draft.open("wb") as file:
                    file.write(content)
                    file.flush()
                    os.fsync(file.fileno())
                draft.replace(folder / name)
        finally:
            with suppress(OSError):
                draft.unlink()


@contextmanager
def naming(path: Path, advice: str = "") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}. {advice}".rstrip()) from None
