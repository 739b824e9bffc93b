"""A world with its settings and its seed: what each numbered trial starts from."""

import copy
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ponder.agents.survey import Traits, survey
from ponder.arena.deck import Deck, capacity, map_for
from ponder.arena.maps import find_maps, read_all
from ponder.arena.seeds import streams_of
from ponder.core.errors import InputError
from ponder.core.game import require, starts_from_seed
from ponder.core.settings import Settings, resolve
from ponder.worlds.catalog import USERS_SEED_BITS
from ponder.worlds.episodes import Map
from ponder.worlds.world import Problem, World

MOST_TRIALS, MOVES_TO_SURVEY = 10**12, 2000
EPISODE_TRIALS, SLOW_TRIALS = 1000, 100
SECONDS_OF_DRAWING, CELLS_WORTH_COMPILING = 0.2, 50_000


def require_trials(trials: int | None, most: int = MOST_TRIALS) -> None:
    if trials is not None and not 1 <= trials <= most:
        raise InputError(f"The number of trials must be from 1 to {most:,}, not {trials}.")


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
        self._patience, self._threads = SECONDS_OF_DRAWING, threading.local()

    def with_seed(self, seed: int, draws_compiled: bool = False) -> "Stage":
        """A copy that keeps the game, and the files that were read."""
        other = copy.copy(self)
        other.seed, other.streams = seed, streams_of(seed, self.streams.seed_bits)
        other._threads = threading.local()  # a deck draws the maps of one seed
        other._patience *= not draws_compiled
        return other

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
        if self.source is None and self.problems and starts_from_seed(self.problems[0].game):
            return None
        return len(self.maps or self.problems) or None

    def usual_trials(self) -> int:
        """Each map or problem once. Otherwise fewer where agents search."""
        is_quick = self.world.episodes and not self.world.episodes.default_agent
        return self.fixed_trials() or (EPISODE_TRIALS if is_quick else SLOW_TRIALS)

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
        if self.has_maps:
            return self.starts(range(trial, trial + 1))[0]
        seed = self.streams.start_seed(trial)
        if self.world.episodes:
            game = self.game
        elif self.problems:
            game = self.problems[trial % len(self.problems)].game
        else:
            assert self.world.problems
            game = self.world.problems(None, {**self.settings, "seed": seed})[0].game
        return game, game.start(seed) if starts_from_seed(game) else game.start()

    def starts(self, trials: range) -> list[tuple[Any, Any]]:
        """What `start` gives for each."""
        if not self.has_maps:
            return [*map(self.start, trials)]
        return [(self.game, self.game.start_on(each)) for each in self.drawn_maps(trials)]

    def drawn_maps(self, trials: range) -> Iterator[Any]:
        """The interpreter draws the first few, and compiled code, which is far quicker, the rest."""
        while trials and self._patience > 0 and self._largest.size < CELLS_WORTH_COMPILING:
            started = time.perf_counter()
            drawn, trials = map_for(self.game, self._contents, self.streams, trials[0]), trials[1:]
            self._patience -= time.perf_counter() - started
            yield drawn
        for hand in self.hands(trials):
            yield from self.deck().copies(hand)

    def hands(self, trials: range) -> list[range]:
        """The trials, in runs whose maps fit in a deck."""
        size = capacity(self._largest) if self.has_maps else max(len(trials), 1)
        return [trials[at : at + size] for at in range(0, len(trials), size)]

    def deck(self) -> Deck:
        if not hasattr(self._threads, "deck"):
            self._threads.deck = Deck(self.game, self._contents, self.streams, self._largest)
        deck: Deck = self._threads.deck
        return deck

    @cached_property
    def has_maps(self) -> bool:
        return bool(self.world.episodes and self.world.episodes.maps)

    @cached_property
    def _contents(self) -> list[Any] | None:
        return [each.content for each in self.maps] or None

    @cached_property
    def _largest(self) -> Any:
        return max(self._contents, key=np.size) if self._contents else self.game.largest_map()

    @cached_property
    def _traits(self) -> Traits:
        episodes = self.world.episodes
        if not episodes or episodes.maps:
            return Traits(1, False, [])
        game, start = self.start(0)
        return survey(game, start, games=1 if hasattr(game, "players") else 20, most_moves=MOVES_TO_SURVEY)

    @property
    def seats(self) -> int:
        return self._traits.players

    @property
    def usual_opening(self) -> int:
        assert self.world.episodes
        is_varied = self._traits.has_chance or starts_from_seed(self.game)
        return int(not is_varied) if self.world.episodes.opening is None else self.world.episodes.opening

    @property
    def scores_success(self) -> bool:
        """Whether a score of 1 is known to be a success, and 0 a failure."""
        return not self.world.episodes or self.world.episodes.scores_success or self.seats > 1

    def measures(self) -> dict[str, type]:
        """The numbers that each episode gives, with their types."""
        return {"score": float, "steps": int, **(self.world.episodes.measures if self.world.episodes else {})}

    def public_settings(self) -> dict[str, Any]:
        """Each setting's value, but for a seed."""
        return {name: value for name, value in self.settings.items() if name != "seed"}
