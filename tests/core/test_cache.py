import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from ponder.core import cache
from ponder.core.errors import InputError


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PONDER_CACHE", str(tmp_path / "new" / "cache"))
    return tmp_path / "new" / "cache"


def test_what_was_saved_is_loaded(folder):
    assert cache.load("table") is None
    cache.save("table", b"content")
    assert cache.load("table") == b"content"
    assert [path.name for path in folder.iterdir()] == ["table.ponder-cache"]


@pytest.mark.parametrize("damage", [lambda _: b"", lambda saved: saved[:-1], lambda saved: b"C" + saved[1:]])
def test_damaged_file_counts_as_missing(folder, damage):
    cache.save("table", b"content")
    cache.path_of("table").write_bytes(damage(cache.path_of("table").read_bytes()))
    assert cache.load("table") is None


def test_renamed_file_counts_as_missing(folder):
    cache.save("table", b"content")
    cache.path_of("table").rename(cache.path_of("other"))
    assert cache.load("other") is None


def test_folder_that_cannot_be_written_is_no_error(folder):
    folder.parent.write_text("a file is in the way, which stops even the superuser")
    cache.save("table", b"content")
    assert cache.load("table") is None


def test_readers_never_see_half_a_file():
    def save_and_load(number):
        cache.save("table", bytes([number]) * 100_000)
        return len(set(cache.load("table")))

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(save_and_load, range(40))) == {1}


def test_the_entries_longest_unused_make_room(monkeypatch):
    monkeypatch.setenv("PONDER_CACHE_MB", "1")
    for age, name in enumerate("abc"):
        cache.save(name, bytes(300_000))
        os.utime(cache.path_of(name), (age, age))
    cache.load("a")
    cache.save("d", bytes(300_000))
    cache.save("too large", bytes(2**20))
    assert [name for name in [*"abcd", "too large"] if cache.load(name)] == ["a", "c", "d"]


def test_what_a_killed_process_left_is_counted_and_removed(monkeypatch):
    monkeypatch.setenv("PONDER_CACHE_MB", "1")
    cache.save("table", b"")
    (left := cache.path_of("draft")).mkdir()
    (left / "half").write_bytes(bytes(900_000))
    cache.save("new", bytes(300_000))
    assert not left.exists()


def test_no_file_of_the_users_is_ever_removed(folder, monkeypatch, ponder_):
    monkeypatch.setenv("PONDER_CACHE_MB", "1")
    cache.save("table", b"content")
    (folder / "thesis.tex").write_bytes(bytes(2**21))
    cache.save("other", b"content")
    assert ponder_("cache", "--json").records == [
        {"folder": str(folder), "files": 2, "bytes": 22, "limit": 2**20}
    ]
    assert ponder_("cache", "clear").output == f"{folder}: 0 files, 0.0 of 1 MB.\n"
    assert [path.name for path in folder.iterdir()] == ["thesis.tex"]


def test_a_limit_that_is_no_number(monkeypatch):
    monkeypatch.setenv("PONDER_CACHE_MB", "2GB")
    with pytest.raises(InputError, match="PONDER_CACHE_MB must be a whole number of megabytes, not '2GB'"):
        cache.save("table", b"content")
