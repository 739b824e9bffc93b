"""The one way in which Ponder writes users' files: each is whole or as it was, whatever stops the writing."""

import errno
import itertools
import os
import stat
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ponder.core.errors import InputError

LOCK, DRAFT = ".lock", ".ponder-draft"
ANYONES, OWNERS = 0o666, 0o600
LETTERS_IN_A_DRAFT = 40  # of its file's name, which may be as long as a name can be


@contextmanager
def locked(folder: Path, user: str, name: str = "") -> Iterator[None]:
    """Makes the folder, and locks it or one file in it. The system frees the lock of a killed process."""
    import filelock

    with naming(folder):
        _make(folder)
        try:
            lock = filelock.FileLock(folder / (f".{name}{LOCK}" if name else LOCK), timeout=0)
            lock.acquire()
        except filelock.Timeout:
            raise InputError(f"{folder / name} is in use by {user} that is still running.") from None
    try:
        for draft in folder.glob(f".*{DRAFT}"):
            if draft.name.startswith(f".{name[:LETTERS_IN_A_DRAFT]}." if name else "."):
                _remove(draft)  # a killed process left it
        yield
    finally:
        if name:  # the folder is someone's own, so nothing is left in it
            _remove(Path(lock.lock_file))
        lock.release()


def save(folder: Path, contents: Mapping[str, bytes], advice: str = "", mode: int = ANYONES) -> None:
    """Once all are on the disk, each file takes the old one's place and permissions, within `mode`."""
    with ExitStack() as stack:
        drafts = []
        for name, content in contents.items():
            with naming(folder / name, advice):
                target = replaceable(folder / name)
                draft = stack.enter_context(_drafted(target, content, mode, is_synced=True))
                with suppress(OSError):  # there is no old one, or the file system keeps no permissions
                    draft.chmod(target.stat().st_mode & mode)
                drafts.append((name, draft, target))
        for name, draft, target in drafts:
            with naming(folder / name, advice):
                draft.replace(target)


def replaceable(path: Path) -> Path:
    """The file behind any links. Renaming would replace even a device, or a file that is read-only."""
    target = Path(os.path.realpath(path))
    with suppress(FileNotFoundError):
        if not stat.S_ISREG(target.stat().st_mode):
            raise OSError("It is a folder" if target.is_dir() else "It is no plain file")
        if not os.access(target, os.W_OK):
            raise OSError("It is read-only")
    return target


def save_new(path: Path, content: bytes) -> None:
    """Write a file and its folder. One that is there already must hold the same."""
    if is_saved(path, content):
        return
    with naming(path.parent):
        _make(path.parent)
    with naming(path), _drafted(path, content, ANYONES, is_synced=False) as draft:
        try:
            os.link(draft, path)  # unlike renaming, it fails if another process was first
        except OSError:
            if not is_saved(path, content):  # then the file system has no links
                draft.replace(path)


def is_saved(path: Path, content: bytes) -> bool:
    """False if the name is free. If something else has it, that is an error."""
    if not os.path.lexists(path):
        return False
    with naming(path):
        if holds(path, content):
            return True
    raise InputError(f"{path} holds something else already, and was left as it is. Choose another folder.")


def keep_copy(path: Path, content: bytes) -> Path:
    """Put what a file holds aside, before someone's edits in it are replaced."""
    names = (Path(f"{path}.{number}.bak") for number in itertools.count(1))
    with naming(path):
        copy = next(name for name in names if not os.path.lexists(name) or holds(name, content))
    save(copy.parent, {copy.name: content})
    return copy


@contextmanager
def naming(path: Path, advice: str = "") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}. {advice}".rstrip()) from None


@contextmanager
def _drafted(target: Path, content: bytes, mode: int, is_synced: bool) -> Iterator[Path]:
    """A hidden file beside the target, under a name that no other writer has."""
    draft = target.with_name(f".{target.name[:LETTERS_IN_A_DRAFT]}.{os.urandom(6).hex()}{DRAFT}")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(content)
            if is_synced:
                file.flush()
                os.fsync(file.fileno())
        yield draft
    finally:
        _remove(draft)


def _make(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except FileExistsError:
        raise OSError(errno.ENOTDIR, "It is a file, where a folder is needed") from None


def holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
