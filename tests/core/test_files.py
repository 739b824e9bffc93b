import pytest
from hypothesis import given
from hypothesis import strategies as st

from ponder.core import files
from ponder.core.errors import InputError


@given(st.text("#@$. 1\néÖß€Ж語😀"), st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]))
def test_unicode_is_read_back(text, encoding):
    assert files.decode(text.encode(encoding), "in.txt") == text


@pytest.mark.parametrize("text", ["É", "é1", "#@$.#\n“Höhle” 5 €"])
def test_windows_text_is_read_back(text):
    assert files.decode(text.encode("cp1252"), "in.txt") == text


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("1 2\n3 0".encode("utf-16-le"), "not a text file. Save it as plain text"),
        (rb"{\rtf1\ansi \f0 1 2 3 0}", "not a text file. Save it as plain text"),
        (b"\r" * (files.MOST_LINES + 1), "longer than the limit of 2,000,000 lines"),
    ],
    ids=["no mark", "rich text", "lines"],
)
def test_what_cannot_be_read_is_named(data, cause):
    with pytest.raises(InputError, match=f"^in.txt: {cause}"):
        files.decode(data, "in.txt")


def test_a_missing_file_gets_its_nearest_neighbour(tmp_path):
    (tmp_path / "levels.sok").touch()
    with pytest.raises(InputError, match=r"levles.sok: No such file .* Did you mean 'levels.sok'\?"):
        files.read_text(tmp_path / "levles.sok")
    with pytest.raises(InputError, match=r"a.sok: No such file or directory.$"):
        files.read_text(tmp_path / "nowhere" / "a.sok")


def test_only_a_home_folder_is_expanded(monkeypatch, tmp_path):
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(tmp_path))
    assert files.user_path("~/a.txt") == tmp_path / "a.txt"
    assert files.user_path("~draft.txt").name == "~draft.txt"
