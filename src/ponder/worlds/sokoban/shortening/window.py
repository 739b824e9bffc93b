"""A stretch of a solution, in which a few boxes are set free while the others' pushes stay as they are."""

import numpy as np

from ponder.native.marks import stateful
from ponder.worlds.sokoban.board import NOWHERE, Board
from ponder.worlds.sokoban.floor import Table

MOST_FREE = 5
NOBODY = -1


@stateful
class Window:
    """It covers `pushes[first:last]`. A box is named by the square on which it stands at `first`.

    The pushes that stay are cut into *runs*, each of one box. At *stage* n, n runs have been played.
    """

    def __init__(self, board: Board, player: int, boxes: list[int], pushes: list[int]) -> None:
        self.first_player, self.first_boxes = player, np.array(boxes, np.int32)
        self.pushes, self.length = np.array(pushes, np.int32), len(pushes)
        self.first = self.last = self.player = self.exit = 0
        self.owner, self.kept, self.run_start = np.zeros((3, len(pushes) + 1), np.int32)
        self.visitor = np.zeros(board.size, np.int32)  # by square: the last box that stood there
        self.free, self.targets = np.zeros((2, MOST_FREE), np.int32)
        self.free_count = self.free_pushes = self.runs = self.stage = 0

    def open(self, board: Board, first: int, last: int) -> None:
        """Set the board to the position at `first`, and find which box each push moves."""
        pushes, visitor = self.pushes, self.visitor
        self.first, self.last, self.free_count = first, last, 0
        self.player = pushes[first - 1] >> 2 if first else self.first_player
        self.exit = board.behind(pushes[last]) if last < self.length else NOWHERE
        board.clear()
        for at in range(len(self.first_boxes)):
            board.put(self.first_boxes[at])
        for at in range(first):
            board.move(pushes[at] >> 2, board.ahead(pushes[at]))
        for square in range(board.size - 1):
            visitor[square] = NOBODY if board.is_free(square) else square
        for at in range(first, last):
            self.owner[at] = visitor[board.ahead(pushes[at])] = visitor[pushes[at] >> 2]
        board.work += 50 + (board.size + last) // 3 + last - first

    def place_among_free(self, box: int) -> int:
        for at in range(self.free_count):
            if self.free[at] == box:
                return at
        return NOBODY

    def set_free(self, box: int) -> None:
        if box != NOBODY and self.place_among_free(box) == NOBODY:
            self.free[self.free_count] = self.targets[self.free_count] = box
            self.free_count += 1

    def count_steps(self, board: Board) -> int:
        """The walking in the window as it is, up to the push that follows it."""
        player, steps = self.player, 0
        for at in range(self.first, self.last):
            push = self.pushes[at]
            steps += board.steps_between(player, board.behind(push))
            player = push >> 2
            board.move(player, board.ahead(push))
        if self.exit != NOWHERE:
            steps += board.steps_between(player, self.exit)
        for at in range(self.last - 1, self.first - 1, -1):
            board.move(board.ahead(self.pushes[at]), self.pushes[at] >> 2)
        return steps

    def cut_into_runs(self, board: Board) -> None:
        """Take the free boxes off the board, and their pushes out of the window."""
        count = runs = 0
        for at in range(self.first, self.last):
            if (place := self.place_among_free(self.owner[at])) != NOBODY:
                self.targets[place] = board.ahead(self.pushes[at])
                continue
            if at == self.first or self.owner[at] != self.owner[at - 1]:
                self.run_start[runs] = count
                runs += 1
            self.kept[count] = self.pushes[at]
            count += 1
        self.run_start[runs], self.runs, self.stage = count, runs, 0
        self.free_pushes = self.last - self.first - count
        for place in range(self.free_count):
            board.lift(self.free[place])

    def first_push(self, run: int) -> int:
        return int(self.kept[self.run_start[run]])

    def last_push(self, run: int) -> int:
        return int(self.kept[self.run_start[run + 1] - 1])

    def go_to(self, board: Board, stage: int) -> None:
        """Put the boxes that are not free where they stand at a stage."""
        for run in range(self.stage, stage):
            board.move(self.first_push(run) >> 2, board.ahead(self.last_push(run)))
        for run in range(self.stage - 1, stage - 1, -1):
            board.move(board.ahead(self.last_push(run)), self.first_push(run) >> 2)
        board.work += abs(stage - self.stage) // 2
        self.stage = stage

    def steps_of_run(self, board: Board, run: int) -> int:
        """The walking between a run's pushes, with the free boxes on the board; negative if they bar it."""
        first = self.first_push(run)
        box, player, steps = first >> 2, board.behind(first), 0
        for at in range(self.run_start[run], self.run_start[run + 1]):
            push = self.kept[at]
            target = board.ahead(push)
            if not board.is_free(target) or (walked := board.steps_between(player, board.behind(push))) < 0:
                steps = -1
                break
            board.move(box, target)
            box, player, steps = target, box, steps + walked
        board.move(box, first >> 2)
        board.work += self.run_start[run + 1] - self.run_start[run]
        return steps

    def replace(self, backwards: Table, count: int) -> None:
        """Put other pushes, which are no more and are given last first, in the window's place."""
        pushes, saved = self.pushes, self.last - self.first - count
        for at in range(count):
            pushes[self.first + at] = backwards[count - 1 - at]
        if saved:
            for at in range(self.last, self.length):
                pushes[at - saved] = pushes[at]
        self.length -= saved
