"""Reads what a student handed in, within limits and through no link. Errors are worded for the student."""

import io
import os
import stat
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO

from ponder.core.errors import InputError
from ponder.core.files import is_clutter

MOST_MEGABYTES, MOST_FILES, MOST_DEPTH, MOST_ZIP_ENTRIES = 50, 5000, 20, 50_000
ENTRY_MARK, ENCRYPTED = b"PK\x01\x02", 1
Files = dict[PurePosixPath, bytes]


def has_suffix(name: str | PurePosixPath, suffix: str) -> bool:
    return str(name).lower().endswith(suffix)


def parts_of(member: zipfile.ZipInfo) -> tuple[str, ...]:
    return PurePosixPath(member.filename.replace("\\", "/")).parts


@contextmanager
def opened_zip(source: Path | IO[bytes], name: str) -> Iterator[zipfile.ZipFile]:
    try:
        if isinstance(source, Path):
            status = source.stat()
            yield _kept_open(source, (status.st_ino, status.st_size, status.st_mtime_ns))
        else:
            yield zipfile.ZipFile(source)
    except InputError:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        ValueError,
        OSError,
        NotImplementedError,
        OverflowError,
    ):
        raise InputError(f"{name} is damaged, or is not a zip. Make the zip again.") from None


@lru_cache(maxsize=1)
def _kept_open(path: Path, version: tuple[int, ...]) -> zipfile.ZipFile:
    """Opening a class's zip lists all of its entries, which is too slow to do for each student."""
    return zipfile.ZipFile(path)


class Contents:
    """One submission's files, by their places in it."""

    def __init__(self, trusts_hard_links: bool = False) -> None:
        self.files: Files = {}
        self.links: list[PurePosixPath] = []
        """What was left out, as it is a link or a device."""
        self._trusts_hard_links = trusts_hard_links
        self._bytes_left, self._files_left = MOST_MEGABYTES * 2**20, MOST_FILES

    def add_from_disk(self, path: Path, place: PurePosixPath, leave_out: Sequence[Path] = ()) -> None:
        """A file, or a folder with all that is in it."""
        try:
            found = list(self._walk(path, place, leave_out))
            names = Counter((status.st_dev, status.st_ino) for _, _, status in found)
            for source, target, status in found:
                has_name_outside = status.st_nlink > names[status.st_dev, status.st_ino]
                if not stat.S_ISREG(status.st_mode) or (has_name_outside and not self._trusts_hard_links):
                    self.links.append(target)
                    continue
                with source.open("rb") as file:
                    self._read(target, file, status.st_size)
        except OSError as error:
            raise InputError(f"The submission could not be read: {error.strerror}.") from None

    def _walk(
        self, path: Path, place: PurePosixPath, leave_out: Sequence[Path]
    ) -> Iterator[tuple[Path, PurePosixPath, os.stat_result]]:
        self._count(place)
        if not stat.S_ISDIR((status := path.lstat()).st_mode):
            yield path, place, status
            return
        for each in sorted(path.iterdir()):
            if not is_clutter(each.name) and each not in leave_out:
                yield from self._walk(each, place / each.name, leave_out)

    def add_from_zip(self, archive: zipfile.ZipFile, inside: tuple[str, ...], place: PurePosixPath) -> None:
        """The file or folder at `inside`."""
        for member in archive.infolist():
            if inside and inside[-1] not in member.filename:  # far quicker, in a whole class's zip
                continue
            if (parts := parts_of(member))[: len(inside)] != inside or not parts:
                continue
            parts = parts[len(inside) :]
            if member.filename.endswith(("/", "\\")):
                continue
            if ".." in parts or PureWindowsPath(*parts[:1]).anchor or "/" in "".join(parts):
                raise InputError(f"The zip's entry {'/'.join(parts)[:200]!r} points outside its folder.")
            if any(map(is_clutter, parts)):
                continue
            self._count(target := place.joinpath(*parts))
            if stat.S_IFMT(member.external_attr >> 16) not in (0, stat.S_IFREG):
                self.links.append(target)
            elif member.flag_bits & ENCRYPTED:
                raise InputError("The zip is encrypted. Make it again with no password.")
            elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                # zipfile cannot bound what the other methods unpack at once.
                raise InputError("The zip is compressed in an unusual way. Make it again with Deflate.")
            else:
                with archive.open(member) as file:
                    self._read(target, file, member.file_size)

    def expand(self, place: PurePosixPath) -> None:
        """Puts a folder in the place of a zip."""
        data = self.files.pop(place)
        if data.count(ENTRY_MARK) > MOST_ZIP_ENTRIES:  # zipfile would list them all before we could count
            raise _too_many_files()
        with opened_zip(io.BytesIO(data), place.name) as archive:
            self.add_from_zip(archive, (), place.with_suffix("") if self.files else place.parent)

    def _count(self, place: PurePosixPath) -> None:
        self._files_left -= 1
        if self._files_left < 0:
            raise _too_many_files()
        if len(place.parts) > MOST_DEPTH:
            raise InputError(f"The submission's folders are nested more than {MOST_DEPTH} deep.")

    def _read(self, place: PurePosixPath, file: IO[bytes], stated_size: int) -> None:
        data = b"" if stated_size > self._bytes_left else file.read(stated_size + 1)
        self._bytes_left -= max(len(data), stated_size)
        if self._bytes_left < 0:
            raise InputError(f"The submission holds more than {MOST_MEGABYTES} MB. Hand in only your code.")
        place = place.with_suffix(".py") if has_suffix(place.suffix, ".py") else place
        if self.files.setdefault(place, data) != data:
            raise InputError(f"The submission has two different files called {place}.")


def _too_many_files() -> InputError:
    return InputError(f"The submission has more than {MOST_FILES:,} files. Hand in only your code.")
