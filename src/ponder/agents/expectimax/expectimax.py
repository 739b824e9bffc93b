"""Expectimax: the move that is best on average, where chance has a say.

A player's position is worth its best move, and chance's is worth the mean of its outcomes. `lookahead.py` has
that recursion; this file chooses how deep to run it. This code runs both compiled and interpreted.
"""

import copy
import numbers
from dataclasses import dataclass, field
from functools import cached_property
from math import inf
from typing import Any

from ponder.agents.decider import ESTIMATE, EXACT, Decider, Findings, Turn, no_tree, require_positive
from ponder.agents.expectimax.lookahead import (
    IS_ABANDONED,
    MOST_DRAWS,
    NOT_OPPOSED,
    PROOF,
    TOO_MANY_PLAYERS,
    Lookahead,
    are_opposed,
    children,
    is_players_turn,
    nothing_seen,
    required,
)
from ponder.agents.expectimax.ratings import (
    LOST,
    MINE,
    NEVER,
    WON,
    Rating,
    a_move_before,
    is_preferred,
    no_choice,
    with_choice,
)
from ponder.agents.expectimax.reader import RatingReader
from ponder.agents.expectimax.value_iteration import Solution, lasting_solution, solve_whole_game
from ponder.agents.survey import Traits, survey
from ponder.agents.transpositions import Table, new_table
from ponder.agents.treetop import note_top
from ponder.core.errors import GameError, InputError
from ponder.native.budget import EXPANDED
from ponder.native.containers import fill, recycle_vectors, vector, vectors_in_use
from ponder.native.marks import PYTHON_ONLY

DEEPEST = 5000  # calls, which the stack must hold
LONG_GAME = 200  # calls. A game that goes deeper may well be going round in circles
TABLE_BYTES, TABLE_BYTES_A_SECOND = 2**28, 2**25
TOO_DEEP = "The game goes on too long for that depth. Give a smaller one, or none to solve the whole game."


@dataclass(frozen=True)
class Expectimax(Decider):
    """For one player, or two with opposed scores. With no limit it searches to the game's end.

    `depth` counts players' moves. With `seconds` or `nodes` it searches one move deep, then two, and so on.
    It starts no search that looks likely to take it past `nodes` positions, which adapts the depth to the
    position and, unlike a clock, always gives the same move. A position whose probability is below `cutoff`
    is rated by the heuristic, however much depth is left.
    """

    heuristic: Any = None
    depth: int | None = field(default=None, metadata=PYTHON_ONLY)
    seconds: float | None = field(default=None, metadata=PYTHON_ONLY)
    cutoff: float = field(default=0.0, metadata=PYTHON_ONLY)
    nodes: int | None = field(default=None, metadata=PYTHON_ONLY)
    has_rival: bool = field(default=False, init=False, repr=False)

    def __post_init__(self) -> None:
        require_positive("depth", self.depth, numbers.Integral)
        require_positive("seconds", self.seconds)
        require_positive("nodes", self.nodes, numbers.Integral)
        if not (isinstance(self.cutoff, numbers.Real) and 0 <= self.cutoff <= 1):
            raise InputError(f"cutoff must be a probability, from 0 to 1, not {self.cutoff!r}.")

    # Compiled code reads these, so that one kernel serves every kind of limit.

    @cached_property
    def last_depth(self) -> int:
        return NEVER - 1 if self.depth is None else min(int(self.depth), NEVER - 1)

    @cached_property
    def most_seconds(self) -> float:
        return inf if self.seconds is None else float(self.seconds)

    @cached_property
    def most_nodes(self) -> float:
        return inf if self.nodes is None else float(self.nodes)

    @cached_property
    def least_likelihood(self) -> float:
        return float(self.cutoff)

    @cached_property
    def is_unlimited(self) -> bool:
        return self.depth is None and self.seconds is None and self.nodes is None

    def check(self, game: Any, state: Any) -> None:
        traits = _traits(game, state)
        if traits.players > 2:
            raise GameError(TOO_MANY_PLAYERS)
        sums = [game.score(end, 0) + game.score(end, 1) for end in traits.endings if traits.players == 2]
        if not all(are_opposed(each, sums[0]) for each in sums):
            raise GameError(NOT_OPPOSED)

    def fitted(self, game: Any, state: Any) -> Decider:
        fitted = copy.copy(self)
        players = _traits(game, state).players
        if players == 1 and hasattr(game, "start") and not hasattr(game, "players"):
            players = _traits(game, game.start()).players  # the rival may have no move left in this state
        vars(fitted)["has_rival"] = players == 2
        return fitted

    def memory(self, game: Any, state: Any) -> tuple[Table, Solution]:
        # The clock cannot interrupt the table as it grows, so a short search must keep it small.
        most_bytes = int(min(self.most_seconds * TABLE_BYTES_A_SECOND, TABLE_BYTES))
        return new_table((state, PROOF), most_bytes), lasting_solution(state)

    def search(self, game: Any, state: Any, memory: tuple[Table, Solution], turn: Turn) -> Findings:
        table, solution = memory
        if turn.is_first:
            solution.solved_for.clear()
        me, cutoff, seen = int(game.player(state)), self.least_likelihood, nothing_seen()
        lookahead = Lookahead(game, self.heuristic, cutoff, me, self.has_rival, table, turn.budget, seen)
        lookahead.forget(state)
        root = Root(lookahead, state, vector((0.0, 0, 0)), vector(0))

        is_unlimited, last, most_nodes = self.is_unlimited, self.last_depth, self.most_nodes
        is_deepening = self.most_seconds < inf or most_nodes < inf
        depth, reached, rating, cost = 1, 0, no_choice(MINE), 0
        node = solution.node_of(state, me)
        while node < 0:  # the first search is one move deep, so that even one cut short has an answer
            before = root.nodes()
            found = root.choose(depth, LONG_GAME if is_unlimited else DEEPEST)
            if seen[IS_ABANDONED]:
                break
            rating, reached, growth = found, depth, (root.nodes() - before) / max(cost, 1)
            cost = root.nodes() - before
            if rating.height < NEVER or depth == last or root.nodes() + cost * growth > most_nodes:
                break
            if turn.wants_line and self.most_seconds < inf:
                root.extend_line(depth)  # there will be no time for it later
            depth = depth + 1 if is_deepening else last

        if seen[IS_ABANDONED] and not turn.budget.is_spent() and not is_deepening:
            if not is_unlimited:
                raise GameError(TOO_DEEP)
            solve_whole_game(lookahead, state, solution)
            node = solution.node_of(state, me)
        value, is_exact, is_whole = rating.value, rating.height < NEVER, node >= 0
        if is_whole:
            solution.describe(node, root.options, root.line)
            value, bound, _ = root.options[root.line[0]]
            is_exact = bound == EXACT
        if turn.wants_line and not is_whole:
            root.extend_line(reached)
        findings = root.findings(value, is_exact, 0 if is_whole else min(reached, rating.height))
        if turn.wants_line:
            place = (last if is_whole else reached) * MOST_DRAWS
            note_top(game, state, RatingReader(lookahead, False), place, findings)
        return findings


