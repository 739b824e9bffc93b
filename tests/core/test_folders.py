import errno
import os
import resource
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from ponder.core import folders
from ponder.core.errors import InputError


def listing(folder):
    return {each.name: each.read_bytes() for each in folder.iterdir()}


@contextmanager
def room_for(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_full_disk_leaves_every_file_as_it_was(tmp_path):
    folders.save(tmp_path, old := {"small": b"1", "large": b"2"})
    with pytest.raises(InputError, match=r"large: File too large\. Try again\."), room_for(100):
        folders.save(tmp_path, {"small": b"3", "large": b"4" * 101}, "Try again.")
    with pytest.raises(InputError, match="new: File too large"), room_for(100):
        folders.save_new(tmp_path / "new", b"5" * 101)
    assert listing(tmp_path) == old


def test_writers_of_one_file_never_mix(tmp_path):
    contents = [bytes([number]) * (5000 + number) for number in range(4)]

    def write_and_read(content):
        folders.save(tmp_path, {"file": content})
        return (tmp_path / "file").read_bytes()

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(write_and_read, contents * 10)) <= set(contents)
    assert [*listing(tmp_path)] == ["file"]


@pytest.mark.parametrize("has_links", [True, False])
def test_a_new_file_never_replaces_one_that_came_meanwhile(tmp_path, monkeypatch, has_links):
    link = os.link

    def overtaken(draft, path):
        (tmp_path / "second").write_bytes(b"theirs")
        if not has_links:
            raise OSError(errno.EPERM, "Operation not permitted")
        link(draft, path)

    monkeypatch.setattr(os, "link", overtaken)
    with pytest.raises(InputError, match="holds something else"):
        folders.save_new(tmp_path / "second", b"ours")
    folders.save_new(tmp_path / "first", b"ours")
    assert listing(tmp_path) == {"first": b"ours", "second": b"theirs"}


def test_links_permissions_and_long_names_are_kept(tmp_path):
    (real := tmp_path / ("é" * 127)).touch(0o640)
    (tmp_path / "link").symlink_to(real)
    folders.save(tmp_path, {"link": b"new"})
    assert (real.read_bytes(), real.stat().st_mode & 0o777) == (b"new", 0o640)
    folders.save(tmp_path, {"link": b"secret"}, mode=folders.OWNERS)
    assert real.stat().st_mode & 0o777 == 0o600


def test_only_a_plain_writable_file_is_replaced(tmp_path, monkeypatch):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "folder").mkdir()
    (tmp_path / "kept").write_bytes(b"old")
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # root may write anything
    for name, cause in {"pipe": "no plain file", "folder": "a folder", "kept": "read-only"}.items():
        with pytest.raises(InputError, match=f"{name}: It is {cause}"):
            folders.save(tmp_path, {name: b"new"})
    assert (tmp_path / "kept").read_bytes() == b"old"


def test_a_lock_clears_away_only_its_own_files_drafts(tmp_path):
    for name in "ab":
        (tmp_path / f".{name}.123{folders.DRAFT}").touch()
    with folders.locked(tmp_path, "a test", "a"):
        pass
    assert [*listing(tmp_path)] == [f".b.123{folders.DRAFT}"]
