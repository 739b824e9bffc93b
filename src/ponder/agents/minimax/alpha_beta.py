"""Alpha-beta search: a position's value, skipping the moves that cannot change it.

A value is for the player to move, so a child's is negated whenever the turn passes. This code runs both
compiled and interpreted.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf
from typing import Any

from ponder.agents.decider import AT_LEAST, AT_MOST, EXACT, NO_ACTIONS
from ponder.agents.search import NOT_A_NUMBER
from ponder.agents.transpositions import EMPTY, Table
from ponder.core.errors import GameError
from ponder.native.budget import Budget
from ponder.native.containers import like

# A win counts its margin times this, which outranks any estimate. A power of two changes no digit.
PROVED, LARGEST_ESTIMATE = 2.0**600, 2.0**200
ENDLESS = 2**20  # as a depth
NOT_FOR_MINIMAX = (
    "Minimax plays games of two players and no chance. Expectimax takes chance, and MCTS any game."
)
NOT_OPPOSED = "Minimax needs opposed scores, which add up to the same in every ending. MCTS plays any game."

# A note in the table: the depth, the best move, whether no estimate entered, and the kind of bound.
DEPTH_SHIFT, MOVE_SHIFT, MOVE_MASK, IS_COMPLETE, BOUND_MASK = 24, 3, 2**21 - 1, 4, 3
GUESSES, VISITS = range(2)


@dataclass(frozen=True)
class AlphaBeta:
    game: Any
    heuristic: Any
    me: int
    """The player at the root, whom the heuristic is asked about."""
    table: Table
    budget: Budget
    tallies: list[int]
    """GUESSES grows whenever an estimate enters a value. VISITS counts positions."""
    totals: list[float]
    """What the two scores add up to, once an ending has been met."""
    waiting: list[tuple[float, int, Any]]
    """A stack of ranked moves, for all the positions on the path."""
    killers: list[int]
    """By depth: the move that last caused a cut-off."""

    def value(self, state: Any, depth: int, alpha: float, beta: float) -> float:
        """Exact if it is between alpha and beta, and otherwise a bound. The game is not over."""
        game, tallies, table = self.game, self.tallies, self.table
        if not self.budget.expand():
            return 0.0
        if self.has_bounds():
            least, most = self.bounds(state)
            if least >= beta or least == most:
                return least
            if most <= alpha:
                return most
            alpha, beta = max(alpha, least), min(beta, most)

        key, favourite, shift = self.key(state), self.killers[depth & 63], 0
        if depth > 1:  # below that, searching again costs less than remembering
            known, note = table.find(key)
            if note != EMPTY:
                favourite = note >> MOVE_SHIFT & MOVE_MASK
                if note >> DEPTH_SHIFT > depth:  # met earlier with more moves left: both results are kept
                    shift = depth
                    known, note = table.find(key, shift)
                if settles(note, known, depth, alpha, beta):
                    tallies[GUESSES] += not note & IS_COMPLETE
                    return known

        mover = self.mover(state)
        floor = len(self.waiting)
        guesses = tallies[GUESSES]
        visits = tallies[VISITS]
        best, best_move, first_alpha, below = -inf, -1, alpha, depth - (depth < ENDLESS)
        for move, child in self.children(state, favourite):
            before = tallies[GUESSES]
            tallies[VISITS] += 1
            if game.is_over(child):
                value = self.ending(child, mover)
            elif below == 0:
                value = self.estimate(child, mover)
            elif game.player(child) == mover:
                value = self.value(child, below, alpha, beta)
            else:
                value = -self.value(child, below, -beta, -alpha)
            if value > best:
                best, best_move, alpha = value, move, max(alpha, value)
                if value >= beta:
                    self.killers[depth & 63] = move
                    tallies[GUESSES] += guesses - before  # the bound rests on this move alone
                    break
        while len(self.waiting) > floor:
            self.waiting.pop()
        if best_move < 0:
            raise GameError(NO_ACTIONS)

        if tallies[VISITS] > visits + 1 and depth > 1 and not self.budget.is_spent():
            bound = AT_LEAST if best >= beta else AT_MOST if best <= first_alpha else EXACT
            note = depth << DEPTH_SHIFT | (best_move & MOVE_MASK) << MOVE_SHIFT | bound
            table.store(key, best, note | IS_COMPLETE * (tallies[GUESSES] == guesses), shift)
        return best

    def after(self, child: Any, mover: int, depth: int, alpha: float, beta: float) -> float:
        """What a move is worth to the one who made it, with `depth` moves left after it."""
        self.tallies[VISITS] += 1
        if self.game.is_over(child):
            return self.ending(child, mover)
        if depth == 0:
            return self.estimate(child, mover)
        if self.game.player(child) == mover:
            return self.value(child, depth, alpha, beta)
        return -self.value(child, depth, -beta, -alpha)

    def children(self, state: Any, favourite: int) -> Iterator[tuple[int, Any]]:
        """Each move's number and its position, the most promising first."""
        game, waiting = self.game, self.waiting
        if hasattr(self.heuristic, "candidates") or hasattr(game, "candidates"):
            floor = len(waiting)
            for move, (action, rank) in enumerate(self.candidates(state)):
                entry, at = (float(rank), move, like(state, game.result(state, action))), len(waiting)
                self.table.expect(self.key(entry[2]))
                waiting.append(entry)
                while (
                    at > floor and waiting[at - 1][0] >= entry[0]
                ):  # an insertion sort, with the best on top
                    waiting[at], at = waiting[at - 1], at - 1
                waiting[at] = entry
            while len(waiting) > floor:
                _, move, child = waiting.pop()
                yield move, child
        else:
            for is_favourite in True, False:
                for move, action in enumerate(game.actions(state)):
                    if (move == favourite) == is_favourite:
                        yield move, like(state, game.result(state, action))

    def mover(self, state: Any) -> int:
        player: int = self.game.player(state)
        if not 0 <= player <= 1:
            raise GameError(NOT_FOR_MINIMAX)
        return player

    def ending(self, state: Any, player: int) -> float:
        mine, theirs = float(self.game.score(state, self.me)), float(self.game.score(state, 1 - self.me))
        if not self.totals:
            self.totals.append(mine + theirs)
        if not are_opposed(mine, theirs, self.totals[0]):
            raise GameError(NOT_OPPOSED)
        worth = mine if mine == theirs else (mine - theirs) / 2 * PROVED
        return worth if player == self.me else -worth

    def estimate(self, state: Any, player: int) -> float:
        self.tallies[GUESSES] += 1
        worth = 0.0 if self.heuristic is None else float(self.heuristic(self.game, state, self.me))
        if worth != worth:
            raise GameError(NOT_A_NUMBER)
        worth = max(-LARGEST_ESTIMATE, min(worth, LARGEST_ESTIMATE))
        return worth if player == self.me else -worth

    def as_score(self, value: float) -> float:
        """One of the root player's values, on the game's own scale."""
        middle = self.totals[0] / 2 if self.totals else 0.0
        return middle + value / PROVED if is_proved(value) else value

    # The optional hooks, which the heuristic or else the game may have.

    def has_bounds(self) -> bool:
        return hasattr(self.heuristic, "bounds") or hasattr(self.game, "bounds")

    def bounds(self, state: Any) -> tuple[float, float]:
        if hasattr(self.heuristic, "bounds"):
            least, most = self.heuristic.bounds(self.game, state)
        else:
            least, most = self.game.bounds(state) if hasattr(self.game, "bounds") else (-inf, inf)
        return least * PROVED, most * PROVED

    def candidates(self, state: Any) -> Iterator[tuple[Any, float]]:
        if hasattr(self.heuristic, "candidates"):
            yield from self.heuristic.candidates(self.game, state)
        elif hasattr(self.game, "candidates"):
            yield from self.game.candidates(state)
        else:
            for action in self.game.actions(state):
                yield action, 0

    def key(self, state: Any) -> Any:
        return key_of(self.game, self.heuristic, state)


def key_of(game: Any, heuristic: Any, state: Any) -> Any:
    if hasattr(heuristic, "key"):
        return heuristic.key(game, state)
    return game.key(state) if hasattr(game, "key") else state


def settles(note: int, known: float, depth: int, alpha: float, beta: float) -> bool:
    """A result from another depth would change the value, unless it saw every ending that matters."""
    searched, bound = note >> DEPTH_SHIFT, note & BOUND_MASK
    fits = searched == depth or (0 <= searched < depth and note & IS_COMPLETE != 0)
    return fits and (known >= beta if bound == AT_LEAST else known <= alpha if bound == AT_MOST else True)


def is_proved(value: float) -> bool:
    return abs(value) > LARGEST_ESTIMATE


def are_opposed(mine: float, theirs: float, total: float) -> bool:
    return abs(mine + theirs - total) <= 1e-9 * (abs(mine) + abs(theirs) + abs(total))
