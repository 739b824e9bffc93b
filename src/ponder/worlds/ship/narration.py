"""Draws the ship as a bot sees it, and says why the bot moved and why it lost."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ponder.agents.players import Player
from ponder.core.picture import Picture, Piece
from ponder.core.thought import Thought
from ponder.worlds.ship.bots.sight import Looking, sight_of
from ponder.worlds.ship.chart import BUTTON, STRIDE, as_grid, place_of
from ponder.worlds.ship.rules import Ship, State

WIDEST_VIEW = 60  # in cells; a larger ship is shown around the bot
LEGEND = "@@ the bot, () the button, ▲▲ fire"
ENDINGS = (
    "The bot pressed the button.",
    "The fire reached the bot.",
    "The fire reached the button.",
    "The fire has cut every path to the button.",
    "The bot ran out of steps.",
)


def picture_of(
    game: Ship, state: State, path: Sequence[int] = (), danger: Any = None, view: int = WIDEST_VIEW
) -> Picture:
    """`danger` has a number from 0 to 1 for each cell."""
    percept, stride = game.percept(state), int(state.chart[STRIDE])
    top, left = (
        max(min(at - view // 2, side - view), 0)
        for at, side in zip(percept.bot, percept.open.shape, strict=True)
    )
    window = np.s_[top : top + view, left : left + view]
    tiles = np.array(["wall", "floor", "fire"], object)[
        percept.open[window] + percept.fire[window].astype(int)
    ]
    marks = [*((cell, "path") for cell in path), (int(state.chart[BUTTON]), "button"), (state.bot, "player")]
    placed = ((*place_of(stride, cell), kind) for cell, kind in marks)
    pieces = (Piece(row - top, column - left, kind) for row, column, kind in placed)
    heat = () if danger is None else as_grid(danger, stride)[window].tolist()
    return Picture(
        tiles=tuple(map(tuple, tiles)),
        pieces=tuple(each for each in pieces if 0 <= each.row < view and 0 <= each.column < view),
        heat=tuple(map(tuple, heat)),
        legend=LEGEND + ", ·· its plan" * bool(path) + ", - = ≡ rising danger" * bool(heat),
        caption=f"After step {state.step}: the bot is at {percept.bot} and the button at {percept.button}.",
    )


@dataclass(frozen=True)
class ShipNarrator:
    game: Ship
    player: Player

    def before(self, state: State, action: Any) -> Thought:
        if not isinstance(self.player, Looking):
            return Thought(getattr(self.player, "explain", str)(), picture_of(self.game, state))
        bot, sight = self.player.bot, sight_of(state)
        path = bot.path.cells[: bot.path.length + 1][::-1].tolist()  # with the cell that it is entering
        danger = bot.danger_map(sight) if hasattr(bot, "danger_map") else None
        facts = {"plan": [place_of(sight.stride, cell) for cell in path]}
        facts |= {"chance": bot.chance} if hasattr(bot, "chance") else {}
        return Thought(bot.explain(sight), picture_of(self.game, state, path, danger), facts)

    def after(self, state: State) -> Thought:
        return Thought(ENDINGS[state.ending], picture_of(self.game, state))


def view(game: Ship, states: Sequence[State], actions: Sequence[int]) -> Picture:
    picture = picture_of(game, states[-1])
    return replace(picture, caption=f"{picture.caption} q is {game.q:g}.")


def verdict(measures: Mapping[str, Any]) -> str:
    if not measures["could_win"]:
        return "No bot could have won, even knowing how the fire would spread."
    if measures["lost_at"] is None:
        return ""
    return f"It could have been won, until the bot's move at step {measures['lost_at']}."
