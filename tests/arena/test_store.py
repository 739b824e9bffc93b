import csv
import resource
import shutil
import subprocess
import sys
import time
from pathlib import Path

import filelock
import pytest

import ponder
from ponder.arena import json_files
from ponder.view import report

EXAMPLES = Path(__file__).parents[2] / "examples"
STORED = Path(__file__).parent / "stored"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """With a world and its agent. Plots take most of a test's time, so none are drawn."""
    for name in "doors.py", "listener.py":
        shutil.copy(EXAMPLES / name, tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(report, "render", lambda *arguments: {"report.html": b""})
    return tmp_path


def doors(out, **options):
    usual = {"agents": ["listener.py", "random"], "trials": 7, "seed": 1, "settings": {"accuracy": "0.7,0.9"}}
    return ponder.compare("doors.py", out=out, **usual | options)


def timeless(comparison):
    return [each | {"seconds": 0} for each in [*comparison.records, *comparison.overall]]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != ".lock"}


def test_a_file_cut_anywhere_is_carried_on_to_the_same_rows(folder):
    whole, path = doors("out"), folder / "out" / "trials.csv"
    rows = path.read_bytes()
    for length in [*range(0, len(rows), 13), len(rows) - 1, len(rows)]:
        path.write_bytes(rows[:length])
        assert timeless(doors("out", seed=None)) == timeless(whole)
        assert path.read_bytes() == rows
    assert timeless(ponder.load("out")) == timeless(whole)


def test_other_line_ends_and_lost_timings_are_no_damage(folder):
    whole, path = doors("out"), folder / "out" / "trials.csv"
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert timeless(ponder.load("out")) == timeless(whole)
    (folder / "out" / "progress.json").write_text('{"0": 7}')
    assert timeless(doors("out")) == timeless(whole)


def test_a_part_of_an_experiment_can_be_opened(folder):
    doors("out")
    path = folder / "out" / "trials.csv"
    path.write_bytes(b"".join(path.read_bytes().splitlines(True)[:20]))
    loaded = ponder.load("out")
    assert [each["trials"] for each in loaded.records] == [7, 7, 2, 2]
    assert loaded.notes == ["Only 9 of 14 trials are done."]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"seed": 2}, "the seed 1, not 2"),
        ({"trials": 8}, "trials 7, not 8"),
        ({"agents": ["random"]}, "with the agents"),
        ({"settings": {"accuracy": "0.7,0.8"}}, "other settings"),
        ({"steps": 3}, "other limits"),
        ("listener.py", "agent whose code has since changed: listener.py"),
        ("helper.py", "agent whose code has since changed: listener.py"),
        ("doors.py", "world whose code has since changed"),
    ],
)
def test_another_experiment_is_never_mixed_in(folder, change, expected):
    (folder / "helper.py").write_text("")
    with (folder / "listener.py").open("a") as file:
        file.write("def later():\n    import helper\n")
    doors("out")
    before = contents(folder / "out")
    (folder / "unrelated.py").write_text("")
    if isinstance(change, str):
        with (folder / change).open("a") as file:
            file.write("CHANGED = 1\n")
    with pytest.raises(ponder.InputError, match=expected):
        doors("out", **{} if isinstance(change, str) else change)
    assert contents(folder / "out") == before


def test_a_changed_class_is_noticed(folder):
    def agent(answer):
        namespace = {}
        exec(f"class Agent:\n def act(self, percept): return {answer!r}", namespace)
        return type("Agent", (), {"act": namespace["Agent"].act, "__module__": __name__})

    doors("out", agents=[agent("left")])
    doors("out", agents=[agent("left")])
    with pytest.raises(ponder.InputError, match="code has since changed"):
        doors("out", agents=[agent("right")])


