"""Draws the ship as a bot sees it, and says why the bot moved and why it lost."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ponder.agents.players import Player
from ponder.core.picture import Picture, Piece, Tiles
from ponder.core.thought import Thought
from ponder.view.window import around
from ponder.worlds.ship.bots.clairvoyant import Clairvoyant
from ponder.worlds.ship.bots.sight import Looking, Sight, sight_of
from ponder.worlds.ship.chart import BLOCKED, BUTTON, IGNITION, STRIDE, as_grid, place_of
from ponder.worlds.ship.rules import Ship, State
from ponder.worlds.targets import WAYS, targets_around

WIDEST_VIEW = 256  # in cells; a larger ship is shown around the bot
CELLS_A_STEP = 3000  # a danger map costs far more than a move, so on a large ship it serves several steps
LEGEND = "@@ the bot, () the button, ▲▲ fire"
ENDINGS = (
    "The bot pressed the button.",
    "The fire reached the bot.",
    "The fire reached the button.",
    "The fire has cut every path to the button.",
    "The bot ran out of steps.",
)


def picture_of(game: Ship, state: State, path: Sequence[int] = (), danger: Any = None) -> Picture:
    """`danger` has a number from 0 to 1 for each cell."""
    stride = int(state.chart[STRIDE])
    bot, button = place_of(stride, state.bot), place_of(stride, int(state.chart[BUTTON]))
    whole = as_grid(state.chart[:, IGNITION], stride)
    top, left = (
        around(at, range(side), WIDEST_VIEW).start for at, side in zip(bot, whole.shape, strict=True)
    )
    window = np.s_[top : top + WIDEST_VIEW, left : left + WIDEST_VIEW]
    times = whole[window]
    is_open = times != BLOCKED
    codes = is_open.astype(np.uint8) + (is_open & (times <= state.step))  # wall, floor or fire
    cells, kinds = [*path, int(state.chart[BUTTON]), state.bot], [*["path"] * len(path), "button", "player"]
    rows, columns = np.divmod(cells, stride)
    pieces = map(Piece, (rows - 1 - top).tolist(), (columns - 1 - left).tolist(), kinds)
    targets = targets_around((bot[0] - top, bot[1] - left), codes.shape, WAYS | {"wait": (0, 0)})
    return Picture(
        tiles=Tiles(("wall", "floor", "fire"), codes),
        pieces=tuple(
            each for each in pieces if 0 <= each.row < WIDEST_VIEW and 0 <= each.column < WIDEST_VIEW
        ),
        heat=()
        if danger is None
        else as_grid(danger, stride)[window].astype(np.float32, copy=len(whole) > WIDEST_VIEW),
        legend=LEGEND + ", ·· its plan" * bool(path) + ", - = ≡ rising danger" * (danger is not None),
        caption=f"After step {state.step}: the bot is at {bot} and the button at {button}.",
        targets=tuple(each for each in targets if codes[each.row, each.column] and not game.is_over(state)),
    )


class ShipNarrator:
    def __init__(self, game: Ship, player: Player) -> None:
        self.game, self.player = game, player
        self._foreseen: list[int] = []
        self._danger: Any = None
        self._mapped = range(0)

    def before(self, state: State, action: Any) -> Thought:
        player, sight, danger, facts = self.player, sight_of(state), None, {}
        if isinstance(player, Looking):
            bot, reason = player.bot, player.bot.explain(sight)
            path = bot.path.cells[: bot.path.length + 1][::-1].tolist()  # with the cell that it is entering
            danger = self._danger_map(bot, sight) if hasattr(bot, "danger_map") else None
            facts = {"chance": bot.chance} if hasattr(bot, "chance") else {}
        elif isinstance(player, Clairvoyant):
            path, reason = self._foresee(player, state), player.explain()
        else:
            return Thought(getattr(player, "explain", str)(), picture_of(self.game, state))
        plan = [place_of(sight.stride, cell) for cell in path]
        return Thought(reason, picture_of(self.game, state, path, danger), {"plan": plan, **facts})

    def _danger_map(self, bot: Any, sight: Sight) -> Any:
        if sight.step not in self._mapped:
            self._danger = bot.danger_map(sight).astype(np.float32)
            self._mapped = range(sight.step, sight.step + max(sight.cell_count() // CELLS_A_STEP, 1))
        return self._danger

    def _foresee(self, player: Clairvoyant, state: State) -> list[int]:
        """It keeps no plan, so its moves are played out, once."""
        if self._foreseen[:1] == [state.bot]:
            self._foreseen = self._foreseen[1:]
            return self._foreseen
        self._foreseen = []
        while not self.game.is_over(state):
            state = self.game.result(state, player.choose(self.game, state))
            self._foreseen.append(state.bot)
        return self._foreseen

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
