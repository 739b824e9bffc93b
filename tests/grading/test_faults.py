"""Each fault costs its own episode, and nothing else."""

import os
import textwrap

import psutil
import pytest

import ponder

TRIALS = 12
AGENT = """
import ctypes, itertools, os, subprocess, sys, time

class Agent:
    def act(self, percept):
        if percept.breeze:
{}
        return "climb"
"""
FAULTS = {
    "loop": ("while True: pass", "timeout", "line 7"),
    "stubborn": (
        "while True:\n try: time.sleep(9)\n except BaseException: pass",
        "timeout",
        "took over 0.2 s",
    ),
    "compiled": ("sum(itertools.count())", "timeout", "line 7"),
    "stopped": ("os.kill(os.getpid(), 19)", "timeout", "took over"),
    "exit": ("sys.exit(0)", "error", "not exit"),
    "hard_exit": ("os._exit(3)", "error", "exit status 3"),
    "segfault": ("ctypes.string_at(0)", "error", "Segmentation fault"),
    "exception": ("1 / 0", "error", 'File "exception.py", line 7, in act\n    1 / 0'),
    "input": ("input('Well? ')", "error", "no keyboard"),
    "hog": ("self.heap = [bytearray(2**26) for _ in range(99)]", "error", "out of memory"),
    "child": ("subprocess.Popen(['sleep', '99'])", "error", "cannot start a process"),
    "fork": ("os.fork()", "error", "cannot start a process"),
    "illegal": ("return 'fly'", "invalid", "'fly', which is not a legal action"),
    "object": ("return self", "invalid", "not a legal action"),
    "pickle": (
        "os.write(int(sys.orig_argv[-1].split('ends = (')[1].split(',')[0]), b'cos\\nabort\\n(tR.\\n')",
        "invalid",
        "no answer",
    ),
}


@pytest.fixture(scope="module")
def breezy():
    class Asking:
        def act(self, percept):
            found.append(percept.breeze)
            return "climb"

    found = []
    ponder.compare("wumpus", Asking, trials=TRIALS, seed=5, threads=1)
    assert 0 < sum(found) < TRIALS
    return found


def graded(folder, source, name="agent", world="wumpus", **options):
    (folder / f"{name}.py").write_text(textwrap.dedent(source))
    options = {"trials": TRIALS, "seed": 5, "move_seconds": 0.2, "megabytes": 200, "threads": 1} | options
    return ponder.grade(world, folder / f"{name}.py", **options)


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_costs_only_its_episode(name, breezy, tmp_path, sandbox):
    code, outcome, told = FAULTS[name]
    before = set(psutil.Process().children(recursive=True))
    source, seconds = AGENT.format(textwrap.indent(code, " " * 12)), 0.2 if outcome == "timeout" else 10
    grades = graded(tmp_path, source, name, sandbox=sandbox, move_seconds=seconds)
    (marks,), (incident,) = grades.marks, grades.marks[0].incidents
    assert marks.outcomes == [outcome if each else "left" for each in breezy]
    assert grades.records[0]["mean"] == pytest.approx(sum(-1000 if each else -1 for each in breezy) / TRIALS)
    assert told in f"{incident.message}\n{incident.trace}"
    assert str(tmp_path) not in str(incident)
    assert set(psutil.Process().children(recursive=True)) <= before


def test_printing_is_no_fault(tmp_path, sandbox):
    code = "print('hello'); [print('x' * 10**6) for _ in range(20)]; os.write(1, b'x' * 10**7)"
    (marks,) = graded(tmp_path, AGENT.format(" " * 12 + code)).marks
    assert set(marks.outcomes) == {"left"}
    assert marks.output.startswith("hello\nxxx")
    assert len(marks.output) < 17_000


@pytest.mark.parametrize(
    ("source", "told"),
    [("class Agent:\n    def act(self\n", 'File "agent.py", line 2'), ("def act(): 0", "has no agent")],
)
def test_a_file_that_cannot_be_loaded_fails_every_trial(tmp_path, source, told, sandbox):
    (marks,) = graded(tmp_path, source).marks
    assert marks.outcomes == ["error"] * TRIALS
    assert told in marks.incidents[0].message + marks.incidents[0].trace


def test_25_faults_in_a_row_stop_a_submission(tmp_path, sandbox):
    (marks,) = graded(tmp_path, "class A:\n def act(self, percept): print('!', end='')", trials=100).marks
    assert (marks.outcomes, marks.output) == (["invalid"] * 100, "!" * 25)


def test_an_episode_and_a_submission_have_limits_too(tmp_path, sandbox):
    source = "import time\nclass A:\n def act(self, percept): return time.sleep(0.03) or 'left'"
    (marks,) = graded(tmp_path, source, episode_seconds=0.15, submission_seconds=0.7).marks
    assert marks.outcomes == ["timeout"] * TRIALS
    assert "episode took over" in marks.incidents[0].message
    assert "used up" in marks.stopped


def test_filling_the_disk_is_a_fault(tmp_path, sandbox):
    code = "[open(str(each), 'wb').write(bytes(2**22)) and time.sleep(0.002) for each in range(60)]"
    (marks,) = graded(tmp_path, AGENT.format(" " * 12 + code), move_seconds=5).marks
    assert "wrote over 64 MB" in marks.incidents[0].message


def test_a_busy_machine_fails_no_honest_agent(tmp_path, sandbox):
    """Four others share its core, so a move that computes for half its limit lasts over twice the limit."""
    source = """
        import time
        class A:
            def act(self, percept):
                end = time.process_time() + 0.05
                while time.process_time() < end: pass
                return "climb"
    """
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    rivals = [psutil.Popen(["sh", "-c", "while :; do :; done"], start_new_session=True) for _ in range(4)]
    try:
        (marks,) = graded(tmp_path, source, trials=2, move_seconds=0.1).marks
    finally:
        os.sched_setaffinity(0, allowed)
        for each in rivals:
            each.kill(), each.wait()
    assert marks.outcomes == ["left"] * 2
