"""Plays a game both compiled and interpreted, and reports any difference."""

import math
import time
from contextlib import suppress
from typing import Any

from ponder.agents.sampling import as_state, walks
from ponder.agents.search import estimate_of, step_cost
from ponder.core.errors import CompileError
from ponder.core.game import CHANCE, name_of
from ponder.core.values import strict_numpy
from ponder.native import origins
from ponder.native.containers import like, settled, settled_in_play, vector, write_numbers
from ponder.native.kernels import Call
from ponder.native.workspace import Workspace

WALKS, STEPS, SECONDS = 12, 25, 0.3
TOLERANCE = 1e-6  # NumPy's 32-bit floats round sooner in the interpreter
PARTS = ("is_goal()", "the heuristic", "the number of actions", "result()", "cost()")
PARTS_IN_PLAY = ("is_over()", "score() or the heuristic", "player()", "a move")
Numbers = list[tuple[int, float]]


def _observe(game: Any, heuristic: Any, given: Any) -> tuple[Numbers, ...]:
    """All that a solver learns from one state, as numbers, in the order of PARTS."""
    state = settled(game, given)
    goal, estimate, count = vector((0, 0.0)), vector((0, 0.0)), vector((0, 0.0))
    results, costs = vector((0, 0.0)), vector((0, 0.0))
    write_numbers(goal, bool(game.is_goal(state)))
    write_numbers(estimate, estimate_of(heuristic, game, state))
    for action in game.actions(state):
        write_numbers(results, like(state, game.result(state, action)))
        write_numbers(costs, step_cost(game, state, action))
    write_numbers(count, len(costs))
    return goal, estimate, count, results, costs


def _observe_in_play(game: Any, heuristic: Any, given: Any) -> tuple[Numbers, ...]:
    """The same for a decider, in the order of PARTS_IN_PLAY."""
    state = settled_in_play(game, given)
    over, worth, mover, results = vector((0, 0.0)), vector((0, 0.0)), vector((0, 0.0)), vector((0, 0.0))
    write_numbers(over, bool(game.is_over(state)))
    if game.is_over(state):
        write_numbers(worth, game.score(state, 0))
        return over, worth, mover, results
    write_numbers(mover, game.player(state))
    if hasattr(game, "outcomes") and game.player(state) == CHANCE:
        for outcome, probability in game.outcomes(state):
            write_numbers(results, like(state, game.result(state, outcome)))
            write_numbers(results, probability)
    else:
        write_numbers(worth, 0 if heuristic is None else heuristic(game, state, game.player(state)))
        for action in game.actions(state):
            write_numbers(results, like(state, game.result(state, action)))
    return over, worth, mover, results


def _observation(game: Any, heuristic: Any, state: Any, in_play: bool) -> Call:
    call = Call(_observe_in_play if in_play else _observe, game, heuristic, as_state(game, state))
    call.load(type(game).__name__)
    return call


def difference(game: Any, heuristic: Any, state: Any, in_play: bool = False) -> str:
    """How the compiled game departs from the interpreted one in this state; empty if it does not."""
    call = _observation(game, heuristic, state, in_play)
    with Workspace() as workspace:
        compiled = [workspace.read(each, "i8,f8") for each in call.run(workspace)]
    with strict_numpy():
        interpreted = (_observe_in_play if in_play else _observe)(game, heuristic, state)
    for part, fast, slow in zip(PARTS_IN_PLAY if in_play else PARTS, compiled, interpreted, strict=True):
        ours, theirs = ([whole or fraction for whole, fraction in each] for each in (fast, slow))
        if len(ours) != len(theirs) or not all(map(_alike, ours, theirs)):
            return f"{part} gives {_brief(ours)} compiled, but {_brief(theirs)} interpreted"
    return ""


def _alike(first: float, second: float) -> bool:
    both_floats = isinstance(first, float) and isinstance(second, float)
    return first == second or (both_floats and math.isclose(first, second, rel_tol=TOLERANCE))


def _brief(numbers: list[float]) -> str:
    return " ".join(f"{number or 0}" for number in numbers[:40]) + " ..." * (len(numbers) > 40)


def require(game: Any, heuristic: Any, start: Any, in_play: bool = False) -> None:
    """Refuse a game that acts differently when compiled."""
    if all(part is None or origins.is_built_in(part) for part in (game, heuristic)):
        return  # Ponder's tests compare its own worlds
    _observation(game, heuristic, start, in_play)
    deadline = time.perf_counter() + SECONDS
    refusal = None
    # A walk may stray where the search never goes, so an error on it is no fault yet.
    with suppress(Exception):
        for state, taken in walks(game, start, WALKS, STEPS * (1 + 3 * in_play), in_play):
            if time.perf_counter() > deadline or (
                refusal := _refusal(game, heuristic, state, taken, in_play)
            ):
                break
    if refusal:
        raise refusal


def _refusal(game: Any, heuristic: Any, state: Any, taken: list[Any], in_play: bool) -> CompileError | None:
    route = f"after {', '.join(name_of(game, action) for action in taken)}" if taken else "at the start"
    situation = f"{route}, in the state {state!r}"
    try:
        found = difference(game, heuristic, state, in_play)
    except CompileError as error:  # a tuple changed its length, which shows only as the code runs
        code = game.result.__code__
        return CompileError(f"{code.co_filename}:{code.co_firstlineno}: {situation}, {error}")
    if not found:
        return None
    return CompileError(
        f"{type(game).__name__} acts differently when it is compiled: {situation}, {found}. "
        "Look for chance, a set's order, NumPy's small ints, or something changed in place."
    )
