"""Large neighbourhood search: again and again, choose a window and some boxes by lot, and plan them anew."""

from ponder.core import chance
from ponder.native.bitsets import members
from ponder.native.marks import stateful
from ponder.worlds.sokoban.board import Board
from ponder.worlds.sokoban.floor import Floor
from ponder.worlds.sokoban.rules import Position
from ponder.worlds.sokoban.shortening.bounds import Bounds
from ponder.worlds.sokoban.shortening.replanning import Replanner
from ponder.worlds.sokoban.shortening.window import MOST_FREE, NOBODY, Window

USUAL_FREE = 3
WALKS_PER_SEARCH = 700  # a search's work, in walks over the whole floor
LONGEST_STEP = 2**22  # of work that nothing can interrupt
WANDERING = 32  # steps


@stateful
class Shortener:
    def __init__(self, floor: Floor, start: Position, pushes: list[int], nodes: int, patience: int) -> None:
        """A search gets up to `patience` times the usual work. With more than 1, it may free more boxes."""
        self.board = Board(floor)
        self.window = Window(self.board, int(start.player), list(members(start.boxes)), pushes)
        self.bounds, self.replanner = Bounds(self.board, len(pushes)), Replanner(nodes, len(pushes))
        self.patience, self.draws, self.until = patience, 0, 0

    def work(self) -> None:
        """Go on until the board's count of work reaches `until`."""
        board, window, replanner = self.board, self.window, self.replanner
        while board.work < self.until and window.length:
            patience = self.patience if self._draw(4) == 0 else 1
            if replanner.counts_steps and patience == 1:
                boxes, reach = 1, 8 << self._draw(3)
            elif patience == 1:
                boxes, reach = 1 + self._draw(USUAL_FREE), 16 << self._draw(4)
            else:
                boxes, reach = 2 + self._draw(MOST_FREE - 1), 4 << self._draw(5)
            self._choose(boxes, min(reach, 1 + len(self.bounds.distances) // (2 * boxes)))
            work = min(patience * WALKS_PER_SEARCH * board.size, LONGEST_STEP)
            replanner.replan(board, window, self.bounds, work)

    def _choose(self, boxes: int, reach: int) -> None:
        """Open a window round some push, and free its box with others that may be in that one's way."""
        window = self.window
        centre = self._draw(window.length)
        window.open(self.board, self._edge(centre, -1, reach), self._edge(centre, 1, reach) + 1)
        window.set_free(window.owner[centre])
        for _ in range(boxes - 1):
            window.set_free(self._near_in_time() if self._draw(4) == 0 else self._near_in_space())

    def _draw(self, count: int) -> int:
        self.draws += 1
        return chance.below(0, self.draws, count)

    def _edge(self, at: int, way: int, reach: int) -> int:
        """The last push that is met in going one way, before the box has changed up to `reach` times."""
        pushes, changes = self.window.pushes, 1 + self._draw(reach)
        for _ in range(LONGEST_STEP // self.board.size):
            if not 0 <= at + way < self.window.length:
                break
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

    def _near_in_time(self) -> int:
        """The next box to be pushed, before or after a free one."""
        window, at, way = self.window, self._free_push(), 2 * self._draw(2) - 1
        while window.first <= at < window.last:
            if window.place_among_free(window.owner[at]) == NOBODY:
                return int(window.owner[at])
            at += way
        return NOBODY

    def _near_in_space(self) -> int:
        """The first box whose trail is met in wandering off a free box's trail."""
        window, board = self.window, self.board
        square = window.pushes[self._free_push()] >> 2
        for _ in range(WANDERING):
            box = int(window.visitor[square])
            if box != NOBODY and window.place_among_free(box) == NOBODY:
                return box
            if (there := board.beside[square, self._draw(4)]) != board.size - 1:
                square = there
        return NOBODY
