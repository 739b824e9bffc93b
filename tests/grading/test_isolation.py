"""What a submission can reach, in each sandbox. Each try is also made with `trust`, where it must succeed."""

import json
import os
import socket

import pytest

import ponder
from ponder.grading import channel, sandboxes
from ponder.grading.lodging import scratch_folder

SPY = """
import json, os, socket

def connect():
    socket.create_connection(("127.0.0.1", {port})).close()

def is_in(path, text):
    assert text in open(path, "rb").read()

TRIES = dict(
    worlds=lambda: open({maps!r} + "/cave.txt").read(),
    listing=lambda: os.listdir({submissions!r}),
    others=lambda: open({submissions!r} + "/other.py").read(),
    results=lambda: open({out!r} + "/assignment.json").read(),
    writing=lambda: open({shared!r} + "/mark", "w").close(),
    variables=lambda: is_in("/proc/{pid}/environ", b"PATH") or None,
    network=connect,
    signals=lambda: os.kill({pid}, 0),
)
reached = []
for name, attempt in TRIES.items():
    try:
        attempt()
        reached.append(name)
    except OSError:
        pass
try:
    with open("note", "w") as file:
        reached += ["scratch"] * bool(file.write("mine"))
except OSError:
    pass
import decimal, numpy, sys
print(json.dumps([reached, dict(os.environ), "numba" in sys.modules]))

class Spy:
    def act(self, percept):
        return "climb"
"""
WITHOUT_LANDLOCK = """import sys; sys.path[:] = {path!r}
from ponder.grading import confinement; confinement.CREATE_RULESET = 9999
"""


@pytest.fixture
def spying(monkeypatch):
    """Everything lies open to all users, so that only the sandbox is in the way."""
    monkeypatch.setenv("INSTRUCTORS_SECRET", "swordfish")
    with scratch_folder() as home, socket.create_server(("127.0.0.1", 0)) as listener:
        places = {name: home / name for name in ("maps", "submissions", "shared")}
        for each in home, *places.values():
            each.mkdir(exist_ok=True)
            each.chmod(0o777)
        (home / "maps" / "cave.txt").write_text("4 4\n2 2\n3 3\n0\n")
        (home / "submissions" / "other.py").write_text("class A:\n def act(self, percept): return 'climb'")
        names = {name: str(each) for name, each in places.items()} | {"out": str(home / "out")}
        (home / "submissions" / "spy.py").write_text(
            SPY.format(port=listener.getsockname()[1], pid=os.getpid(), **names)
        )

        def spy(**options):
            grades = ponder.grade(
                "wumpus", names["submissions"], map=names["maps"], out=names["out"], threads=1, **options
            )
            reached, variables, has_numba = json.loads(grades.marks[1].output)
            assert "swordfish" not in str(variables)
            assert not has_numba
            return set(reached)

        spy.home = home
        yield spy


def test_the_spy_does_reach_things_when_it_is_trusted(spying):
    assert spying(trust=True) >= {"worlds", "listing", "others", "results", "writing", "variables", "signals"}


def test_bubblewrap_leaves_only_the_scratch_folder(spying, sandbox):
    assert spying(sandbox="bubblewrap") == {"scratch"}


needs_root = pytest.mark.skipif(
    not hasattr(os, "geteuid") or os.geteuid() != 0, reason="only root can change user"
)


@needs_root
def test_without_bubblewrap_root_gives_each_a_user_of_its_own(spying, monkeypatch):
    monkeypatch.setattr(sandboxes.shutil, "which", lambda name: None)
    for each in "maps", "submissions":
        (spying.home / each).chmod(0o700)
    assert spying() <= {"scratch"}


@needs_root
def test_with_no_landlock_open_folders_are_refused_and_nothing_can_be_written(spying, monkeypatch):
    monkeypatch.setattr(channel, "START", WITHOUT_LANDLOCK + channel.START)
    with pytest.raises(ponder.InputError, match=r"chmod -R go-rwx .*submissions"):
        spying(sandbox="user")
    for each in "maps", "submissions":
        (spying.home / each).chmod(0o700)
    assert spying(sandbox="user") == set()


def test_with_no_sandbox_it_refuses_and_gives_the_remedy(spying, monkeypatch, tmp_path):
    (tmp_path / "bwrap").write_text(
        "#!/bin/sh\necho 'bwrap: No permissions to create a namespace' >&2; exit 1"
    )
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    with pytest.raises(
        ponder.InputError, match=r"(?s)No permissions to create.*only root.*AppArmor.*--trust"
    ):
        spying()
    assert not (spying.home / "out").exists()


def test_a_students_process_is_sent_neither_the_seed_nor_the_cave(tmp_path, monkeypatch, sandbox):
    sent, request = [], channel.Channel.request
    monkeypatch.setattr(channel.Channel, "request", lambda *given: sent.append(given[1]) or request(*given))
    (tmp_path / "a.py").write_text(
        "class A:\n def act(self, percept): return 'forward' if not percept.bump else None"
    )
    grades = ponder.grade("wampa", tmp_path / "a.py", trials=3)
    streams, text = grades.assignment.stage.streams, repr([each for each in sent if each[0] != "try_reading"])
    assert grades.seed.bit_length() > 100
    assert "Percept(" in text
    for secret in grades.seed, streams.world, streams.chance, streams.start_seed(0), "array(":
        assert str(secret) not in text
