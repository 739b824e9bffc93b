"""Large neighbourhood search: again and again, choose a window and some boxes by lot, and plan them anew."""

import numpy as np

from ponder.core import chance
from ponder.native.bitsets import members
from ponder.native.marks import stateful
from ponder.worlds.sokoban.floor import Floor
from ponder.worlds.sokoban.rules import Position
from ponder.worlds.sokoban.shortening.board import Board
from ponder.worlds.sokoban.shortening.bounds import Bounds
from ponder.worlds.sokoban.shortening.replanning import Replanner
from ponder.worlds.sokoban.shortening.window import MOST_FREE, NOBODY, Window

P = [1, 3, 2, 6, 500, 4, 1, 0]


@stateful
class Shortener:
    def __init__(self, floor: Floor, start: Position, pushes: list[int], nodes: int) -> None:
        self.board = Board(floor)
        self.window = Window(self.board, start.player, list(members(start.boxes)), pushes)
        self.bounds, self.replanner = Bounds(self.board, len(pushes)), Replanner(nodes, len(pushes))
        self.draws = self.until = 0
        self.p = np.array(P)

    def work(self) -> None:
        """Go on until the board's count of work reaches `until`."""
        board, window, replanner, p = self.board, self.window, self.replanner, self.p
        while board.work < self.until and window.length:
            centre = self._draw(window.length)
            reach = 1 << p[2] + self._draw(p[3])
            if replanner.counts_steps:
                reach = 2 << self._draw(3)
            window.open(board, self._edge(centre, -1, reach), self._edge(centre, 1, reach) + 1)
            window.set_free(window.owner[centre])
            for _ in range(p[0] - 1 + self._draw(p[1] - p[0] + 1)):
                window.set_free(
                    self._near_in_time(centre) if self._draw(4) < p[7] + 2 else self._near_in_space()
                )
            replanner.runs_first = self._draw(2) == 0
            replanner.weight = p[5] + self._draw(p[6])
            replanner.replan(board, window, self.bounds, min(p[4] * board.size, 2**22))

    def _draw(self, count: int) -> int:
        self.draws += 1
        return chance.below(0, self.draws, count)

    def _edge(self, at: int, way: int, reach: int) -> int:
        """The last push that is met in going one way, before the box has changed up to `reach` times."""
        pushes, changes = self.window.pushes, 1 + self._draw(reach)
        while 0 <= at + way < self.window.length:
            earlier = min(at, at + way)
            changes -= self.board.ahead(pushes[earlier]) != pushes[earlier + 1] >> 2
            if not changes:
                break
            at += way
        return at

    def _free_push(self) -> int:
        window = self.window
        at = window.first + self._draw(window.last - window.first)
        while window.place_among_free(window.owner[at]) == NOBODY:
            at = at + 1 if at + 1 < window.last else window.first
        return at

    def _near_in_time(self, centre: int) -> int:
        """The next box to be pushed, before or after a free one."""
        window, at, way = self.window, self._free_push(), 2 * self._draw(2) - 1
        while window.first <= at < window.last:
            if window.place_among_free(window.owner[at]) == NOBODY:
                return int(window.owner[at])
            at += way
        return NOBODY

    def _near_in_space(self) -> int:
        """A box on whose trail a random walk from a free box's trail first comes."""
        window, board = self.window, self.board
        square = window.pushes[self._free_push()] >> 2
        for _ in range(32):
            box = int(window.visitor[square])
            if box != NOBODY and window.place_among_free(box) == NOBODY:
                return box
            if (there := board.beside[square, self._draw(4)]) != board.size - 1:
                square = there
        return NOBODY
