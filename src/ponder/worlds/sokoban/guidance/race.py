"""Runs feature-space searches on several threads under one set of limits, until one has the answer."""

import math
import threading
import time
from collections.abc import Callable

import numpy as np

from ponder.agents.fess import FESS
from ponder.agents.search import LIMIT
from ponder.core import progress, workers
from ponder.core.limits import OUT_OF_MEMORY, Limits
from ponder.core.plan import Plan
from ponder.native.budget import ALLOWED, EXPANDED, GENERATED, Budget
from ponder.native.containers import vector
from ponder.native.kernels import AsState, Call
from ponder.native.workspace import StoppedError, Workspace
from ponder.worlds.sokoban.board import Board
from ponder.worlds.sokoban.floor import Table
from ponder.worlds.sokoban.guidance.game import MacroGame
from ponder.worlds.sokoban.guidance.sweep import sweep
from ponder.worlds.sokoban.rules import Position

MOST_MEMORY = 2**28  # for one search, unless more is allowed. One that needs more gives way to the next


class Race:
    def __init__(self, limits: Limits, threads: int) -> None:
        self.limits, self.threads = limits, threads
        self._lock, self._is_over, self._is_out_of_memory = threading.Lock(), False, False
        self._running: dict[Workspace, Table] = {}
        self._finished = np.zeros(3, np.int64)

    def run(self, runner: Callable[["Race"], Plan[Position, int]]) -> Plan[Position, int]:
        """Each thread calls `runner`, which searches until it has an answer or is stopped."""
        started, answer = time.perf_counter(), Plan[Position, int]("limit")
        deadline = started + (math.inf if self.limits.seconds is None else self.limits.seconds)
        with progress.task("Solving Sokoban:", lambda: f"{self._work()[EXPANDED]:,} states expanded"):
            try:
                futures = [workers.start(lambda: self._guarded(runner)) for _ in range(self.threads)]
                while futures and answer.status == "limit" and (left := deadline - time.perf_counter()) > 0:
                    workers.is_done(futures[0], min(workers.TICK, left))
                    workers.raise_if_cancelled()
                    for future in [each for each in futures if each.done()]:
                        futures.remove(future)
                        answer = future.result() if answer.status == "limit" else answer
            finally:
                self._stop()
        work, seconds = self._work().tolist(), time.perf_counter() - started
        reason = self.limits.reached(seconds, work[EXPANDED]) or OUT_OF_MEMORY * self._is_out_of_memory
        return Plan(
            answer.status,
            answer.actions,
            expanded=work[EXPANDED],
            generated=work[GENERATED],
            seconds=seconds,
            message=(reason or answer.message) if answer.status == "limit" else "",
        )

    def search(
        self, solver: FESS, game: MacroGame, start: Position, nodes: int, sweeps: bool = False
    ) -> tuple[int, list[Position]]:
        """The status, and the path from the start; of a sweep, only its end. May raise StoppedError."""
        counts, workspace = np.zeros(3, np.int64), Workspace(self._may_grow)
        call = Call(_search, solver, game, AsState(start), Budget(counts), Board(game.floor), sweeps)
        call.load("Sokoban's solver")
        with self._lock:
            promised = self._finished[EXPANDED] + sum(each[ALLOWED] for each in self._running.values())
            counts[ALLOWED] = min(
                nodes, math.inf if self.limits.nodes is None else self.limits.nodes - promised
            )
            if self._is_over or counts[ALLOWED] <= 0:
                raise StoppedError
            self._running[workspace] = counts
        try:
            with workspace:
                status, numbers = call.run(workspace)
                rows = workspace.view(numbers, np.int64).reshape(-1, 1 + len(start.boxes))
                return status, [Position(int(row[0]), row[1:].copy()) for row in rows]
        except MemoryError:
            if self.limits.memory is not None or counts[EXPANDED] == 0:
                raise
            return LIMIT, [start]
        finally:
            with self._lock:
                self._finished += self._running.pop(workspace)

    def _may_grow(self, taken: int, more: int) -> bool:
        fits = self.limits.memory is not None or taken + more <= MOST_MEMORY
        return fits and self.limits.allows_memory(self.threads * taken, self.threads * more)

    def _guarded(self, runner: Callable[["Race"], Plan[Position, int]]) -> Plan[Position, int]:
        try:
            return runner(self)
        except MemoryError:
            self._is_out_of_memory = True
        except StoppedError:
            pass
        return Plan("limit")

    def _work(self) -> Table:
        with self._lock:
            return sum(self._running.values(), self._finished.copy())

    def _stop(self) -> None:
        with self._lock:
            self._is_over = True
            for workspace, counts in self._running.items():
                counts[ALLOWED] = -1
                workspace.stop()


def _search(
    solver: FESS, game: MacroGame, start: Position, budget: Budget, board: Board, sweeps: bool
) -> tuple[int, list[int]]:
    """One kernel, so that what the two searches share is compiled once. Its path is players and boxes."""
    numbers = vector(0)

    def report(player: int, boxes: Table) -> None:
        numbers.append(player)
        for word in boxes:
            numbers.append(word)

    if sweeps:
        boxes = start.boxes.copy()
        status, player = sweep(game, board, boxes, budget)
        report(player, boxes)
    else:
        status, path, _ = solver.search(game, start, budget)
        for at in range(len(path) - 1, -1, -1):
            report(path[at].player, path[at].boxes)
    return status, numbers
