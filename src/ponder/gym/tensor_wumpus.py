"""One tensor Wumpus cave, as a Gymnasium environment."""

import operator
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from ponder.core import bits
from ponder.core.errors import InputError, unknown
from ponder.core.settings import resolve
from ponder.worlds.tensor_wumpus import TensorWumpus
from ponder.worlds.tensor_wumpus.batch import WHAT_ACTIONS_ARE
from ponder.worlds.tensor_wumpus.on_cpu import CpuCaves
from ponder.worlds.tensor_wumpus.picture import picture_of
from ponder.worlds.tensor_wumpus.planes import Array
from ponder.worlds.tensor_wumpus.rules import ACTIONS, Cave
from ponder.worlds.tensor_wumpus.settings import SETTINGS

METADATA: dict[str, Any] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}
ORDERS = {action: np.array([action]) for action in ACTIONS}
STEP, RESET = (0, 1, False), (0, 1, True)


def game_for(render_mode: str | None, settings: dict[str, Any]) -> TensorWumpus:
    if render_mode is not None and render_mode not in METADATA["render_modes"]:
        raise unknown("render mode", str(render_mode), METADATA["render_modes"])
    resolve(SETTINGS, dict.fromkeys(settings), "tensor-wumpus")  # for the nearest name to a mistyped one
    return TensorWumpus(**settings)


def observation_space_of(game: TensorWumpus) -> spaces.Box:
    return spaces.Box(min(game.absent, game.unvisited), 1, game.observation_shape, np.dtype(game.dtype).type)


def frame_of(game: TensorWumpus, cave: Cave, mode: str | None) -> Any:
    from ponder.view.raster import pixels_of
    from ponder.view.terminal import draw_picture

    picture = picture_of(game.rules, cave)
    return mode and (draw_picture(picture).plain if mode == "ansi" else pixels_of(picture))


class TensorWumpusEnv(gymnasium.Env[Array, Any]):
    """The keywords are the settings of `tensor-wumpus`. A step that ends an episode has `info["outcome"]`."""

    metadata = METADATA

    def __init__(self, render_mode: str | None = None, **settings: Any) -> None:
        self.game, self.render_mode = game_for(render_mode, settings), render_mode
        self.observation_space, self.action_space = observation_space_of(self.game), spaces.Discrete(4)
        self._caves, self._is_playing, self._is_sown = CpuCaves(self.game, 1, 1), False, False
        self._shape, self._dtype = self.game.observation_shape, np.dtype(self.game.dtype)
        self._reward, self._ended = np.zeros(1, np.float32), np.zeros(1, bool)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Array, Any]:
        if seed is not None or not self._is_sown:
            super().reset(seed=seed)
            first = int(self.np_random.integers(2**63)) if seed is None else bits.word(seed)
            self._caves.sow(np.array([first]), np.array([True]))
        seen, self._is_playing, self._is_sown = np.empty(self._shape, self._dtype), True, True
        self._caves.run((ORDERS[1], seen, self._reward, self._ended, RESET))
        return seen, {}

    def step(self, action: int) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        try:
            order = ORDERS[operator.index(action)]
        except (KeyError, TypeError):
            raise InputError(f"{action!r} is no action. {WHAT_ACTIONS_ARE}") from None
        if not self._is_playing:
            raise gymnasium.error.ResetNeeded("No episode is going on. Call reset() before step().")
        seen = np.empty(self._shape, self._dtype)
        self._caves.run((order, seen, self._reward, self._ended, STEP))
        if not self._ended.item():
            return seen, self._reward.item(), False, False, {}
        self._is_playing = False
        return seen, self._reward.item(), True, False, {"outcome": self.game.ENDINGS[self._caves.ending(0)]}

    def render(self) -> Any:
        return frame_of(self.game, self._caves.cave(0), self.render_mode)
