"""Shows a cave, and what the agent thinks each action is worth."""

from dataclasses import dataclass, replace
from typing import Any

from ponder.agents.players import Player
from ponder.core.picture import Piece
from ponder.core.thought import Thought
from ponder.worlds.tensor_wumpus.game import ACTION_NAMES, State, TensorWumpus
from ponder.worlds.tensor_wumpus.optimal import Optimal

ENDINGS = ("She has the gold.", "She fell into a pit.", "The wumpus ate her.", "She starved.")


@dataclass(frozen=True)
class CaveNarrator:
    game: TensorWumpus
    player: Player

    def before(self, state: State, action: Any) -> Thought:
        picture, values = self.game.picture(state), getattr(self.player, "values", None) or {}
        row, column, *_ = next(piece for piece in picture.pieces if piece.kind == "player")
        chosen = None if action is None else ACTION_NAMES[action]
        arrows = (
            Piece(row, column, f"{'best' if name == chosen else 'arrow'} {name}", f"{value:z.3g}")
            for name, value in values.items()
        )
        return Thought(
            getattr(self.player, "explain", str)(),
            replace(picture, pieces=(*picture.pieces, *arrows)),
            {"q_values": dict(values)} if values else {},
        )

    def after(self, state: State) -> Thought:
        return Thought(ENDINGS[state.cave.ending] * self.game.is_over(state), self.game.picture(state))


def hint(game: TensorWumpus, states: Any, actions: Any) -> str:
    planner = Optimal()
    peek = " It looks at the whole cave." * game.rules.is_sensed
    return f"Hint: {ACTION_NAMES[planner.choose(game, states[-1])]}. {planner.explain()}{peek}"
