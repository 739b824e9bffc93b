import pytest
from hypothesis import given
from hypothesis import strategies as st

from ponder.core.errors import InputError
from ponder.worlds.sokoban.files import read_levels
from ponder.worlds.sokoban.split import split

BOARD = "#####\n#@$.#\n#####"


def collection(folder, *titles):
    path = folder / "all.txt"
    path.write_text("".join(f"{BOARD}\nTitle: {title}\n\n" for title in titles), encoding="utf-8")
    return path


def read_back(result):
    return [entry.level for file in result.files for entry in read_levels(file)]


def test_names_are_safe_and_distinct(tmp_path):
    path = collection(tmp_path, "../../up", "Café", "CAFE", "倉庫", "5", "x" * 500, "CON")
    result = split(path, tmp_path / "new" / "out")
    names = ["001-up", "002-cafe", "003-cafe", "004", "005", "006-" + "x" * 60, "007-con"]
    assert result.files == tuple(tmp_path / "new" / "out" / f"{name}.xsb" for name in names)
    assert read_back(result) == [entry.level for entry in read_levels(path)]


def test_invalid_levels_are_reported_and_keep_their_numbers(tmp_path):
    path = tmp_path / "all.txt"
    path.write_text(f"#####\n#@$$#\n#####\n\n{BOARD}\n")
    result = split(path, tmp_path / "out")
    assert [file.name for file in result.files] == ["002.xsb"]
    assert [entry.number for entry in result.invalid] == [1]
    assert read_back(result)[0].title == "2"


def test_splitting_twice_is_harmless(tmp_path):
    path = collection(tmp_path, "a", "b")
    assert split(path, tmp_path) == split(path, tmp_path)


def test_one_clash_stops_everything(tmp_path):
    path = collection(tmp_path, "a", "b")
    (tmp_path / "002-b.xsb").write_text("mine")
    with pytest.raises(InputError, match=r"002-b\.xsb holds something else"):
        split(path, tmp_path)
    assert (tmp_path / "002-b.xsb").read_text() == "mine"
    assert not (tmp_path / "001-a.xsb").exists()


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    path = collection(tmp_path, "a")
    with pytest.raises(InputError, match=r"all\.txt"):
        split(path, path / "out")


@pytest.mark.parametrize("outside", [["*", ""], ["$ ."], [" .", "$"], [" .", "#$"], ["$", "", " ."]])
@pytest.mark.parametrize("order", [1, -1])
def test_pieces_outside_the_walls_survive(tmp_path, outside, order):
    rows = "".join(f"<L>{row}</L>" for row in [*outside, *BOARD.split()][::order])
    path = tmp_path / "one.slc"
    path.write_text(f"<SokobanLevels><Level Id='x'>{rows}</Level></SokobanLevels>")
    assert read_back(split(path, tmp_path)) == [read_levels(path)[0].level]


@given(st.text() | st.text("#@$.;:> rR1"))
def test_any_title_reads_back(tmp_path_factory, title):
    folder = tmp_path_factory.mktemp("split")
    path = collection(folder, " ".join(title.replace("\0", "").split()))
    assert read_back(split(path, folder)) == [read_levels(path)[0].level]


def test_public_levels_read_back(data, tmp_path):
    for path in [*(data / "sokoban" / "formats").iterdir(), data / "sokoban" / "sets" / "Microban_155.xsb"]:
        levels = [entry.level for entry in read_levels(path) if entry.level]
        assert read_back(split(path, tmp_path / path.name)) == levels
