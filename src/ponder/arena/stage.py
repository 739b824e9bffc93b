"""A world with its settings and its seed: what each numbered trial starts from."""

import inspect
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ponder.arena.maps import find_maps, read_all
from ponder.arena.seeds import Streams, streams_of
from ponder.core import workers
from ponder.core.errors import InputError
from ponder.core.game import require
from ponder.core.settings import Settings, resolve
from ponder.native.containers import vector
from ponder.native.kernels import Call
from ponder.native.workspace import Workspace
from ponder.worlds.catalog import USERS_SEED_BITS
from ponder.worlds.episodes import Map
from ponder.worlds.world import Problem, World

MOST_TRIALS = 10**12
SECONDS_OF_DRAWING, DRAWN_AT_ONCE = 0.3, 256


@dataclass
class Stage:
    world: World
    given: Settings
    seed: int
    source: str | None = None
    """What `--map` names."""
    skipped: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.settings = resolve(self.world.settings, self.given, self.world.name)
        episodes = self.world.episodes
        self.streams = streams_of(self.seed, episodes.seed_bits if episodes else USERS_SEED_BITS)
        self._patience = SECONDS_OF_DRAWING

    @cached_property
    def game(self) -> Any:
        """The rules, in a world of episodes."""
        assert self.world.episodes
        game = self.world.episodes.game(self.settings)
        require(game, ["start", "actions", "result", "is_over", "score"], "An agent")
        return game

    @cached_property
    def maps(self) -> list[Map]:
        if self.source is None or not self.world.episodes:
            return []
        if not (kind := self.world.episodes.maps):
            raise InputError(f"{self.world.name} has no maps. Give its fields with --set name=value.")
        found = find_maps(kind, self.source, self.skipped)
        for each in found:
            if reason := kind.mismatch(self.game, each.content):
                raise InputError(f"{self.source}: {each.name} {reason}")
        return found

    @cached_property
    def problems(self) -> list[Problem]:
        """A puzzle's boards or levels, unless each trial scrambles its own."""
        read = self.world.problems
        if read is None or self.world.episodes or (self.source is None and self._takes_seed):
            return []
        if self.source is None:
            return read(None, self.settings)
        found = read_all(lambda source: read(source, self.settings), self.source, self.skipped)
        self.skipped += [f"Skipped {each.message}" for each in found if each.game is None]
        if not any(each.game for each in found):
            raise InputError(f"Nothing here is valid. {found[0].message}")
        return [each for each in found if each.game]

    @property
    def _takes_seed(self) -> bool:
        return "seed" in self.settings and "seed" not in self.given

    def fixed_trials(self) -> int | None:
        """How many maps or problems there are, or None if the seed gives any number."""
        if self.source is None and self.problems and _starts_from_seed(self.problems[0].game):
            return None
        return len(self.maps or self.problems) or None

    def chosen_trials(self, trial: int | None) -> range:
        """The one that was asked for, or else one for each map, or else the first."""
        if trial is not None and not 0 <= trial < MOST_TRIALS:
            raise InputError(
                f"Trials are numbered from 0 to {MOST_TRIALS - 1:,}, so there is no trial {trial}."
            )
        count = self.fixed_trials() or 1
        return range(count) if trial is None else range(trial, trial + 1)

    def name(self, trial: int) -> str:
        named: Sequence[Map | Problem] = self.maps or self.problems
        return named[trial % len(named)].name if self.fixed_trials() else f"seed {self.seed}, trial {trial}"

    def start(self, trial: int) -> tuple[Any, Any]:
        """The game and the first state of a trial."""
        if self.maps:
            return self.game, self.game.start_on(self.maps[trial % len(self.maps)].content)
        seed = self.streams.start_seed(trial)
        if self.world.episodes:
            game = self.game
        elif self.problems:
            game = self.problems[trial % len(self.problems)].game
        else:
            assert self.world.problems
            game = self.world.problems(None, {**self.settings, "seed": seed})[0].game
        return game, game.start(seed) if _starts_from_seed(game) else game.start()

    def starts(self, trials: range) -> Iterator[tuple[Any, Any]]:
        """What `start` gives for each."""
        if self.maps or not (self.world.episodes and self.world.episodes.maps):
            return map(self.start, trials)
        return ((self.game, self.game.start_on(each)) for each in self.drawn_maps(trials))

    def drawn_maps(self, trials: range) -> Iterator[Any]:
        """The interpreter draws the first few, and compiled code, which is far quicker, the rest."""
        while trials and self._patience > 0:
            started = time.perf_counter()
            drawn, trials = self.game.draw(self.streams.start_seed(trials[0])), trials[1:]
            self._patience -= time.perf_counter() - started
            yield drawn
        for first in trials[::DRAWN_AT_ONCE]:
            yield from self._draw(first, trials.stop)

    def public_settings(self) -> dict[str, Any]:
        """Each setting's value, but for a seed."""
        return {name: value for name, value in self.settings.items() if name != "seed"}

    @cached_property
    def _drawing(self) -> tuple[Call, np.ndarray[Any, Any]]:
        span = np.zeros(2, np.int64)
        call = Call(_draw_maps, self.game, self.streams, span)
        workers.wait(workers.start(lambda: call.load(f"the maps of {self.world.name}")))
        return call, span

    def _draw(self, first: int, stop: int) -> Iterator[np.ndarray[Any, Any]]:
        assert self.world.episodes
        assert self.world.episodes.maps
        (call, span), dtype = self._drawing, self.world.episodes.maps.blank.dtype
        span[:] = first, min(first + DRAWN_AT_ONCE, stop)
        with Workspace() as workspace:
            shapes, cells = call.run(workspace)
            numbers, at = workspace.view(cells, np.int64).astype(dtype), 0
            for rows, columns in workspace.read(shapes, "i8,i8"):
                yield numbers[at : (at := at + rows * columns)].reshape(rows, columns)


def _draw_maps(game: Any, streams: Streams, span: np.ndarray[Any, Any]) -> tuple[Any, Any]:
    shapes, cells = vector((0, 0)), vector(0)
    for trial in range(span[0], span[1]):
        drawn = game.draw(streams.start_seed(trial))
        shapes.append(drawn.shape)
        for cell in drawn.flat:
            cells.append(int(cell))
    return shapes, cells


def _starts_from_seed(game: Any) -> bool:
    code = getattr(game.start, "__code__", None)  # the signature takes far longer to ask for
    return code.co_argcount > inspect.ismethod(game.start) if code else False
