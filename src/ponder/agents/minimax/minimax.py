"""Minimax: the best move against an opponent who also plays best.

It searches one move deep, then two, and so on, and changes its mind only for a better value. So of equal wins
it takes the quickest, and of equal losses the slowest. This code runs both compiled and interpreted.
"""

import math
import numbers
from dataclasses import dataclass, field
from functools import cached_property
from math import inf
from typing import Any

from ponder.agents.decider import (
    AT_MOST,
    ESTIMATE,
    EXACT,
    NO_ACTIONS,
    UNKNOWN,
    Decider,
    Findings,
    Turn,
    no_tree,
    require_positive,
)
from ponder.agents.game_graph import graph_of
from ponder.agents.minimax.alpha_beta import (
    ENDLESS,
    GUESSES,
    NOT_FOR_MINIMAX,
    NOT_OPPOSED,
    PROVED,
    VISITS,
    AlphaBeta,
    are_opposed,
    is_proved,
    key_of,
)
from ponder.agents.minimax.reader import TableReader
from ponder.agents.minimax.retrograde import solve_backwards
from ponder.agents.survey import survey
from ponder.agents.transpositions import Table, new_table
from ponder.agents.treetop import note_top
from ponder.core.errors import GameError
from ponder.native.budget import ALLOWED, EXPANDED
from ponder.native.containers import fill, like, recycle_vectors, vector, vectors_in_use
from ponder.native.marks import PYTHON_ONLY

LONG_GAME, DEEPEST = 24, 4000  # in moves
QUICK = 8  # as a score
POSITIONS_TO_CONFIRM = 5000


@dataclass(frozen=True)
class Minimax(Decider):
    """For two players with opposed scores, and no chance. With no limit it searches to the game's end."""

    heuristic: Any = None
    depth: int | None = field(default=None, metadata=PYTHON_ONLY)
    seconds: float | None = field(default=None, metadata=PYTHON_ONLY)

    def __post_init__(self) -> None:
        require_positive("depth", self.depth, numbers.Integral)
        require_positive("seconds", self.seconds)

    # Compiled code reads these, so that one kernel serves every kind of limit.

    @cached_property
    def last_depth(self) -> int:
        return ENDLESS if self.depth is None else min(int(self.depth), DEEPEST)

    @cached_property
    def is_unlimited(self) -> bool:
        return self.depth is None and self.seconds is None

    def check(self, game: Any, state: Any) -> None:
        traits = survey(game, state, games=4, most_moves=200)
        if traits.has_chance or traits.players > 2:
            raise GameError(NOT_FOR_MINIMAX)
        try:
            scores = [(game.score(each, 0), game.score(each, 1)) for each in traits.endings]
        except LookupError:
            raise GameError(
                "Minimax needs a score for each of two players. Expectimax plays a game for one."
            ) from None
        if not all(are_opposed(*pair, sum(scores[0])) for pair in scores):
            raise GameError(NOT_OPPOSED + " Expectimax plays a game for one." * (traits.players == 1))

    def memory(self, game: Any, state: Any) -> Table:
        return new_table(key_of(game, self.heuristic, state))

    def search(self, game: Any, state: Any, memory: Table, turn: Turn) -> Findings:
        tallies, killers = vector(0), vector(0)
        fill(tallies, 2, 0)
        fill(killers, 64, 0)
        me, waiting = int(game.player(state)), vector((0.0, 0, state))
        search = AlphaBeta(
            game, self.heuristic, me, memory, turn.budget, tallies, vector(0.0), waiting, killers
        )
        memory.clear(search.key(state))
        root = Root(search, state, vector(state), vector(0), vector((0.0, 0, 0)), vector(0))
        root.list_moves()
        if self.is_unlimited and search.has_bounds():
            findings = root.solve_by_halving(turn.wants_line)
        else:
            findings = root.deepen(self.last_depth, turn.wants_line)
        if turn.wants_line:
            depth = ENDLESS if findings.is_exact or findings.depth == 0 else findings.depth
            note_top(game, state, TableReader(search, findings.is_exact, False), depth, findings)
        return findings


