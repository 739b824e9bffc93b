"""Plays many episodes in one call into compiled code."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ponder.agents.players import Player
from ponder.arena.batch import UNFINISHED, Batch, Column
from ponder.arena.episode import play
from ponder.arena.seeds import Streams
from ponder.arena.stage import Stage
from ponder.core import workers
from ponder.native.containers import vector
from ponder.native.kernels import Call
from ponder.native.workspace import Workspace

ROW = np.dtype([("score", np.float64), ("steps", np.int64), ("ending", np.int64)])


@dataclass(frozen=True)
class Recording:
    """A player whose actions are kept."""

    player: Player
    actions: list[Any]

    def begin(self, game: Any, state: Any, seed: int) -> None:
        self.actions.clear()
        self.player.begin(game, state, seed)

    def choose(self, game: Any, state: Any) -> Any:
        action = self.player.choose(game, state)
        if action is not None:
            self.actions.append(+action)
        return action


class Trials(NamedTuple):
    span: Column
    """The first, and the one after the last."""
    streams: Streams
    most_steps: int


def _play_all(game: Any, player: Player, maps: Any, trials: Trials) -> tuple[Any, Any]:
    """The kernel: a row for each trial, and the actions of the last."""
    rows, recording = vector((0.0, 0, 0)), Recording(player, vector(0))
    for trial in range(trials.span[0], trials.span[1]):
        # One kernel serves both sources, so the list of maps is never empty: its first stands for none.
        start = game.start_on(
            maps[1 + trial % (len(maps) - 1)]
            if len(maps) > 1
            else game.draw(trials.streams.start_seed(trial))
        )
        end, steps = play(game, recording, start, trials.streams.episode_seeds(trial), trials.most_steps)
        rows.append((float(game.score(end, 0)), steps, game.ending(end)))
    return rows, recording.actions


class CompiledPlay:
    """A kernel with a player of its own, so each thread needs one."""

    def __init__(self, stage: Stage, make_player: Callable[[], Player], title: str, most_steps: int) -> None:
        assert stage.world.episodes
        assert stage.world.episodes.maps
        self._outcomes, self._span = (*stage.game.ENDINGS, UNFINISHED), np.zeros(2, np.int64)
        maps = [stage.world.episodes.maps.blank, *(each.content for each in stage.maps)]
        trials = Trials(self._span, stage.streams, most_steps)
        self._call = Call(_play_all, stage.game, make_player(), maps, trials)
        if not self._call.is_loaded():
            workers.wait(workers.start(lambda: self._call.load(f"{stage.world.name} with {title}")))

    def play(self, trials: range) -> tuple[Batch, list[int]]:
        """The results, and the last trial's actions."""
        self._span[:] = trials.start, trials.stop
        started = time.perf_counter()
        with Workspace() as workspace:
            table, actions = self._call.run(workspace)
            rows, last = workspace.view(table, ROW).copy(), workspace.read(actions, np.int64)
        measures = {"score": rows["score"], "steps": rows["steps"]}
        endings = rows["ending"] % len(self._outcomes)  # a game that goes on has the ending -1
        return Batch(measures, endings, self._outcomes, time.perf_counter() - started), last
