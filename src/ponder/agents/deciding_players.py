"""Deciders as players of episodes."""

from typing import Any

from ponder.agents.decider import Decider, Turn
from ponder.agents.solver import NO_NODE_LIMIT
from ponder.core.decision import Decision
from ponder.native.budget import Budget
from ponder.native.containers import recycle_vectors, settled_in_play, vector, vectors_in_use
from ponder.native.marks import stateful


class Deciding:
    """For an episode that the interpreter plays. The search itself is compiled if the game is."""

    def __init__(self, decider: Decider, game: Any) -> None:
        self.session, self.wants_line = decider.session(game), False
        self.decision: Decision | None = None

    def begin(self, game: Any, state: Any, seed: int) -> None:
        self.session.begin(seed)

    def choose(self, game: Any, state: Any) -> Any:
        self.decision = self.session.decide(state, wants_line=self.wants_line)
        return self.decision.action


@stateful
class DecidingInPlace:
    """For an episode that is compiled whole, which has no clock. It chooses as `Deciding` does."""

    def __init__(self, decider: Decider) -> None:
        self.decider, self.seed, self.is_first = decider, 0, True

    def begin(self, game: Any, state: Any, seed: int) -> None:
        self.seed, self.is_first = seed, True

    def choose(self, game: Any, given: Any) -> Any:
        mark, state = vectors_in_use(), settled_in_play(game, given)
        memory, counts = self.decider.memory(game, state), vector(0)
        for count in 0, 0, NO_NODE_LIMIT:
            counts.append(count)
        turn = Turn(Budget(counts), self.seed, self.is_first, False)
        choice = self.decider.search(game, state, memory, turn).choice
        self.is_first = False
        recycle_vectors(mark)
        for position, action in enumerate(game.actions(state)):
            if position == choice:
                return action
        return None
