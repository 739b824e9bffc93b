"""Makes a solution shorter: fewer pushes first, and then less walking."""

import math
import time

from ponder.core import workers
from ponder.native.kernels import Call
from ponder.native.workspace import Workspace
from ponder.worlds.sokoban.rules import Position, Sokoban
from ponder.worlds.sokoban.shortening.neighbourhoods import Shortener

WORK_PER_SIZE = 50  # for each push, square and box
MOST_QUICK_WORK = 20_000_000
MOST_IMPROVING = 2000  # times the quick pass's work, so that a small level does not take all the time
WORK_BETWEEN_CLOCKS = 500_000
SHARE_FOR_PUSHES = 0.8  # the rest is for walking
PATIENCE = 4


def shorten(
    game: Sokoban, start: Position, pushes: list[int], seconds: float | None, improve: float = 0
) -> list[int]:
    """A solution that is no worse than `pushes`, each of which is `4 * box's square + direction`.

    The quick pass does a fixed amount of work, unless `seconds` run out. Up to `improve` seconds follow it.
    """
    work = min(WORK_PER_SIZE * len(pushes) * game.floor.wall * len(game.level.boxes), MOST_QUICK_WORK)
    pushes = _pass(game, start, pushes, work, math.inf if seconds is None else seconds, patience=1)
    return _pass(game, start, pushes, MOST_IMPROVING * work, improve, PATIENCE)


def _pass(
    game: Sokoban, start: Position, pushes: list[int], work: int, seconds: float, patience: int
) -> list[int]:
    if len(pushes) < 2 or seconds <= 0:
        return list(pushes)
    shortener = Shortener(game.floor, start, pushes, 256 + work // 50, patience)
    board, window, call = shortener.board, shortener.window, Call(Shortener.work, shortener)
    if not call.is_loaded():
        workers.wait(workers.start(lambda: call.load("Sokoban's shortening")))
    started = time.perf_counter()

    def spend(share: float) -> None:
        """The kernel returns often, so the clock needs no thread of its own."""
        allowed, deadline = int(share * work), started + share * seconds
        with Workspace() as workspace:
            while window.length and board.work < allowed and time.perf_counter() < deadline:
                workers.raise_if_cancelled()
                shortener.until = min(board.work + WORK_BETWEEN_CLOCKS, allowed)
                call.run(workspace)

    spend(SHARE_FOR_PUSHES)
    if window.length == len(pushes):
        window.pushes[:] = pushes  # it was reordered to no gain, and may walk further
    shortener.replanner.counts_steps = True
    spend(1)
    shorter: list[int] = window.pushes[: window.length].tolist()
    return shorter
