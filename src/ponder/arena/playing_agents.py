"""Contestants that play step by step: Ponder's own players, and users' agents."""

import math
import numbers
import threading
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ponder.agents.players import Player
from ponder.arena.agent_files import own_chance
from ponder.arena.batch import UNBOUNDED, UNFINISHED, Allowance, Batch, Episode, Step, batch_of
from ponder.arena.compiled_play import CompiledPlay
from ponder.arena.episode import PuzzleEpisode, play
from ponder.arena.stage import Stage
from ponder.arena.user_agents import UserPlayer
from ponder.arena.watching import PlainNarrator, TooSlowError, Watcher
from ponder.core import workers
from ponder.core.errors import AgentError, GameError
from ponder.core.game import name_of
from ponder.core.user_code import describe_error

PUZZLE_STEPS = 10_000
SECONDS_BEFORE_COMPILING = 1.0
Row = tuple[Any, ...]  # the outcome, and then the measures


class Interpreted:
    is_threadable = False

    def __init__(self, stage: Stage, player: Player, most_steps: int | None) -> None:
        self.stage, self.player, episodes = stage, player, stage.world.episodes
        self.measures = [*stage.measures()]
        self.most_steps = most_steps or (episodes.most_steps if episodes else PUZZLE_STEPS)

    def play(self, trials: range) -> Batch:
        starts, started = self.stage.starts(trials), time.perf_counter()
        rows = self.rows(zip(trials, starts, strict=True))
        return batch_of(rows, self.measures, time.perf_counter() - started, *self.notes())

    def rows(self, starts: Iterable[tuple[int, tuple[Any, Any]]]) -> list[Row]:
        return [self.row(trial, *start, self.player) for trial, start in starts]

    def notes(self) -> list[str]:
        return []

    def row(self, trial: int, game: Any, start: Any, player: Player) -> Row:
        rules = game if self.stage.world.episodes else PuzzleEpisode(game)
        try:
            end, steps = play(rules, player, start, self.stage.streams.episode_seeds(trial), self.most_steps)
        except TooSlowError:
            raise
        except (Exception, SystemExit) as error:
            raise blame(error, self.player, self._whereabouts(trial)) from error
        if isinstance(player, Watcher):
            player.finish(rules, end)
        score: float = rules.score(end, 0)
        if type(score) is not int and not _is_finite(score):
            raise GameError(f"score() must give a finite number, not {score!r}. {self._whereabouts(trial)}")
        outcome = UNFINISHED
        if rules.is_over(end):
            outcome = str(rules.outcome(end)) if hasattr(rules, "outcome") else "over"
        row = outcome, score, steps
        return (*row, *rules.measures(end)) if self.stage.has_maps and hasattr(rules, "measures") else row

    def _whereabouts(self, trial: int) -> str:
        on_map = f" on {self.stage.name(trial)}" if self.stage.fixed_trials() else ""
        return f"This happened{on_map} with --seed {self.stage.seed} --trial {trial}."

    def replay(
        self, trial: int, explain: bool, allowance: Allowance = UNBOUNDED, deadline: float = math.inf
    ) -> Episode:
        stage, episodes = self.stage, self.stage.world.episodes
        game, start = stage.start(trial)
        narrate = (episodes and episodes.narrator) or PlainNarrator
        watcher = Watcher(self.player, narrate(game, self.player) if explain else None, allowance, deadline)
        row = self.row(trial, game, start, watcher)
        return _episode(stage, trial, row, watcher.actions, watcher.steps)


def blame(error: BaseException, player: Player | None, whereabouts: str) -> AgentError:
    """An episode's error, with the file of the user's agent that was playing."""
    cause = describe_error(error)
    if isinstance(player, UserPlayer) and Path(player.source.name).name not in cause:
        cause = f"{player.source.name}: {cause}"
    return AgentError(f"{cause}\n{whereabouts}")


def _episode(stage: Stage, trial: int, row: Row, actions: list[str], steps: list[Step]) -> Episode:
    outcome, score, _, *others = row
    kinds = [*stage.measures().items()][2:]
    facts = {
        name: None if math.isnan(each) else kind(each)
        for (name, kind), each in zip(kinds, others, strict=True)
    }
    if facts and stage.world.episodes and (verdict := stage.world.episodes.verdict(facts)):
        facts["verdict"] = verdict
    score = int(score) if score % 1 == 0 else score
    return Episode(stage.name(trial), score, outcome, actions, stage.seed, trial, steps, facts)


def _is_finite(score: object) -> bool:
    return isinstance(score, numbers.Real | np.bool_) and math.isfinite(score)


class Users(Interpreted):
    """Each episode meets the agent's modules as they were loaded, so no trial depends on an earlier one."""

    player: UserPlayer

    def rows(self, starts: Iterable[tuple[int, tuple[Any, Any]]]) -> list[Row]:
        source, rows, waiting = self.player.source, list[Row](), list(starts)
        with own_chance(), source.active():
            while len(rows) < len(waiting):
                # Looking for changes costs more than an episode, so it is done less and less often.
                count = 1 if source.keeps_state else source.clean_episodes + 1
                self.player.prepare()
                played = super().rows(waiting[len(rows) : len(rows) + count])
                rows += played if source.is_unchanged_after(len(played)) else played[:1]
        return rows

    def notes(self) -> list[str]:
        return self.player.source.notes()

    def replay(
        self, trial: int, explain: bool, allowance: Allowance = UNBOUNDED, deadline: float = math.inf
    ) -> Episode:
        with own_chance(), self.player.source.active():
            self.player.prepare()
            try:
                return super().replay(trial, explain, allowance)
            finally:
                self.player.source.is_unchanged_after(1)


class Compiled:
    """A built-in agent in a built-in world. The interpreter gives the same episodes, and starts sooner."""

    is_threadable = True

    def __init__(
        self, interpreted: Interpreted, make: Callable[[], Player], title: str, is_heavy: bool
    ) -> None:
        self._interpreted, self._stage, self.measures = interpreted, interpreted.stage, interpreted.measures
        self._kernel = partial(CompiledPlay, self._stage, make, title, interpreted.most_steps)
        self._threads, self._patience = threading.local(), SECONDS_BEFORE_COMPILING * (not is_heavy)

    def play(self, trials: range) -> Batch:
        return self._own_kernel().play(trials)[0]

    def _own_kernel(self) -> CompiledPlay:
        if not hasattr(self._threads, "kernel"):
            self._threads.kernel = self._kernel()
        kernel: CompiledPlay = self._threads.kernel
        return kernel

    def replay(self, trial: int, explain: bool, allowance: Allowance = UNBOUNDED) -> Episode:
        if explain:
            return self._interpreted.replay(trial, explain, allowance)
        started = time.perf_counter()
        try:
            if self._patience > 0:
                return self._interpreted.replay(trial, explain, deadline=started + self._patience)
        except TooSlowError:
            pass
        finally:
            self._patience -= time.perf_counter() - started
        stage, kernel = self._stage, self._own_kernel()
        batch, actions = workers.wait(workers.start(lambda: kernel.play(range(trial, trial + 1))))
        row = batch.outcomes[batch.endings[0]], *(float(column[0]) for column in batch.measures.values())
        return _episode(stage, trial, row, [name_of(stage.game, each) for each in actions], [])
