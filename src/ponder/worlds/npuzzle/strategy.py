"""Chooses how to solve a board by its size."""

from collections.abc import Iterator
from typing import Any

from ponder.agents.beam import Beam
from ponder.agents.idastar import IDAStar
from ponder.agents.stages import Stage, solve_in_stages
from ponder.core.game import Heuristic
from ponder.core.plan import Plan
from ponder.worlds.npuzzle.board import why_unsolvable
from ponder.worlds.npuzzle.heuristics import linear_conflict, manhattan
from ponder.worlds.npuzzle.packing import State
from ponder.worlds.npuzzle.patterns import pattern_database
from ponder.worlds.npuzzle.rules import NPuzzle
from ponder.worlds.world import Request

NEARLY_SOLVED = 24  # by Manhattan; such a board seldom needs the tables
QUICK_TRY, LONG_TRY = 5_000_000, 20_000_000  # nodes
BEAM_EFFORT = 6_000_000  # the width times the cells squared, as a plan's length and a node's cost both grow


def best_heuristic(game: NPuzzle) -> Heuristic:
    cells = game.rows * game.columns
    return manhattan if cells <= 10 else pattern_database if cells <= 16 else linear_conflict


def solve(game: NPuzzle, state: State | None, request: Request) -> Plan[Any, Any]:
    start = game.start() if state is None else state
    if not game.can_reach_goal(start):
        return Plan("unsolvable", message=why_unsolvable(game.board_of(start), game.target))
    stages = [(request.solver, None)] if request.solver else _stages(game, start, request.heuristic)
    return solve_in_stages(game, start, stages, request.limits)


def _stages(game: NPuzzle, start: State, chosen: Heuristic | None) -> Iterator[Stage]:
    cells, heuristic = game.rows * game.columns, chosen or best_heuristic(game)
    if cells <= 16:
        if not chosen and heuristic is pattern_database and manhattan(game, start) <= NEARLY_SOLVED:
            yield IDAStar(manhattan), QUICK_TRY
        # A long, narrow board can take hours to solve optimally.
        yield IDAStar(heuristic), None if cells <= 12 or game.rows == game.columns else LONG_TRY
    width, layers = BEAM_EFFORT // cells**2, cells * (game.rows + game.columns)
    while True:
        # A beam can get lost near the goal, where tiles must leave their homes. A wider one starts afresh.
        yield Beam(heuristic, width), width * layers
        width, layers = 2 * width, layers * 5 // 4