@dataclass(frozen=True)
class Root:
    search: AlphaBeta
    state: Any
    children: list[Any]
    order: list[int]
    """The children's numbers, the best so far first."""
    options: list[tuple[float, int, int]]
    line: list[int]

    def list_moves(self) -> None:
        """Every legal move, by its rank. One that is no candidate comes last, unless it ends the game."""
        game, mark = self.search.game, vectors_in_use()
        ranks = vector(0.0)
        self.search.mover(self.state)
        for action in game.actions(self.state):
            child, rank, at = like(self.state, game.result(self.state, action)), -inf, len(self.order)
            for other, its_rank in self.search.candidates(self.state):
                rank = float(its_rank) if other == action else rank
            ranks.append(inf if game.is_over(child) else rank)
            self.children.append(child)
            self.options.append((0.0, UNKNOWN, 0))
            self.order.append(at)
            while at > 0 and ranks[self.order[at - 1]] < ranks[self.order[at]]:
                self.order[at - 1], self.order[at], at = self.order[at], self.order[at - 1], at - 1
        recycle_vectors(mark)
        if not self.children:
            raise GameError(NO_ACTIONS)

    def findings(self, value: float, is_exact: bool, depth: int) -> Findings:
        if not self.line or self.line[0] != self.order[0]:
            fill(self.line, 1, self.order[0])
        nodes = self.search.tallies[VISITS]
        return Findings(
            self.order[0],
            self.search.as_score(value),
            is_exact,
            depth,
            nodes,
            self.options,
            self.line,
            no_tree(),
        )

    def try_moves(self, depth: int, floor: float, ceiling: float, is_noted: bool) -> float:
        """The best value among the moves that there was time for. If noted, that move goes first."""
        search, best, leader = self.search, -inf, 0
        for at in range(len(self.order)):
            move, alpha = self.order[at], max(best, floor)
            guesses, visits = search.tallies[GUESSES], search.tallies[VISITS]
            value = search.after(self.children[move], search.me, depth - (depth < ENDLESS), alpha, ceiling)
            if search.budget.is_spent() and depth > 1:
                break
            if is_noted:
                is_plain = value > alpha or depth == 1 or search.game.is_over(self.children[move])
                bound = AT_MOST if not is_plain else EXACT if search.tallies[GUESSES] == guesses else ESTIMATE
                visits = self.options[move][2] + search.tallies[VISITS] - visits
                self.options[move] = search.as_score(value), bound, visits
            if value > best:
                best, leader = value, at
            if best >= ceiling:
                break
        for at in range(leader * is_noted, 0, -1):
            self.order[at - 1], self.order[at] = self.order[at], self.order[at - 1]
        return best

    def deepen(self, last: int, wants_line: bool) -> Findings:
        search, value, depth, next_listing = self.search, -inf, 0, 0
        while depth < last:
            leader, search.tallies[GUESSES] = self.order[0], 0
            deeper = self.try_moves(depth + 1, -inf, inf, True)
            if (
                search.budget.is_spent() and depth > 0
            ):  # a search that was cut short counts if it found better
                return self.findings(value if self.order[0] == leader else deeper, False, depth)
            is_new, is_exact = deeper != value or not is_proved(value), search.tallies[GUESSES] == 0
            value, depth = deeper, depth + 1
            if wants_line and is_new:
                self.trace_line(value, depth)
            if is_exact:
                return self.findings(value, True, depth)
            # Positions may repeat, so that no depth is enough. If they are few, all can be solved together.
            visits = search.tallies[VISITS]
            if last == ENDLESS and depth >= LONG_GAME and (visits >= next_listing or depth == DEEPEST):
                mark, next_listing = vectors_in_use(), 2 * visits
                graph = graph_of(
                    search.game, self.state, 2**31 if depth == DEEPEST else 1000 + visits, search.budget
                )
                if graph.is_whole() and solve_backwards(search, graph, self.options, self.line):
                    choice, nodes = self.line[0], visits + len(graph.targets)
                    return Findings(
                        choice,
                        self.options[choice][0],
                        True,
                        depth,
                        nodes,
                        self.options,
                        self.line,
                        no_tree(),
                    )
                recycle_vectors(mark)
        return self.findings(value, wants_line and is_proved(value) and self.confirms(value, depth), depth)

    def confirms(self, value: float, depth: int) -> bool:
        """A win may not be the largest to be had. A little more search often shows that it is."""
        search, counts = self.search, self.search.budget.counts
        counts[ALLOWED] = min(counts[ALLOWED], counts[EXPANDED] + POSITIONS_TO_CONFIRM)
        while depth < DEEPEST and not search.budget.is_spent():
            depth, search.tallies[GUESSES] = depth + 1, 0
            if self.try_moves(depth, -inf, inf, False) != value:
                return False
            if search.tallies[GUESSES] == 0:
                return not search.budget.is_spent()
        return False

    def solve_by_halving(self, wants_line: bool) -> Findings:
        """With bounds, ask only whether the score is above some number, which cuts off far more."""
        search = self.search
        least, most = search.bounds(self.state)
        low, high = int(least / PROVED), int(most / PROVED)
        while low < high and not search.budget.is_spent():
            middle = next_question(low, high)
            found = search.value(self.state, ENDLESS, middle * PROVED, (middle + 1) * PROVED)
            low, high = (
                (low, int(found / PROVED)) if found <= middle * PROVED else (int(found / PROVED), high)
            )
        value = low * PROVED
        self.try_moves(ENDLESS, value - PROVED, value, True)
        is_exact = not search.budget.is_spent()
        for move in range(len(self.options) * is_exact):
            if self.options[move][1] == UNKNOWN:
                self.options[move] = float(low), AT_MOST, 0
        if wants_line and is_exact:
            self.trace_line(value, ENDLESS)
        return self.findings(value, is_exact, 0)

    def trace_line(self, value: float, depth: int) -> None:
        """Follow the moves that keep the value. The table has most of the answers."""
        search, game = self.search, self.search.game
        state = self.children[self.order[0]]
        fill(self.line, 1, self.order[0])
        while (depth := depth - (depth < ENDLESS)) > 0 and not game.is_over(state):
            mover, length = search.mover(state), len(self.line)
            wanted = value if mover == search.me else -value
            for move, action in enumerate(game.actions(state)):
                child, just_below = like(state, game.result(state, action)), math.nextafter(wanted, -inf)
                if search.after(child, mover, depth - (depth < ENDLESS), just_below, wanted) >= wanted:
                    if not search.budget.is_spent():
                        self.line.append(move)
                        state = child
                    break
            if len(self.line) == length:
                break


def next_question(low: int, high: int) -> int:
    """Quick wins and losses are cheap to rule out, so they come first. Then it works outwards from a draw."""
    if low <= -QUICK and low < 2 * min(high, 0):
        return low // 2
    if high >= QUICK and high > 2 * max(low, 0):
        return high // 2
    return low if low >= 0 else min(0, high - 1)
