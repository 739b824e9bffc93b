"""Prints the bytes that A* takes for each state that it stores. It needs a process of its own."""

import re
import sys
from pathlib import Path

import ponder
from ponder.native.workspace import Header, Workspace
from ponder.worlds.npuzzle import NPuzzle, manhattan

PARENT_BYTES = 4  # the one vector with items of this size has an item for each stored state


def peak_bytes():
    """Linux's own figure: `getrusage` would count the parent's peak too."""
    return 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text("utf-8"))[1])


def main():
    stored = []

    def note_size(workspace, *details):
        headers = workspace._words[1:]
        stored.append(headers[headers[:, Header.STRIDE] == PARENT_BYTES, Header.SIZE].max())

    game, solver = NPuzzle(sys.argv[1], "blank-first"), ponder.AStar(manhattan)
    solver.solve(game, nodes=1)
    before, Workspace.__exit__ = peak_bytes(), note_size
    solver.solve(game)
    print((peak_bytes() - before) / stored[0])


if __name__ == "__main__":
    main()
