"""Grading: what the sandbox adds to a move and to a start, and a whole class with every kind of fault."""

import json
import tempfile
from collections import Counter
from pathlib import Path

import ponder
from benchmarks.harness import Row, best_of, command, timed

TURNER = "class Turner:\n    def act(self, percept):\n        return 'left'\n"
# It explores until it senses danger, and goes back the way it came: about as many moves as a class's agents.
WALKER = """
import ctypes, itertools, os, random, subprocess, sys, time

class Walker:
    def __init__(self):
        self.trail, self.plan = [], []

    def act(self, percept):
        {fault}
        if percept.bump and not self.plan:
            self.trail.pop()
        if not self.plan and (percept.glitter or percept.breeze or percept.stench or len(self.trail) > {far}):
            back = [dict(left="right", right="left").get(each, each) for each in reversed(self.trail)]
            self.plan = ["grab", "left", "left", *back, "climb"][::-1]
        if self.plan:
            return self.plan.pop()
        self.trail.append("left" if percept.bump else random.choice(["forward", "left", "right", "left"]))
        return self.trail[-1]
"""
FAULTS = [
    "while True: pass",
    "while True:\n            try: time.sleep(9)\n            except BaseException: pass",
    "sum(itertools.count())",
    "sys.exit()",
    "ctypes.string_at(0)",
    "def (",
    "input()",
    "self.heap = [bytearray(2**26) for _ in range(99)]",
    "subprocess.Popen(['sleep', '99'])",
    "return 'fly'",
    "print('debug', percept, 'x' * 1000)",
]


def overhead(options):
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "turner.py")).write_text(TURNER)
        ponder.grade("wumpus", file, trials=200)
        apart = best_of(lambda: ponder.grade("wumpus", file, trials=200))[1]
        within = best_of(lambda: ponder.compare("wumpus", file, trials=200, threads=1))[1]
        added = (apart - within) / (200 * 1001) * 1e6
        yield Row("added to a move by grading, over 200,000", f"{added:.1f} µs", "25 µs", added <= 25)
        file.write_text(TURNER.replace("left", "climb"))
        for number in range(20):
            Path(folder, f"{number}.py").write_text(file.read_text("utf-8"))
        for sandbox in "bubblewrap", "user":
            try:
                seconds = best_of(
                    lambda name=sandbox: ponder.grade("wumpus", folder, trials=1, threads=1, sandbox=name)
                )[1]
            except ponder.InputError:
                continue
            yield Row(
                f"a submission of one move, from start to end: {sandbox}",
                f"{seconds / 22:.3f} s",
                "0.15 s",
                seconds / 22 <= 0.15,
            )


def whole_class(options):
    with tempfile.TemporaryDirectory() as folder:
        (submissions := Path(folder, "class")).mkdir()
        for number in range(200):
            fault = FAULTS[number // 10] if number % 10 == 0 and number // 10 < len(FAULTS) else "pass"
            (submissions / f"{number}.py").write_text(WALKER.format(fault=fault, far=20 + number % 40))
        line = (
            "grade",
            "wumpus",
            submissions,
            "--trials=1000",
            "--threads=2",
            "--json",
            "--out",
            Path(folder, "out"),
        )
        printed, seconds = timed(lambda: command(*line))
        moves = sum(
            sum(json.loads(each.read_text("utf-8"))["steps"]) for each in Path(folder, "out/marks").iterdir()
        )
    outcomes = sum((Counter(json.loads(each)["outcomes"]) for each in printed.splitlines()), Counter())
    # Filling a gigabyte takes about a move's time, so the hog may meet either limit first.
    assert (outcomes["timeout"] + outcomes["error"], outcomes["invalid"]) == (9000, 1000), outcomes
    work = f"200 submissions of 1,000 caves ({moves / 1e6:.1f} M moves), 10 always at fault, two cores"
    yield Row(work, f"{seconds:.0f} s", "180 s", seconds <= 180)
