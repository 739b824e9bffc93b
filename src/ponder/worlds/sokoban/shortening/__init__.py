"""Makes a solution shorter: fewer pushes first, and then less walking."""

import math
import time

from ponder.core import workers
from ponder.native.kernels import Call
from ponder.native.workspace import Workspace
from ponder.worlds.sokoban.rules import Position, Sokoban
from ponder.worlds.sokoban.shortening.neighbourhoods import Shortener

MOST_QUICK_WORK = 25_000_000
WORK_PER_SIZE = 50  # for each push, square and box
WORK_BETWEEN_CLOCKS = 500_000
MOST_IMPROVING = 2000  # times the quick pass's work, so that a small level does not take all the time
SHARE_FOR_PUSHES = 0.85


def shorten(
    game: Sokoban, start: Position, pushes: list[int], seconds: float | None, improve: float = 0
) -> list[int]:
    """A solution that is no worse than `pushes`, each of which is `4 * box's square + direction`.

    The quick pass does a fixed amount of work, unless `seconds` run out. Then `improve` seconds more are spent.
    """
    seconds = math.inf if seconds is None else seconds
    if len(pushes) < 2 or (seconds <= 0 and improve <= 0):
        return list(pushes)
    work = min(WORK_PER_SIZE * len(pushes) * game.floor.wall * len(game.level.boxes), MOST_QUICK_WORK)
    pushes = _pass(game, start, pushes, work, seconds)
    if improve > 0 and pushes:
        pushes = _pass(game, start, pushes, MOST_IMPROVING * work, improve)
    return pushes


def _pass(game: Sokoban, start: Position, pushes: list[int], work: int, seconds: float) -> list[int]:
    shortener = Shortener(game.floor, start, pushes, min(work // 50 + 256, 2**14))
    board, window = shortener.board, shortener.window
    call = Call(Shortener.work, shortener)
    if not call.is_loaded():
        workers.wait(workers.start(lambda: call.load("Sokoban's shortening")))
    started = time.perf_counter()
    with Workspace() as workspace:
        for share in (SHARE_FOR_PUSHES, 1):
            while (
                board.work < share * work
                and time.perf_counter() < started + share * seconds
                and window.length
            ):
                workers.raise_if_cancelled()
                shortener.until = min(board.work + WORK_BETWEEN_CLOCKS, math.ceil(share * work))
                call.run(workspace)
            if not shortener.replanner.counts_steps and window.length == len(pushes):
                window.pushes[:] = pushes  # it was reordered to no gain, and may walk further
            shortener.replanner.counts_steps = True
    shorter: list[int] = window.pushes[: window.length].tolist()
    return shorter
