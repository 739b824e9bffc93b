"""The recursion of expectimax, to one depth. This code runs both compiled and interpreted."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf
from typing import Any

from ponder.agents.decider import NO_ACTIONS
from ponder.agents.expectimax.ratings import (
    LOST,
    MINE,
    NEVER,
    OPEN,
    THEIRS,
    WON,
    Rating,
    a_move_before,
    guess,
    no_choice,
    no_outcome,
    with_choice,
    with_outcome,
)
from ponder.agents.outcomes import checked, require_certainty
from ponder.agents.search import NOT_A_NUMBER
from ponder.agents.transpositions import EMPTY, Table
from ponder.core.errors import GameError
from ponder.core.game import CHANCE
from ponder.native.budget import Budget
from ponder.native.containers import like, vector
from ponder.native.marks import inlined

MOST_DRAWS = 255  # in a row. Chance may go round in circles, as in "roll again", and uses up no depth
FIELD_BITS = NEVER.bit_length()
PROOF = -1  # in a table's key, in place of how far the search went
IS_ABANDONED, IS_TAME, WORST_WIN, BEST_LOSS, TOTAL = range(5)
NO_OUTCOMES = "player() says that chance is to move, but the game has no method outcomes()."
NOT_FINITE = "score() gave infinity or NaN. Expectimax averages scores, so they must be finite."
NOT_OPPOSED = "Expectimax needs opposed scores: the two must always have the same sum. MCTS plays any scores."
TOO_MANY_PLAYERS = "Expectimax plays games for one player or two, numbered from 0. MCTS plays any number."


@dataclass(frozen=True)
class Lookahead:
    game: Any
    heuristic: Any
    cutoff: float
    me: int
    has_rival: bool
    table: Table
    budget: Budget
    seen: list[float]
    """Indexed by IS_ABANDONED, IS_TAME, WORST_WIN, BEST_LOSS and TOTAL: the sum of the two scores."""

    def rate(self, state: Any, depth: int, likelihood: float, draws: int, room: int) -> Rating:
        """`draws` counts chance's moves since a player's, and `room` is how many calls the stack has left."""
        game = self.game
        if depth == 0 or likelihood < self.cutoff or draws == MOST_DRAWS or game.is_over(state):
            return self.at_a_glance(state)
        is_found, rating = self.recall(state, depth, draws)
        if is_found:
            return rating
        if room == 0 or self.seen[IS_ABANDONED] or not self.budget.expand():
            self.seen[IS_ABANDONED] = 1.0
            return guess(0.0)

        if hasattr(game, "outcomes") and game.player(state) == CHANCE:
            rating, total = no_outcome(), 0.0
            for outcome, given in game.outcomes(state):
                if probability := checked(given):
                    child, reach = like(state, game.result(state, outcome)), likelihood * probability
                    if depth == 1 and reach >= self.cutoff and is_players_turn(game, child):
                        below = self.last_move(child)
                    else:
                        below = self.rate(child, depth, reach, draws + 1, room - 1)
                    rating, total = with_outcome(rating, below, probability), total + probability
            require_certainty(total)
        else:
            side = self.side_of(state)
            rating = no_choice(side)
            for child in children(game, state):
                rating = with_choice(rating, self.rate(child, depth - 1, likelihood, 0, room - 1), side)
            rating = a_move_before(required(rating))

        if not self.seen[IS_ABANDONED]:
            self.remember(state, depth, draws, rating)
        return rating

    @inlined
    def last_move(self, state: Any) -> Rating:
        """Most positions are one move from the horizon, and cost less to rate than to call or look up."""
        self.budget.expand()
        side = self.side_of(state)
        rating = no_choice(side)
        for child in children(self.game, state):
            rating = with_choice(rating, self.at_a_glance(child), side)
        return a_move_before(required(rating))

    @inlined
    def at_a_glance(self, state: Any) -> Rating:
        if self.game.is_over(state):
            return self.ending(state)
        value = 0.0 if self.heuristic is None else float(self.heuristic(self.game, state, self.me))
        if value != value:
            raise GameError(NOT_A_NUMBER)
        if self.has_rival and self.seen[IS_TAME]:
            value = min(max(value, self.seen[BEST_LOSS]), self.seen[WORST_WIN])
        return guess(value)

    def tame_heuristic(self, root: Any) -> None:
        """From now on no guess is worth more than a win that the search has met, or less than a loss."""
        self.seen[IS_TAME] = 1.0
        self.forget(root)

    def free_heuristic(self, root: Any) -> None:
        if self.seen[IS_TAME]:
            self.seen[IS_TAME] = 0.0
            self.forget(root)

    def ending(self, state: Any) -> Rating:
        score = float(self.game.score(state, self.me))
        if not -inf < score < inf:
            raise GameError(NOT_FINITE)
        if not self.has_rival:
            return Rating(score, 0, WON if score > 0 else LOST, 0)  # alone, a fate only breaks ties
        theirs = float(self.game.score(state, 1 - self.me))
        if self.seen[TOTAL] != inf and not are_opposed(score + theirs, self.seen[TOTAL]):
            raise GameError(NOT_OPPOSED)
        self.seen[TOTAL], lead = score + theirs, score - theirs
        if lead > 0:
            self.seen[WORST_WIN] = min(self.seen[WORST_WIN], score)
        elif lead < 0:
            self.seen[BEST_LOSS] = max(self.seen[BEST_LOSS], score)
        return Rating(score, 0, WON if lead > 0 else LOST if lead < 0 else OPEN, 0)

    def side_of(self, state: Any) -> int:
        player = self.game.player(state)
        if not 0 <= player <= 1:
            raise GameError(NO_OUTCOMES if player == CHANCE else TOO_MANY_PLAYERS)
        return MINE if player == self.me else THEIRS

    def forget(self, root: Any) -> None:
        self.table.clear((root, PROOF))

    def recall(self, state: Any, depth: int, draws: int) -> tuple[bool, Rating]:
        """A guess stands only for the same search, and a proof for any that is deep enough to find it."""
        value, note = self.table.find((state, depth * MOST_DRAWS + draws))
        if note == EMPTY:
            value, note = self.table.find((state, PROOF))
        height, moves, fate = note & NEVER, note >> FIELD_BITS & NEVER, (note >> 2 * FIELD_BITS) + LOST
        return note != EMPTY and (height <= depth or height == NEVER), Rating(value, height, fate, moves)

    def remember(self, state: Any, depth: int, draws: int, rating: Rating) -> None:
        reach = PROOF if rating.height < NEVER else depth * MOST_DRAWS + draws
        note = (rating.fate - LOST << FIELD_BITS | rating.moves) << FIELD_BITS | rating.height
        self.table.store((state, reach), rating.value, note)


def are_opposed(total: float, other_total: float) -> bool:
    """Given the sums of the two scores in two finished games."""
    return abs(total - other_total) <= 1e-6 * max(abs(total), 1.0)


def nothing_seen() -> list[float]:
    seen = vector(0.0)
    for each in 0.0, 0.0, inf, -inf, inf:
        seen.append(each)
    return seen


@inlined
def is_players_turn(game: Any, state: Any) -> bool:
    return not game.is_over(state) and game.player(state) != CHANCE


def children(game: Any, state: Any) -> Iterator[Any]:
    """The results of a player's actions, in order. A game's `successors` may give them more quickly."""
    if hasattr(game, "successors"):
        for child in game.successors(state):
            yield like(state, child)
    else:
        for action in game.actions(state):
            yield like(state, game.result(state, action))


def required(best: Rating) -> Rating:
    if best.height < 0:
        raise GameError(NO_ACTIONS)
    return best
