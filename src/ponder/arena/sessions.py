"""Opens the games that a person asks to play, puzzles or not."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ponder.agents.players import percept_of
from ponder.arena.episode import drawn_outcome
from ponder.arena.playing import Session
from ponder.arena.problems import open_job
from ponder.arena.seeds import settle_seed
from ponder.arena.stage import Stage
from ponder.core import chance
from ponder.core.errors import InputError
from ponder.core.game import CHANCE
from ponder.core.picture import Picture
from ponder.core.settings import Settings
from ponder.view.terminal import draw_picture
from ponder.view.text import count
from ponder.worlds.catalog import find_world


class EpisodeSession(Session):
    """One trial of a world that is played step by step. What is hidden stays hidden."""

    def __init__(self, stage: Stage, trial: int) -> None:
        assert stage.world.episodes
        self._episodes, self._seed = stage.world.episodes, stage.streams.episode_seeds(trial)[0]
        self._draws = [0]  # how often chance has moved, by the time of each state
        self._begin(*stage.start(trial))
        self._let_chance_move()

    def take(self, name: str, action: Any) -> None:
        self._draws[len(self.states) :] = [self._draws[len(self.moves)]]
        super().take(name, action)
        self._let_chance_move()

    def _let_chance_move(self) -> None:
        game = self.game
        while hasattr(game, "outcomes") and not self.is_over() and game.player(self.state) == CHANCE:
            self._draws[-1] += 1
            outcome = drawn_outcome(game, self.state, chance.uniform(self._seed, self._draws[-1]))
            self.states[-1] = game.result(self.state, outcome)

    def is_over(self) -> bool:
        return bool(self.game.is_over(self.state))

    def standing(self) -> str:
        moves = count(len(self.moves), "move")
        if not self.is_over():
            return f"Not over after {moves}."
        outcome = f": {self.game.outcome(self.state)}" if hasattr(self.game, "outcome") else ""
        return f"Over after {moves}{outcome}, score {self.game.score(self.state, 0):,}."

    def picture(self) -> Picture | None:
        if self._episodes.view:
            return self._episodes.view(self.game, self.states, self.actions)
        return None if hasattr(self.game, "percept") else super().picture()

    def text(self) -> str:
        if self._episodes.view and (picture := self.picture()):
            return draw_picture(picture).plain
        return str(percept_of(self.game, self.state)) if hasattr(self.game, "percept") else super().text()

    def hint(self) -> str:
        if self._episodes.hint is None or self.is_over():
            return "There is no hint here."
        return self._episodes.hint(self.game, self.states, self.actions)


def sessions(
    world: str,
    source: str | None = None,
    settings: Settings | None = None,
    trial: int | None = None,
    agent: str | None = None,
    heuristic: str | None = None,
) -> list[tuple[str, Callable[[], Session]]]:
    """Each game's title, and what begins it."""
    found, given = find_world(world), dict(settings or {})
    if found.episodes is None and trial is None:
        job = open_job(world, source, given, agent, heuristic)
        playable = [each for each in job.problems if each.game is not None] or [job.only_problem()]
        return [(each.name, partial(Session, job, each.game)) for each in playable]
    if found.episodes is None or agent or heuristic:
        raise InputError("--agent and --heuristic choose a puzzle's hints, and --trial is for other worlds.")
    seed = settle_seed(given.pop("seed", None))
    stage = Stage(found, given, seed, source)
    return [(stage.name(each), partial(EpisodeSession, stage, each)) for each in stage.chosen_trials(trial)]
