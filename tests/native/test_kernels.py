"""Kernels are never stale, are compiled only once, and survive the cache and its accidents."""

import itertools
import json
import os
import subprocess
import sys
import types
from collections import namedtuple

import numpy as np
import pytest
from native.oracle import compiled

from ponder.native.kernels import Call

HELPER = """
import numpy as np
OFFSET = 1
TABLE = np.array([10, 20])
WORDS = {"up", "down", "left", "right"}
class Base:
    BONUS = 300
    @property
    def bonus(self):
        return self.BONUS + 4000
def make(captured):
    return lambda: captured
closure = make(50000)
def helper(n, by=600000):
    return n + OFFSET + TABLE[1] + by + closure() + ("up" in WORDS) + 7000000
"""
MAIN = """
from dataclasses import dataclass
@dataclass(frozen=True)
class Game(helpers.Base):
    size: int
def main(game):
    return helpers.helper(game.size) + game.bonus
"""


def define(helper_source):
    """Run two cells, as a notebook would."""
    helpers = types.ModuleType("helpers")
    exec(helper_source, vars(helpers))
    names = {"helpers": helpers, "__name__": __name__}
    exec(MAIN, names)
    return names


@pytest.mark.parametrize("old", ["= 1\n", "20", "300", "4000", "50000", "600000", "7000000", '"up", '])
def test_any_edit_changes_the_answer(old):
    before, after = define(HELPER), define(HELPER.replace(old, old.replace(old.strip('= \n",'), "9"), 1))
    answers = [names["main"](names["Game"](0)) for names in (before, after)]
    assert answers[0] != answers[1]
    assert [compiled(names["main"], names["Game"](0))[0] for names in (before, after)] == answers


def test_globals_changed_in_place_are_seen():
    names = define(HELPER)
    main, game = names["main"], names["Game"](0)
    (first,) = compiled(main, game)
    names["helpers"].TABLE[1] += 1
    names["helpers"].Base.BONUS += 1
    assert compiled(main, game) == [first + 2]


def test_equal_code_and_shapes_share_a_kernel():
    first, second = define(HELPER), define(HELPER)
    assert Call(first["main"], first["Game"](1)).key == Call(second["main"], second["Game"](2)).key
    assert Call(first["main"], first["Game"](1)).key != Call(first["main"], first["Game"](1.0)).key


def size_of(point):
    return point.size() + point.x


def test_named_tuples_of_one_name_do_not_mix():
    def point(fields, size):
        return type("Point", (namedtuple("Point", fields),), {"size": lambda self: size})(1, 2)

    points = point("x y", 10), point("x y", 20), point("y x", 20)
    assert [compiled(size_of, each) for each in points] == [[11], [21], [22]]


def last(items):
    return items[-1]


def test_arrays_are_read_in_place():
    assert [compiled(last, np.arange(length)) for length in (3, 9)] == [[2], [8]]


SCRIPT = """
import json, sys
import numpy as np
import psutil
import ponder, helpers
from ponder.native import kernels
from numba.core.runtime import rtsys

def is_even(n): return n == 0 or is_odd(n - 1)
def is_odd(n): return n != 0 and is_even(n - 1)

def arrays(n):
    for length in range(1, n):
        cells = np.ones(length)
        yield [cells.sum(), 0.0]

class Line:
    def start(self): return np.zeros(2, np.int8), (0, 0)
    def actions(self, state): return [0, 1]
    def result(self, s, at): return ponder.replace(s[0], at, s[0][at] + 1), s[1][at:] + s[1][:at]
    def is_goal(self, state): return state[0][0] == 2
LINE = ponder.compiled(Line)()

def sum_of(cells):
    total = 0
    for each in cells:
        total += each
    return total

def loops(given):
    return sum_of(given) + sum_of(given.copy())  # over an array of Python's, and then one of the kernel's

def main(n, times):
    if n < 0:
        raise ValueError(f"{n} is negative")
    total = helpers.helper(n) + is_even(n) + (1, 2, 3, 4, 5)[n]
    for _ in range(times):
        for items in arrays(9):
            if items[0] > 2:
                break
        path = (np.ones(1),)
        for step in range(n):
            path = path + (np.ones(step),)
        total += ponder.BreadthFirst().solve(LINE).cost - 2 + len(path) - n - 1
    return total

said = {"answer": kernels.run("main", main, 4, 1)[0], "expected": int(main(4, 0)), "errors": []}
before = psutil.Process().memory_info().rss
kernels.run("main", main, 4, 50_000)
said["growth"] = psutil.Process().memory_info().rss - before
kernels.run("loops", loops, np.ones(3, np.int16))
counts = rtsys.get_allocation_stats()
said["leaks"] = counts.alloc - counts.free
for n in -1, 5:
    try:
        kernels.run("main", main, n, 0)
    except (ValueError, ponder.BadIndexError) as error:
        said["errors"].append(str(error))
print(json.dumps({**said, "compiled": "ponder.native.compiler.entry" in sys.modules}))
"""


SHORT_SCRIPT = """
import json, sys, helpers
from ponder.native import kernels
(answer,) = kernels.run("helper", helpers.helper, 0)
print(json.dumps([answer, "ponder.native.compiler.entry" in sys.modules]))
"""


@pytest.fixture
def start(tmp_path):
    """Starts a script in a process of its own, each time with another hash seed."""
    (tmp_path / "helpers.py").write_text(HELPER)
    settings = {**os.environ, "PONDER_CACHE": str(tmp_path / "cache"), "NUMBA_NRT_STATS": "1"}
    seeds = itertools.count(1)
    (tmp_path / "script.py").write_text(SCRIPT)
    (tmp_path / "short.py").write_text(SHORT_SCRIPT)
    return lambda name: subprocess.Popen(
        [sys.executable, "-B", tmp_path / name],
        env={**settings, "PYTHONHASHSEED": str(next(seeds))},
        stdout=subprocess.PIPE,
    )


def said_by(process):
    output, _ = process.communicate()
    assert process.returncode == 0
    return json.loads(output)


def test_kernel_runs_and_leaks_nothing_both_fresh_and_cached(start):
    for is_fresh in True, False:
        said = said_by(start("script.py"))
        assert said["compiled"] == is_fresh
        assert said["answer"] == said["expected"]
        assert said["leaks"] == 0
        assert said["growth"] < 2**21
        assert said["errors"][0] == "-1 is negative"
        assert "script.py:36: index out of range" in said["errors"][1]


def test_life_of_a_cache(start, tmp_path):
    answer = define(HELPER)["helpers"].helper(0)
    racers = start("short.py"), start("short.py")
    assert [said_by(each)[0] for each in racers] == [answer, answer]
    (kernel,) = (tmp_path / "cache").iterdir()

    kernel.write_bytes(kernel.read_bytes()[:-100])
    assert said_by(start("short.py")) == [answer, True]
    assert said_by(start("short.py")) == [answer, False]

    (tmp_path / "helpers.py").write_text(HELPER.replace("7000000", "7000001"))
    assert said_by(start("short.py")) == [answer + 1, True]


def test_marking_a_game_imports_nothing_heavy():
    code = (
        "import sys, ponder; ponder.compiled(type('A', (), {})); print({'numba', 'numpy'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
