"""Any world, or a game of your own, as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np

from ponder.agents.learning import Array
from ponder.arena.contestants import Agent
from ponder.arena.environments import OneGame
from ponder.arena.problems import Source
from ponder.arena.stage import Stage
from ponder.core.errors import InputError, unknown
from ponder.core.game import name_of
from ponder.core.settings import Settings
from ponder.worlds.catalog import find_world

ON_ILLEGAL = ("replace", "raise")


class GameEnv(gymnasium.Env[Array, int]):
    """An action is a position in `action_names`, and `info["action_mask"]` says which are legal.

    Gymnasium lets an agent take any action of the space. So a random legal action is played in place of an
    illegal one, and `info["illegal"]` and `info["action"]` say so. With `illegal="raise"` it is an error.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        world: Any,
        *,
        settings: Settings | None = None,
        map: Source = None,
        opponent: Agent = None,
        steps: int | None = None,
        illegal: str = "replace",
        render_mode: str | None = None,
    ) -> None:
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise unknown("render mode", str(render_mode), self.metadata["render_modes"])
        if illegal not in ON_ILLEGAL:
            raise unknown("way to treat an illegal action", str(illegal), ON_ILLEGAL)
        stage = Stage(find_world(world), settings or {}, 0, None if map is None else str(map))
        self._play = play = OneGame(stage, opponent, steps)
        self.render_mode, self._illegal, self._has_begun = render_mode, illegal, False
        self.skipped = stage.skipped
        """Why each file or problem that could not be read was left out."""
        self.action_names = [name_of(stage.start(0)[0], action) for action in play.actions]
        self.action_space: Any = gymnasium.spaces.Discrete(len(play.actions))
        self.observation_space = _space(play.shape, play.dtype)
        self._states: list[Any] = []
        self._actions: list[Any] = []

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Array, Any]:
        """With a seed, begin its trial 0, as `ponder run` numbers them. Without one, begin the next trial."""
        super().reset(seed=seed)
        if seed is not None or not self._has_begun:
            self._play.seed(int(self.np_random.integers(2**63)) if seed is None else seed)
        self._play.begin()
        self._has_begun, self._states, self._actions = True, [self._play.state], []
        return self._play.observation(), self._info()

    def step(self, action: int) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        play = self._begun()
        if play.has_ended:
            raise gymnasium.error.ResetNeeded("The episode has ended. Call reset() before step().")
        if not (type(action) is int and 0 <= action < len(play.mask)):
            action = self._position(action)
        if is_illegal := not play.mask[action]:
            if self._illegal == "raise":
                raise InputError(f"Action {action} ({self.action_names[action]}) is not legal here.")
            action = int(self.np_random.choice(np.flatnonzero(play.mask)))
        reward = play.step(action)
        if self.render_mode:
            self._states.append(play.state)
            self._actions.append(play.actions[action])
        info = self._info() | {"action": action, "illegal": is_illegal}
        return play.observation(), reward, play.terminated, play.truncated, info

    def action_masks(self) -> Array:
        """The legal actions, as bools, under the name that sb3-contrib's MaskablePPO asks for."""
        return self._begun().mask.copy()

    def render(self) -> Any:
        """As text. A partly hidden world shows only what the player may see."""
        if not self.render_mode:
            return None
        from ponder.view.terminal import draw, draw_picture

        play = self._begun()
        if (episodes := play.stage.world.episodes) and episodes.view:
            return draw_picture(episodes.view(play.game, self._states, self._actions)).plain
        if hasattr(play.game, "percept"):
            return str(play.game.percept(play.state))
        return draw(play.game, play.state).plain

    def _begun(self) -> OneGame:
        if not self._has_begun:
            raise gymnasium.error.ResetNeeded("Call reset() first.")
        return self._play

    def _position(self, action: Any) -> int:
        given, count = np.asarray(action), len(self.action_names)
        if given.shape or given.dtype.kind not in "iu" or not 0 <= given < count:
            raise InputError(f"An action is a whole number from 0 to {count - 1}, not {action!r}.")
        return int(given)

    def _info(self) -> dict[str, Any]:
        play = self._play
        info = {"action_mask": play.mask.astype(np.int8), "seat": play.turns.seat}
        if play.terminated and hasattr(play.game, "outcome"):
            info["outcome"] = str(play.game.outcome(play.state))
        elif play.terminated and not hasattr(play.game, "is_over"):
            info["outcome"] = "solved" if play.game.is_goal(play.state) else "stuck"
        return info


def _space(shape: tuple[int, ...], dtype: Any) -> gymnasium.spaces.Box:
    """Only the type bounds an observation. A float's range is halved, or `sample` would overflow."""
    if dtype.kind == "b":
        return gymnasium.spaces.Box(0, 1, shape, np.int8)
    if dtype.kind == "f":
        return gymnasium.spaces.Box(np.finfo(dtype).min / 2, np.finfo(dtype).max / 2, shape, dtype)
    return gymnasium.spaces.Box(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype)
