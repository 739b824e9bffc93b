"""Chooses how a level is solved: a search by pushes, then shortening, then steps, which are replayed."""

import functools
import time
from dataclasses import replace

from ponder.agents.astar import AStar
from ponder.agents.breadth_first import BreadthFirst
from ponder.agents.fess import FESS
from ponder.agents.idastar import IDAStar
from ponder.agents.stages import left_after, solve_in_stages, with_work_of
from ponder.core.errors import InputError, PonderError
from ponder.core.plan import Plan
from ponder.worlds.sokoban import portfolio, quick
from ponder.worlds.sokoban.level import Level
from ponder.worlds.sokoban.lurd import replay
from ponder.worlds.sokoban.matching import matching
from ponder.worlds.sokoban.pushes import Pushes
from ponder.worlds.sokoban.rules import Position, Sokoban
from ponder.worlds.sokoban.shortening import shorten
from ponder.worlds.sokoban.steps import Trail, directions_of, moves_of, pushes_of
from ponder.worlds.sokoban.stuck import WALLED_OFF, why_stuck
from ponder.worlds.world import Request

NO_WAY = "No order of pushes puts every box on a goal."

Route = Plan[Position, int]  # of steps, or of pushes: each `4 * the box's square + direction`


def solve(game: Sokoban, state: Position | None, request: Request) -> Route:
    """A plan of single steps. Its cost counts pushes, or all moves if the setting `optimal` is "moves"."""
    if not game.is_sound:
        return Plan("unsolvable", message=WALLED_OFF)
    start, optimal = state or game.start(), request.settings.get("optimal")
    improve = request.settings.get("improve") or 0.0
    is_default = isinstance(request.solver, FESS | None) and request.heuristic in (None, matching)
    known = [] if request.known is None else [replay(game.level, request.known).lurd]
    if known and not optimal:  # a replay shows that moves solve the level, but not that they are the fewest
        plan: Route = Plan("solved", pushes_of(game, start, known[0]))
        if not improve:
            return _checked(game, start, plan, known[0], optimal)
        if (tried := quick.solve(game, start, request.limits)).optimal:
            plan = tried
    elif optimal or not is_default:
        plan = _search_as_asked(game, start, request)
    else:
        plan = _search(game, start, request)
    if plan.status != "solved":
        return plan
    if not plan.optimal and (improve or is_default):
        plan = _shortened(game, start, plan, left_after(plan, request.limits).seconds, improve)
    moves = min([*known, moves_of(game, start, plan.actions)], key=lambda each: _length(each, optimal))
    return _checked(game, start, plan, moves, optimal)


def _search(game: Sokoban, start: Position, request: Request) -> Route:
    """The portfolio is slow to compile, so it is left alone where something smaller has the answer."""
    plan, limits = quick.solve(game, start, request.limits), request.limits
    if plan.status != "solved" and (reason := why_stuck(game, start)):
        return replace(plan, status="unsolvable", message=reason)
    if plan.status == "limit" and not limits.reached(plan.seconds, plan.expanded):
        plan = with_work_of(plan, portfolio.solve(game, start, left_after(plan, limits), request.threads))
    if plan.status == "limit":
        return replace(plan, message=limits.reached(plan.seconds, plan.expanded) or plan.message)
    return replace(plan, message=NO_WAY) if plan.status == "unsolvable" else plan


def _search_as_asked(game: Sokoban, start: Position, request: Request) -> Route:
    solver, optimal = request.solver or AStar(request.heuristic or matching), request.settings.get("optimal")
    is_exact = isinstance(solver, AStar | IDAStar) and getattr(solver, "weight", 1) <= 1
    if optimal and not is_exact and not (optimal == "pushes" and isinstance(solver, BreadthFirst)):
        raise InputError(f"That solver cannot promise the fewest {optimal}. Use astar or idastar.")
    search = Pushes(game.level, count_moves=optimal == "moves")
    plan = solve_in_stages(search, search.simplest(start), [(solver, None)], request.limits)
    return replace(plan, actions=[4 * push.box + push.direction for push in plan.actions], states=[])


def _shortened(game: Sokoban, start: Position, plan: Route, seconds: float | None, improve: float) -> Route:
    _load_shortening()
    started = time.perf_counter()
    pushes = shorten(game, start, plan.actions, seconds, improve)
    return replace(plan, actions=pushes, seconds=plan.seconds + time.perf_counter() - started)


@functools.cache
def _load_shortening() -> None:
    """On a tiny level, so that compiling is no part of any real one's time."""
    game = Sokoban(Level.parse(["######", "#@$ .#", "######"]))
    shorten(game, game.start(), pushes_of(game, game.start(), "RR"), None)


def _length(moves: str, optimal: str | None) -> tuple[int, int]:
    pushes = sum(map(str.isupper, moves))
    return (len(moves), pushes) if optimal == "moves" else (pushes, len(moves))


def _checked(game: Sokoban, start: Position, plan: Route, moves: str, optimal: str | None) -> Route:
    """The plan as steps, once they have been played on the board by code that no solver shares."""
    played = replay(game.level_at(start), moves)
    if not played.solved:
        raise PonderError(f"A fault in Ponder: its solution fails when it is played. {played.message}")
    cost = played.moves if optimal == "moves" else played.pushes
    return replace(plan, actions=[*directions_of(moves)], states=Trail(game, start, played.lurd), cost=cost)


def lurd(plan: Route) -> str:
    """A plan from `solve` in the usual notation, pushes in upper case."""
    return plan.states.moves if isinstance(plan.states, Trail) else ""
