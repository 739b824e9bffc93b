"""Kernels are never stale, are compiled only once, and survive the cache and its accidents."""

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

def main(n, times):
    if n < 0:
        raise ValueError(f"{n} is negative")
    total = helpers.helper(n) + is_even(n) + (1, 2, 3, 4, 5)[n] + len(sorted("%" * n))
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
counts = rtsys.get_allocation_stats()
said["leaks"] = counts.alloc - counts.free
for n in -1, 5:
    try:
        kernels.run("main", main, n, 0)
    except (ValueError, ponder.BadIndexError) as error:
        said["errors"].append(str(error))
print(json.dumps({**said, "compiled": "ponder.native.compiler.entry" in sys.modules}))
"""


@pytest.fixture
def start(tmp_path):
    """Starts the script in a process of its own, with a hash seed of its own."""
    (tmp_path / "helpers.py").write_text(HELPER)
    (tmp_path / "script.py").write_text(SCRIPT)
    settings = {"PONDER_CACHE": str(tmp_path / "cache"), "NUMBA_NRT_STATS": "1"}
    return lambda seed: subprocess.Popen(
        [sys.executable, "-B", tmp_path / "script.py"],
        env={**os.environ, **settings, "PYTHONHASHSEED": str(seed)},
        stdout=subprocess.PIPE,
    )


def compiles(process):
    """Check all that the script says, and return whether it had to compile."""
    output, _ = process.communicate()
    assert process.returncode == 0
    said = json.loads(output)
    assert said["answer"] == said["expected"]
    assert said["leaks"] == 0
    assert said["growth"] < 2**21
    assert said["errors"][0] == "-1 is negative"
    assert "script.py:27: index out of range" in said["errors"][1]
    return said["compiled"]


def test_life_of_a_cache(start, tmp_path):
    racers = start(1), start(2)
    assert any([compiles(each) for each in racers])  # noqa: C419
    (kernel,) = (tmp_path / "cache").iterdir()
    assert not compiles(start(3))

    kernel.write_bytes(kernel.read_bytes()[:-100])
    assert compiles(start(4))
    assert not compiles(start(5))

    (tmp_path / "helpers.py").write_text(HELPER.replace("7000000", "8000000"))
    assert compiles(start(6))


def test_marking_a_game_imports_nothing_heavy():
    code = (
        "import sys, ponder; ponder.compiled(type('A', (), {})); print({'numba', 'numpy'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
