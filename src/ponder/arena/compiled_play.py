"""Plays many episodes in one call into compiled code."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ponder.agents.players import Player
from ponder.arena.batch import UNFINISHED, Batch, Column
from ponder.arena.deck import Hand
from ponder.arena.episode import play
from ponder.arena.seeds import Streams
from ponder.arena.stage import Stage
from ponder.core import workers
from ponder.native.containers import vector
from ponder.native.kernels import Call
from ponder.native.workspace import Workspace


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


def _play_all(
    game: Any, player: Player, span: Column, hand: Hand | None, streams: Streams, most_steps: int
) -> tuple[Any, Any]:
    """The kernel: a row of numbers for each trial, and the actions of the last."""
    numbers, recording = vector(0.0), Recording(player, vector(0))
    for trial in range(span[0], span[1]):
        start = game.start() if hand is None else game.start_on(hand.map_of(trial))
        end, steps = play(game, recording, start, streams.episode_seeds(trial), most_steps)
        numbers.append(float(game.ending(end)))
        numbers.append(float(game.score(end, 0)))
        numbers.append(float(steps))
        if hasattr(game, "measures"):
            for each in game.measures(end):
                numbers.append(each)
    return numbers, recording.actions


class CompiledPlay:
    """A kernel with a player of its own, so each thread needs one."""

    def __init__(self, stage: Stage, make_player: Callable[[], Player], title: str, most_steps: int) -> None:
        self._outcomes, self._names = (*stage.game.ENDINGS, UNFINISHED), stage.measures()
        self._deck, self._span = stage.deck() if stage.has_maps else None, np.zeros(2, np.int64)
        self._call = Call(
            _play_all,
            stage.game,
            make_player(),
            self._span,
            self._deck and self._deck.hand,
            stage.streams,
            most_steps,
        )
        if not self._call.is_loaded():
            workers.wait(workers.start(lambda: self._call.load(f"{stage.world.name} with {title}")))

    def play(self, trials: range) -> tuple[Batch, list[int]]:
        """The results of as many trials as fit in the deck, and the last one's actions."""
        self._span[:] = trials.start, trials.stop
        if self._deck:
            self._deck.deal(trials)
        started = time.perf_counter()
        with Workspace() as workspace:
            numbers, actions = self._call.run(workspace)
            endings, *columns = workspace.view(numbers, np.float64).reshape(len(trials), -1).T.copy()
            last = workspace.read(actions, np.int64)
        measures = dict(zip(self._names, columns, strict=True))
        positions = endings.astype(np.int64) % len(self._outcomes)  # a game that goes on has the ending -1
        return Batch(measures, positions, self._outcomes, time.perf_counter() - started), last
