"""What the benchmarks share: their options, timing, and the rows of the table."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

REPEATS = 3
WITH_PEAK = """
import atexit
from benchmarks.astar_memory import peak_bytes
from ponder.cli.main import main
atexit.register(lambda: print(peak_bytes() / 2**20))
main()
"""


@dataclass(frozen=True)
class Options:
    data: Path
    ida_peer: Path | None
    astar_peer: Path | None
    connect4_peer: Path | None
    peer_2048: Path | None
    puffer_peer: Path | None


@dataclass(frozen=True)
class Row:
    work: str
    measured: str
    target: str = ""
    is_met: bool | None = None
    peer: str = ""


def timed(work):
    """The result of `work`, and its seconds."""
    started = time.perf_counter()
    return work(), time.perf_counter() - started


def best_of(work, repeats=REPEATS):
    return min((timed(work) for _ in range(repeats)), key=lambda each: each[1])


def command(*arguments, cache=None):
    """Run `ponder` in a new process, and return what it prints."""
    environment = os.environ | {"PONDER_PROGRESS": "0"} | ({"PONDER_CACHE": str(cache)} if cache else {})
    line = [sys.executable, "-m", "ponder", *map(str, arguments)]
    ran = subprocess.run(line, capture_output=True, text=True, env=environment)
    if ran.returncode > 1:
        raise RuntimeError(ran.stderr)
    return ran.stdout


def measured(*arguments):
    """The lines that a command prints, its seconds, and the peak of its memory in MB."""
    line = [sys.executable, "-c", WITH_PEAK, *map(str, arguments)]
    ran, seconds = timed(lambda: subprocess.run(line, capture_output=True, text=True))
    if ran.returncode > 1:
        raise RuntimeError(ran.stderr)
    *lines, peak = ran.stdout.splitlines()
    return lines, seconds, float(peak)


def solve(*arguments, cache=None):
    """The records of `ponder solve` on one core."""
    return [
        json.loads(line)
        for line in command("solve", *arguments, "--threads", 1, "--json", cache=cache).splitlines()
    ]
