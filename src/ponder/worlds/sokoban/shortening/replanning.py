"""A* for the best way to play a window: at each turn, push a free box or play the next run."""

from heapq import heappop, heappush

import numpy as np

from ponder.core import bits, chance
from ponder.native.marks import stateful
from ponder.worlds.sokoban.board import NOWHERE, UNREACHED, Board
from ponder.worlds.sokoban.shortening.bounds import Bounds
from ponder.worlds.sokoban.shortening.window import MOST_FREE, Window

NEXT_RUN = -1  # as an action
NODE_BITS, STEP_BITS = 16, 22
MOST_STEPS = 2**STEP_BITS - 1


@stateful
class Replanner:
    """A node is a stage, the free boxes' squares and the player's. Its cost counts the free boxes' pushes.

    If it `counts_steps`, walking breaks ties. If not, nodes that differ only by a walk are the same, and a
    way with as many pushes as before is taken too: it changes the order, which may let a later window gain.
    """

    def __init__(self, nodes: int, pushes: int) -> None:
        room = 1 << min(nodes.bit_length(), NODE_BITS)
        self.stage, self.player, self.cost, self.steps, self.parent, self.action = np.empty(
            (6, room), np.int32
        )
        self.boxes, self.child = np.empty((room, MOST_FREE), np.int32), np.zeros(MOST_FREE, np.int32)
        self.closed = np.zeros(room, np.int64)  # hashes. One that is overwritten only costs work
        self.backwards = np.zeros(pushes, np.int32)
        self.count = self.searches = self.old_steps = 0
        self.counts_steps = False

    def replan(self, board: Board, window: Window, bounds: Bounds, work: int) -> None:
        """Change the window if a way that is as good is found within some work."""
        self.old_steps = min(window.count_steps(board), MOST_STEPS) if self.counts_steps else 0
        window.cut_into_runs(board)
        if not bounds.has_room_for(window):
            return
        bounds.measure(board, window)
        self.searches += 1
        for place in range(window.free_count):
            self.boxes[0, place] = window.free[place]
        self.stage[0], self.player[0], self.cost[0], self.steps[0], self.count = 0, window.player, 0, 0, 1
        heap, end = [2**NODE_BITS - 1], board.work + work
        while heap and board.work < end and self.count + 4 * MOST_FREE + 1 < len(self.stage):
            node = ~heappop(heap) & 2**NODE_BITS - 1
            board.work += 15
            if self._expand(board, window, bounds, heap, node):
                self._adopt(window, node)
                return

    def _expand(self, board: Board, window: Window, bounds: Bounds, heap: list[int], node: int) -> bool:
        """Queue a node's children, unless it ends the window well: then return True."""
        stage, count, child = self.stage[node], window.free_count, self.child
        for place in range(count):
            child[place] = self.boxes[node, place]
        code = self._hash(stage, count)
        if self._is_closed(code + self.player[node]):
            return False
        window.go_to(board, stage)
        for place in range(count):
            board.put(child[place])
        board.walk(self.player[node], NOWHERE)
        self._close(board, window, code, node)
        if stage == window.runs and bounds.pushes_left(stage, child, count) == 0:
            walked = 0 if window.exit == NOWHERE else board.steps_to(window.exit)
            if walked != UNREACHED and self._is_hopeful(window, self.cost[node], self.steps[node] + walked):
                return True
        to_run = board.steps_to(board.behind(window.first_push(stage))) if stage < window.runs else UNREACHED
        for choice in range(4 * count):
            place = choice >> 2
            box = child[place]
            push = 4 * box + (choice & 3)
            if (walked := board.steps_to(board.behind(push))) != UNREACHED and board.is_free(
                board.ahead(push)
            ):
                child[place] = board.ahead(push)
                self._add(board, window, bounds, heap, node, push, walked)
                child[place] = box
        if to_run != UNREACHED and (walked := window.steps_of_run(board, stage)) >= 0:
            self._add(board, window, bounds, heap, node, NEXT_RUN, to_run + walked)
        for place in range(count):
            board.lift(child[place])
        return False

    def _add(
        self,
        board: Board,
        window: Window,
        bounds: Bounds,
        heap: list[int],
        parent: int,
        action: int,
        walked: int,
    ) -> None:
        count, is_run = window.free_count, action == NEXT_RUN
        stage, cost = self.stage[parent] + is_run, self.cost[parent] + (not is_run)
        player = (window.last_push(stage - 1) if is_run else action) >> 2
        steps = self.steps[parent] + walked if self.counts_steps else 0
        if self._is_closed(self._hash(stage, count) + player):
            return
        left = bounds.pushes_left(stage, self.child, count)
        board.work += 6 + (count << count) // 4
        if self._is_hopeful(window, cost + left, steps):
            node, self.count = self.count, self.count + 1
            self.stage[node], self.player[node], self.cost[node], self.steps[node] = (
                stage,
                player,
                cost,
                steps,
            )
            self.parent[node], self.action[node] = parent, action
            for place in range(count):
                self.boxes[node, place] = self.child[place]
            tie = steps if self.counts_steps else window.runs - stage
            rank = cost + left << STEP_BITS | min(tie, MOST_STEPS)
            heappush(heap, rank << NODE_BITS | ~node & 2**NODE_BITS - 1)  # the newest of equals comes first

    def _is_hopeful(self, window: Window, pushes: int, steps: int) -> bool:
        is_tie_won = not self.counts_steps or steps < self.old_steps
        return pushes < window.free_pushes + is_tie_won

    def _hash(self, stage: int, count: int) -> int:
        """Of `child`, in any order. Add the player's square. Each search has its own, to save clearing."""
        code = chance.word(self.searches, stage)
        for place in range(count):
            code ^= chance.word(0, self.child[place])
        return bits.shift_right(code, 2)

    def _is_closed(self, code: int) -> bool:
        return bool(self.closed[code & len(self.closed) - 1] == code)

    def _close(self, board: Board, window: Window, code: int, node: int) -> None:
        """A node's player is beside a free box or where a run ended, so only those squares need closing."""
        closed, mask = self.closed, len(self.closed) - 1
        closed[code + self.player[node] & mask] = code + self.player[node]
        if not self.counts_steps:
            after_run = window.last_push(window.stage - 1) >> 2 if window.stage else window.player
            for side in range(-1, 4 * window.free_count):
                square = board.beside[self.child[side >> 2], side & 3] if side >= 0 else after_run
                if board.is_reached(square):
                    closed[code + square & mask] = code + square

    def _adopt(self, window: Window, node: int) -> None:
        count = 0
        while node:
            if self.action[node] == NEXT_RUN:
                stage = self.stage[node]
                for at in range(window.run_start[stage] - 1, window.run_start[stage - 1] - 1, -1):
                    self.backwards[count] = window.kept[at]
                    count += 1
            else:
                self.backwards[count] = self.action[node]
                count += 1
            node = self.parent[node]
        window.replace(self.backwards, count)
