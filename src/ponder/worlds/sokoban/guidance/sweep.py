"""Breadth-first search by single pushes or pulls, over the footprints of one end of the level.

Small dense levels give the features no hold, and each new search repeats the last. A sweep plays every move
of every footprint just once, and takes up where it left off. So in the end the two ends must meet.
"""

from collections.abc import Iterator

from ponder.agents.search import LIMIT, SOLVED, UNSOLVABLE
from ponder.native.bitsets import flip, members
from ponder.native.budget import Budget
from ponder.worlds.sokoban.board import NOWHERE, Board
from ponder.worlds.sokoban.corrals import boxes_worth_pushing
from ponder.worlds.sokoban.floor import FAR, Squares, walk
from ponder.worlds.sokoban.freeze import is_frozen_off_goal
from ponder.worlds.sokoban.groups import dead_member
from ponder.worlds.sokoban.guidance.game import MacroGame
from ponder.worlds.sokoban.guidance.meeting import code_of, key_of
from ponder.worlds.sokoban.macros import ANYWHERE
from ponder.worlds.sokoban.rules import Position


def sweep(game: MacroGame, board: Board, boxes: Squares, budget: Budget) -> tuple[int, int]:
    """The status, and a player. If it is SOLVED, the ends meet at that player and `boxes`, which is scratch.

    Only the quickest tests of deadlock are made: here the others cost more time than they save.
    """
    footprints, deadlocks = game.footprints, game.deadlocks
    while footprints.backlog():
        if footprints.is_full() or not budget.expand():
            return LIMIT, ANYWHERE
        row, player = footprints.take_next(boxes)
        key = key_of(boxes)
        if game.oncoming.may_hold(key) and game.is_goal(Position(player, boxes)):
            return SOLVED, player
        for box, target, stand in _moves(game, board, Position(player, boxes)):
            budget.generate(1)
            flip(boxes, box)
            flip(boxes, target)
            if game.aim.pulls or not is_frozen_off_goal(game.floor, boxes, target):
                board.move(box, target)
                child = Position(min(board.queue[at] for at in range(board.walk(stand, NOWHERE))), boxes)
                board.move(target, box)
                if dead_member(deadlocks.groups, boxes, child.player, deadlocks.listed) < 0:
                    child_key = key ^ code_of(box) ^ code_of(target)
                    footprints.add(child, child_key, row)
                    if game.oncoming.may_hold(child_key) and game.is_goal(child):
                        return SOLVED, child.player
            flip(boxes, box)
            flip(boxes, target)
    return UNSOLVABLE, ANYWHERE


def _moves(game: MacroGame, board: Board, position: Position) -> Iterator[tuple[int, int, int]]:
    """Sets the board up. Each move is a box, where it goes, and where the player then stands."""
    floor, boxes, pulls = game.floor, position.boxes, game.aim.pulls
    board.clear()
    for box in members(boxes):
        board.put(box)
    steps = walk(floor, boxes, max(position.player, 0))[0]
    for box in members((boxes if pulls else boxes_worth_pushing(floor, boxes, steps)).copy()):
        for side in range(4):
            near = int(floor.beside[box, side])
            target = near if pulls else int(floor.beside[box, side ^ 1])
            stand = int(floor.beside[target, side])
            is_in_reach = board.is_free(near) and (position.player == ANYWHERE or steps[near] != FAR)
            if is_in_reach and board.is_free(stand if pulls else target) and not game.aim.dead[target]:
                yield box, target, stand