@pytest.mark.parametrize(
    ("name", "damage", "expected"),
    [
        ("experiment.json", lambda text: text[:50], "is damaged"),
        ("experiment.json", lambda text: text.replace('"format": 1', '"format": 99'), "format 99"),
        ("experiment.json", lambda text: text.replace('"seed": 1', '"seed": 7'), "is damaged"),
        (
            "trials.csv",
            lambda text: text.replace("random,3,", "random,3,1", 1).replace(",1-", ",-1"),
            "not as they were",
        ),
        ("experiment.json", None, "holds a trials.csv of something else"),
        (
            "trials.csv",
            lambda text: text.replace("random,3,", "random,4,"),
            "line 9: the row of random in trial 3",
        ),
        ("trials.csv", lambda text: text + text, "no more trials"),
    ],
)
def test_damage_is_reported_and_left_alone(folder, name, damage, expected):
    doors("out")
    path = folder / "out" / name
    path.write_text(damage(path.read_text())) if damage else path.unlink()
    before = contents(folder / "out")
    with pytest.raises(ponder.InputError, match=expected):
        doors("out")
    assert contents(folder / "out") == before


def test_another_version_carries_on_only_if_it_plays_alike(folder):
    doors("out")
    design, rows = folder / "out" / "experiment.json", folder / "out" / "trials.csv"
    design.write_bytes(json_files.encode(1, json_files.read(1, design) | {"ponder": "older"}))
    doors("out")
    (folder / "out" / "progress.json").unlink()  # or the edit below would be taken for damage
    rows.write_text(rows.read_text().replace("random,0,", "random,0,1", 1).replace(",1-", ",-1"))
    with pytest.raises(ponder.InputError, match="random played differently"):
        doors("out")


def test_two_at_once(folder):
    doors("out")
    with filelock.FileLock(folder / "out" / ".lock"), pytest.raises(ponder.InputError, match="in use"):
        doors("out")


def test_text_stays_text_in_a_spreadsheet(folder):
    shutil.copy("listener.py", "=cmd,.py")
    with Path("doors.py").open("a") as file:
        file.write(
            '@dataclass(frozen=True)\nclass Odd(Doors):\n    score_: str = "@x"\n    steps: int = -1\n'
        )
        file.write(
            '    def outcome(self, state): return "\'+1\\n\\"2"\n'
            "    def score(self, state, player): return -0.1\n"
        )
    first, again = (ponder.compare("doors.py:Odd", "=cmd,.py", trials=2, seed=1, out="out") for _ in range(2))
    with Path("out/trials.csv").open(newline="") as file:
        row = next(csv.DictReader(file))
    assert [row[key] for key in ("agent", "outcome", "score_", "score", "setting_steps")] == [
        "'=cmd,.py", "''+1\n\"2", "'@x", "-0.1", "-1"
    ]  # fmt: skip
    assert again.records[0]["outcomes"] == first.records[0]["outcomes"] == {"'+1\n\"2": 2}


def test_a_folder_of_format_1_opens():
    comparison = ponder.load(STORED / "format-1")
    assert [(each["agent"], each["settings"]["q"], each["trials"]) for each in comparison.records] == [
        (agent, q, 4) for q in (0.2, 0.8) for agent in ("bot1", "clairvoyant")
    ]
    with (STORED / "format-1" / "trials.csv").open() as file:
        assert list(comparison.columns()["outcome"]) == [row["outcome"] for row in csv.DictReader(file)]


def test_a_kill_and_a_full_disk_lose_nothing(folder):
    command = [
        sys.executable,
        "-m",
        "ponder",
        "compare",
        "doors.py",
        "--agent",
        "listener.py",
        "--trials",
        "40000",
    ]
    rows = folder / "out" / "trials.csv"
    with subprocess.Popen([*command, "--out", "out", "--threads", "1"]) as process:
        while process.poll() is None and not (rows.exists() and rows.stat().st_size > 2000):
            time.sleep(0.01)
        process.kill()
    limit = rows.stat().st_size + 5000
    full = subprocess.run(
        [*command, "--out", "out"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        capture_output=True,
        text=True,
    )
    assert (full.returncode, rows.stat().st_size) == (2, limit)
    assert "the same command will carry on" in full.stderr
    assert subprocess.run([*command, "--out", "out"], capture_output=True).returncode == 0
    assert b"<html" in (folder / "out" / "report.html").read_bytes()
    ponder.compare("doors.py", "listener.py", trials=40000, seed=ponder.load("out").seed, out="unbroken")
    assert rows.read_bytes() == (folder / "unbroken" / "trials.csv").read_bytes()
