import io
import os
import pickle
import stat
import tempfile
import zipfile
from pathlib import Path

import pytest

from ponder.core.errors import InputError
from ponder.grading import contents
from ponder.grading.submissions import Submission, find_submissions

ACT = "class Bot:\n    def act(self, percept):\n        return 'climb'\n"
MY_AI = "from Agent import Agent\nclass MyAI ( Agent ):\n    def getAction(self, *senses): ...\n"
BASE = "class Agent:\n    def getAction(self, *senses): ...\n"
WAMPA = "from utils import flatten\nclass Agent:\n    def choose_next_action(self): ...\n"
TREE = {
    "src/MyAI.py": MY_AI,
    "src/Agent.py": BASE,
    "src/RandomAI.py": MY_AI.replace("MyAI", "RandomAI"),
    "src/Main.py": "from MyAI import MyAI",
    "Makefile": "",
}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def written(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def within(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


@pytest.fixture
def unpack(tmp_path):
    def unpack(submission):
        into = Path(tempfile.mkdtemp(dir=tmp_path))
        agent = pickle.loads(pickle.dumps(submission)).unpack(into)
        return str(agent.relative_to(into)), {each.name for each in into.rglob("*") if not each.is_dir()}

    return unpack


CLASS = {
    "ada.py": ACT,
    "broken.py": "clas (",
    **within("bob/project", TREE),
    "cy_77_assignsubmission_file_/work.ZIP": zipped({"MYAI.PY": MY_AI, "__MACOSX/._MYAI.PY": "\0"}),
    "di.zip": zipped({"hw\\agent.py": WAMPA, "hw\\utils.py": "", "hw\\Agent.py": BASE}),
    "eve_LATE_123_456_MyAI-1.py": MY_AI,
    "eve_LATE_123_457_helper-2.py": "",
    "HW 1_fay_attempt_2026-01-02-03-04-05_agent.py": WAMPA,
    "HW 1_fay_attempt_2026-01-02-03-04-05.txt": "",
    "submission_metadata.yml": "",
    ".DS_Store": "",
    "._ada.py": "",
    "Agent.py": BASE,
    "gus.rar": "",
}
EXPECTED = {
    "HW 1_fay_attempt_2026-01-02-03-04-05_agent.py": ("agent.py", {"agent.py"}),
    "ada.py": ("ada.py", {"ada.py"}),
    "bob": ("project/src/MyAI.py", {Path(each).name for each in TREE}),
    "broken.py": ("broken.py", {"broken.py"}),
    "cy_77_assignsubmission_file_": ("MYAI.py", {"MYAI.py"}),
    "di.zip": ("hw/agent.py", {"agent.py", "utils.py", "Agent.py"}),
    "eve_LATE_123_456_MyAI-1.py": ("MyAI.py", {"MyAI.py", "helper.py"}),
}


@pytest.mark.parametrize("wrapper", [".", "export"])
@pytest.mark.parametrize("is_zip", [False, True])
def test_an_export_gives_each_student_their_own_files(tmp_path, unpack, wrapper, is_zip):
    files, notes = within(wrapper, CLASS), []
    path = (
        written(tmp_path, {"all.zip": zipped(files)}) / "all.zip"
        if is_zip
        else written(tmp_path / "in", files)
    )
    found = find_submissions(path, notes)
    assert [(each.name, unpack(each)) for each in found] == list(EXPECTED.items())
    assert sorted(note.split()[2] for note in notes) == ["Agent.py,", "gus.rar,"]


@pytest.mark.parametrize(
    ("files", "agent"),
    [
        (TREE, "src/MyAI.py"),
        ({"agent.py": ACT}, "agent.py"),
        ({"agent.py": WAMPA, "utils.py": "", "notes.txt": ""}, "agent.py"),
        ({"bot.py": f"import maths\n{ACT}", "maths.py": ""}, "bot.py"),
    ],
)
def test_one_students_folder_or_zip_is_one_submission(tmp_path, unpack, files, agent):
    written(tmp_path, {"ada.zip": zipped(files), **within("ada", files)})
    for name in "ada", "ada.zip":
        assert [(each.name, unpack(each)[0]) for each in find_submissions(tmp_path / name, [])] == [
            (name, agent)
        ]


def test_a_classs_zip_is_listed_once_until_it_changes(tmp_path, monkeypatch):
    exports = [zipped({f"{name}/agent.py": ACT for name in names}) for names in ("abc", "defg")]
    opened, usual = [], zipfile.ZipFile
    monkeypatch.setattr(zipfile, "ZipFile", lambda path: opened.append(path) or usual(path))
    for export, names in zip(exports, ("abc", "defg"), strict=True):
        written(tmp_path, {"class.zip": export})
        found = find_submissions(tmp_path / "class.zip", [])
        assert [(each.name, len(each.read().files)) for each in found] == [(name, 1) for name in names]
    assert len(opened) == 2


def test_a_broken_file_beside_an_agent_is_another_students(tmp_path):
    written(tmp_path, {"agent.py": ACT, "bob.py": "(", "results/old.py": ACT})
    assert [each.name for each in find_submissions(tmp_path, [], [tmp_path / "results"])] == [
        "agent.py",
        "bob.py",
    ]


@pytest.mark.parametrize(
    ("files", "agent"),
    [
        ({"base.py": ACT, "bot.py": f"from base import Bot\n{ACT}", "test_it.py": ACT}, "bot.py"),
        ({"old/MyAI.py": f"{MY_AI}#", "src/MyAI.py": MY_AI}, "src/MyAI.py"),
        ({"Agent.py": BASE, "mine.py": MY_AI}, "mine.py"),
        ({"Agent.py": WAMPA, "x.py": ""}, "Agent.py"),
        ({"bot.py": f"{ACT} ) (", "x.py": "", "data.zip": "damaged"}, "bot.py"),
    ],
)
def test_the_agent_is_chosen_by_reading(tmp_path, unpack, files, agent):
    assert unpack(Submission.at(written(tmp_path / "ada", files)))[0] == agent


def flagged(data):
    at = data.index(b"PK\x01\x02") + 8
    return data[:at] + b"\x01" + data[at + 1 :]


def understated(data):
    at = data.index(b"PK\x01\x02") + 24
    return data[:at] + (10).to_bytes(4, "little") + data[at + 4 :]


BAD_ZIPS = {
    "Several files": zipped({"a.py": ACT, "b.py": f"{ACT}#"}),
    "No agent": zipped({"report.pdf": ""}),
    "damaged": zipped({"a.py": ACT})[:-9],
    "is damaged": understated(zipped({"a.py": bytes(2**21)})),
    "encrypted": flagged(zipped({"a.py": ACT})),
    "outside": zipped({"../a.py": ACT}),
    "points outside": zipped({"/a.py": ACT}),
    "its folder": zipped({"x\\..\\..\\a.py": ACT}),
    "1 MB": zipped({"a.py": ACT, "b": bytes(2**19), "c": bytes(2**19)}),
    "20 files": zipped({f"{each}.py": "" for each in range(21)}),
    "nested": zipped({"a/" * 30 + "a.py": ACT}),
    "zips within": zipped({"a.zip": zipped({"a.zip": zipped({"a.zip": zipped({"a.py": ACT})})})}),
    "unusual": zipped({"a.py": ACT}, zipfile.ZIP_BZIP2),
    "could not be unpacked": zipped({"a.py": ACT, "a.py/b": ""}),
}


@pytest.mark.parametrize("cause", BAD_ZIPS)
def test_a_bad_zip_fails_alone_in_words_for_the_student(tmp_path, unpack, monkeypatch, cause):
    monkeypatch.setattr(contents, "MOST_MEGABYTES", 1)
    monkeypatch.setattr(contents, "MOST_FILES", 20)
    bad, good = find_submissions(written(tmp_path / "in", {"bad.zip": BAD_ZIPS[cause], "good.py": ACT}), [])
    with pytest.raises(InputError, match=cause) as error:
        unpack(bad)
    assert str(tmp_path) not in str(error.value)
    assert bad.digest() != good.digest()
    assert not (tmp_path / "a.py").exists()


def test_links_and_devices_yield_nothing(tmp_path, unpack):
    secret = written(tmp_path / "hidden", {"cave.txt": "secret"}) / "cave.txt"
    link = zipfile.ZipInfo("link")
    link.external_attr = stat.S_IFLNK << 16
    folder = written(tmp_path / "in", {"ada/a.py": ACT, "bob.zip": zipped({"a.py": ACT, link: str(secret)})})
    (folder / "ada/soft").symlink_to(secret)
    (folder / "ada/folder").symlink_to(secret.parent)
    (folder / "ada/hard").hardlink_to(secret)
    os.mkfifo(folder / "ada/pipe")
    (folder / "cy").symlink_to(secret.parent)
    assert [unpack(each) for each in find_submissions(folder, [])] == [("a.py", {"a.py"})] * 2


def test_the_digest_follows_the_content(tmp_path):
    submission = Submission.at(written(tmp_path, {"a.py": ACT, "b.txt": "1"}))
    first = submission.digest()
    written(tmp_path, {".DS_Store": "1", "b.txt": "1"})
    assert submission.digest() == first
    written(tmp_path, {"b.txt": "2"})
    assert submission.digest() != first


@pytest.mark.parametrize("name", ["absent", "empty", "a.txt", "a.zip"])
def test_a_path_with_no_submissions_is_named(tmp_path, name):
    written(tmp_path, {"empty/.DS_Store": "", "a.txt": "", "a.zip": ""})
    with pytest.raises(InputError, match=name):
        find_submissions(tmp_path / name, [])
