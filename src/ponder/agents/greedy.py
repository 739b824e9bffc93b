"""Plays what was learnt: always the legal action that seems to be worth the most."""

from collections.abc import Sequence
from typing import Any

from ponder.agents.learning import Policy
from ponder.core.game import name_of

MOST_SHOWN = 8


class GreedyPlayer:
    def __init__(self, policy: Policy, actions: Sequence[str]) -> None:
        """`actions` names the policy's values, in their order."""
        self._policy, self._actions = policy, actions
        self.values: dict[str, float] = {}
        """The Q-value of each action that was legal at the last choice."""

    def begin(self, game: Any, state: Any, seed: int) -> None:
        self.values = {}

    def choose(self, game: Any, state: Any) -> Any:
        legal = {name_of(game, action): action for action in game.actions(state)}
        worths = zip(self._actions, self._policy.values(game, state).tolist(), strict=True)
        self.values = {name: worth for name, worth in worths if name in legal}
        if not self.values:  # an action that it never met in practice is a last resort
            return next(iter(legal.values()), None)
        return legal[max(self.values, key=self.values.__getitem__)]

    def explain(self) -> str:
        ranked = sorted(self.values.items(), key=lambda item: -item[1])
        shown = ", ".join(f"{name} {worth:z.4g}" for name, worth in ranked[:MOST_SHOWN])
        return f"Q-values: {shown}{', ...' * (len(ranked) > MOST_SHOWN)}." if ranked else ""