def _traits(game: Any, state: Any) -> Traits:
    return survey(game, state, games=8, most_moves=200)


@dataclass(frozen=True)
class Root:
    """The position to decide, with what the last finished search found."""

    lookahead: Lookahead
    state: Any
    options: list[tuple[float, int, int]]
    line: list[int]

    def nodes(self) -> int:
        return int(self.lookahead.budget.counts[EXPANDED]) + 1

    def findings(self, value: float, is_exact: bool, depth: int) -> Findings:
        return Findings(
            self.line[0], value, is_exact, depth, self.nodes(), self.options, self.line, no_tree()
        )

    def rate_moves(self, state: Any, depth: int, room: int, moves: list[tuple[Rating, int]]) -> Rating:
        """The state's rating. `moves` gets each move's, with its visits."""
        side = self.lookahead.side_of(state)
        best = no_choice(side)
        moves.clear()
        for child in children(self.lookahead.game, state):
            before = self.nodes()
            rating = self.lookahead.rate(child, depth - 1, 1.0, 0, room)
            moves.append((rating, self.nodes() - before + 1))
            best = with_choice(best, rating, side)
        return a_move_before(required(best))

    def choose(self, depth: int, room: int) -> Rating:
        """Search to one depth. If that is abandoned, the options and the line stay as they were."""
        lookahead, mark, moves = self.lookahead, vectors_in_use(), vector((no_choice(MINE), 0))
        lookahead.free_heuristic(self.state)
        rating = self.rate_moves(self.state, depth, room, moves)
        choice = favourite(moves, MINE)
        # A heuristic on a larger scale than the scores may outbid a certain win, or look worse than a loss.
        is_decisive = lookahead.has_rival and (rating.fate == WON or moves[choice][0].fate == LOST)
        if is_decisive and lookahead.heuristic is not None and rating.height == NEVER:
            spared = favourite_not_lost(moves)
            lookahead.tame_heuristic(self.state)
            rating = self.rate_moves(self.state, depth, room, moves)
            choice = favourite(moves, MINE)
            if not is_preferred(moves[choice][0], moves[spared][0], MINE):
                choice = spared  # taming makes many values equal
        if not lookahead.seen[IS_ABANDONED]:
            self.note(moves, choice)
        recycle_vectors(mark)
        return rating

    def note(self, moves: list[tuple[Rating, int]], choice: int) -> None:
        if not self.options:
            fill(self.options, len(moves), (0.0, ESTIMATE, 0))
        for at in range(len(moves)):
            rating, visits = moves[at]
            self.options[at] = (
                rating.value,
                EXACT if rating.height < NEVER else ESTIMATE,
                self.options[at][2] + visits,
            )
        fill(self.line, 1, choice)

    def extend_line(self, depth: int) -> None:
        """Follow the best moves until chance is to move. The table has most of the answers."""
        lookahead, mark, moves = self.lookahead, vectors_in_use(), vector((no_choice(MINE), 0))
        state = self.state
        for at in range(depth):
            state = child_at(lookahead.game, state, self.line[at])
            if at + 1 < len(self.line):
                continue
            if at + 1 == depth or not is_players_turn(lookahead.game, state):
                break
            self.rate_moves(state, depth - at - 1, DEEPEST, moves)
            if lookahead.seen[IS_ABANDONED]:
                break
            self.line.append(favourite(moves, lookahead.side_of(state)))
        recycle_vectors(mark)


def favourite(moves: list[tuple[Rating, int]], side: int) -> int:
    choice = 0
    for at in range(1, len(moves)):
        if is_preferred(moves[at][0], moves[choice][0], side):
            choice = at
    return choice


def favourite_not_lost(moves: list[tuple[Rating, int]]) -> int:
    choice = 0
    for at in range(1, len(moves)):
        rating, best = moves[at][0], moves[choice][0]
        if best.fate == LOST or (rating.fate != LOST and rating.value > best.value):
            choice = at
    return choice


def child_at(game: Any, state: Any, choice: int) -> Any:
    for at, child in enumerate(children(game, state)):
        if at == choice:
            return child
    return state
