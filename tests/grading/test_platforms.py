import os
import signal
import socket
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import ponder
from ponder.grading import isolation, sandboxes

EXAMPLES = Path(__file__).parents[2] / "examples"
WITHOUT_UNIX = """
import os, signal, socket, sys
import psutil  # which has a part for each system

sys.modules.update(dict.fromkeys(["fcntl", "grp", "pty", "pwd", "resource", "termios", "tty"]))
del os.sched_getaffinity, os.pread, os.killpg, os.chown, os.geteuid, os.O_PATH
del signal.SIGKILL, signal.SIGUSR1, socket.AF_UNIX
import ponder

ponder.grade
print(ponder.new("doors.py").name, ponder.gradescope("doors.py").name)
"""


def test_starters_and_autograders_need_nothing_of_unix(tmp_path):
    (tmp_path / "doors.py").write_bytes((EXAMPLES / "doors.py").read_bytes())
    ran = subprocess.run([sys.executable, "-c", WITHOUT_UNIX], cwd=tmp_path, capture_output=True, text=True)
    assert ran.stdout == "my_agent.py autograder.zip\n", ran.stderr


@pytest.mark.parametrize("platform", ["win32", "darwin"])
def test_grading_is_refused_where_there_is_no_sandbox(tmp_path, monkeypatch, platform):
    monkeypatch.setattr(isolation, "sys", SimpleNamespace(platform=platform))
    with pytest.raises(ponder.InputError, match=r"Only Linux.*--trust"):
        ponder.grade("wumpus", EXAMPLES / "dasher.py", out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


MISBEHAVING = """
import os, random

class Agent:
    def act(self, percept):
        print("thinking")
        os.write(1, b"noise\\n")
        luck = random.random()
        while luck < 0.15:
            pass
        if luck < 0.3:
            os._exit(3)
        return input() if luck < 0.45 else "climb"
"""


def test_windows_pipes_give_the_marks_that_sockets_do(tmp_path, monkeypatch):
    def marks():
        options = {"trials": 12, "seed": 1, "trust": True, "move_seconds": 0.05}
        return ponder.grade("wumpus", tmp_path / "agent.py", **options).marks[0]

    (tmp_path / "agent.py").write_text(MISBEHAVING)
    usual = marks()
    monkeypatch.setattr(sandboxes, "IS_WINDOWS", True)
    for module, name in (os, "pread"), (os, "killpg"), (socket, "socketpair"), (signal, "SIGUSR1"):
        monkeypatch.delattr(module, name)
    piped = marks()
    assert len(set(usual.outcomes)) == 3
    assert (piped.outcomes, piped.scores) == (usual.outcomes, usual.scores)
    assert "thinking" in piped.output
