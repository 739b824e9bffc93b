"""Shows a cave, and what the agent thinks each action is worth."""

from dataclasses import dataclass
from typing import Any

from ponder.agents.players import Player
from ponder.core.thought import Thought
from ponder.worlds.tensor_wumpus.game import ACTION_NAMES, State, TensorWumpus
from ponder.worlds.tensor_wumpus.optimal import Optimal

ENDINGS = ("She has the gold.", "She fell into a pit.", "The wumpus ate her.", "She starved.")


@dataclass(frozen=True)
class CaveNarrator:
    game: TensorWumpus
    player: Player

    def before(self, state: State, action: Any) -> Thought:
        values = getattr(self.player, "values", None)
        facts = {"q_values": dict(values)} if values else {}
        return Thought(getattr(self.player, "explain", str)(), self.game.picture(state), facts)

    def after(self, state: State) -> Thought:
        return Thought(ENDINGS[state.cave.ending] * self.game.is_over(state), self.game.picture(state))


def hint(game: TensorWumpus, states: Any, actions: Any) -> str:
    planner = Optimal()
    peek = " It looks at the whole cave." * game.rules.is_sensed
    return f"Hint: {ACTION_NAMES[planner.choose(game, states[-1])]}. {planner.explain()}{peek}"
