from concurrent.futures import ThreadPoolExecutor

import pytest

from ponder.core import cache


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PONDER_CACHE", str(tmp_path / "new" / "cache"))
    return tmp_path / "new" / "cache"


def test_what_was_saved_is_loaded(folder):
    assert cache.load("table") is None
    cache.save("table", b"content")
    assert cache.load("table") == b"content"
    assert [path.name for path in folder.iterdir()] == ["table"]


@pytest.mark.parametrize("damage", [lambda _: b"", lambda saved: saved[:-1], lambda saved: b"C" + saved[1:]])
def test_damaged_file_counts_as_missing(folder, damage):
    cache.save("table", b"content")
    (folder / "table").write_bytes(damage((folder / "table").read_bytes()))
    assert cache.load("table") is None


def test_renamed_file_counts_as_missing(folder):
    cache.save("table", b"content")
    (folder / "table").rename(folder / "other")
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
