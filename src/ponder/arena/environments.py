"""Any world as an environment for learning: one game, many together, or the practice of a table."""

import copy
import itertools
from typing import Any

import numpy as np

from ponder.agents.encoding import all_actions_of, dearest_cost, mask_of, observation_of
from ponder.agents.learning import Array, Environments, Feedback
from ponder.agents.players import Player, RandomPlayer
from ponder.agents.q_learning import QLearning
from ponder.agents.restarts import FromSeed, OnMap, Restart, Unchanged
from ponder.agents.turns import NO_ACTION, Turns, is_finished
from ponder.arena.contestants import Agent
from ponder.arena.opponents import opponent_for
from ponder.arena.stage import Stage
from ponder.core.errors import GameError, InputError
from ponder.core.game import require, starts_from_seed

PUZZLE_STEPS, MOST_EMPTY_EPISODES, FEW_GAMES = 1000, 1000, 16


def environments_of(stage: Stage, count: int, threads: int = 1, device: str = "cpu") -> Environments:
    """The game's own, if it has them and no map is fixed. Any other game is stepped by the interpreter."""
    if stage.world.episodes and stage.source is None and hasattr(stage.game, "environments"):
        own: Environments = stage.game.environments(count, threads=threads, device=device)
        return own
    if device != "cpu":
        on_map = "" if stage.source is None else " on a fixed map"
        raise InputError(f"{stage.world.name}{on_map} runs only on the device cpu, not on {device}.")
    return ManyGames(stage, count)


def q_learner(stage: Stage, seed: int, **options: Any) -> QLearning:
    """Tabular Q-learning on a stage. In a game for several, the others play at random."""
    stage = stage.with_seed(seed)
    return QLearning(stage.start, _restart(stage), _turns(stage, RandomPlayer(), None), seed, **options)


def _restart(stage: Stage) -> Restart | None:
    """Users' start() is never compiled, and neither is the choice among several maps or problems."""
    if stage.has_maps and len(stage.maps) < 2:
        return OnMap(stage.maps[0].content) if stage.maps else FromSeed()
    is_one_game = not stage.maps and (stage.world.episodes or len(stage.problems) == 1)
    return Unchanged() if is_one_game and not starts_from_seed(stage.start(0)[0]) else None


def _turns(stage: Stage, opponent: Player, steps: int | None) -> Turns:
    episodes, game = stage.world.episodes, stage.start(0)[0]
    if steps is None:
        steps = episodes.most_steps if episodes else PUZZLE_STEPS
    if not isinstance(steps, int | np.integer) or isinstance(steps, bool) or steps < 1:
        raise InputError(f"The limit on steps must be a whole number, 1 or more, not {steps!r}.")
    if not episodes:
        require(game, ["actions", "result", "is_goal"], "An agent")
    # A dead end must cost more than a solution, or it would be the quick way out.
    return Turns(game, stage.seats, opponent, int(steps), 0 if episodes else steps * dearest_cost(game))


def _sights(stage: Stage) -> list[Array]:
    """The first observation of each map or problem, or of the first trial."""
    turns, sights = _turns(stage, RandomPlayer(), None), []
    for trial in range(stage.fixed_trials() or 1):
        game, start = stage.start(trial)
        sights.append(observation_of(game, turns.begin(game, start, 0, (0, 0))))
    return sights


class OneGame:
    """The episodes of a seed are its trials, as `run` numbers them. The learner takes each seat in turn."""

    def __init__(self, stage: Stage, opponent: Agent = None, steps: int | None = None) -> None:
        others = opponent_for(stage, opponent)
        self.stage, self.turns, sights = stage, _turns(stage, others, steps), _sights(stage)
        self.actions, self.dtype = all_actions_of(stage.start(0)[0]), sights[0].dtype
        self.shapes = {each.shape for each in sights}
        self.shape: tuple[int, ...] = tuple(map(max, zip(*self.shapes, strict=True)))
        self.terminated = self.truncated = False
        self._trials = itertools.count()

    def seed(self, seed: int) -> None:
        self.stage, self._trials = self.stage.with_seed(seed), itertools.count()

    def begin(self) -> None:
        """Start the next episode in which the learner has a move."""
        for trial in itertools.islice(self._trials, MOST_EMPTY_EPISODES):
            self.game, start = self.stage.start(trial)
            self.trial, self.actions, self.steps = trial, all_actions_of(self.game), 0
            seeds = self.stage.streams.episode_seeds(trial)
            self._arrive(self.turns.begin(self.game, start, trial % self.turns.seats, seeds))
            if not self.terminated:
                return
        raise InputError(f"{self.stage.world.name} is over before the first move: there is nothing to learn.")

    @property
    def has_ended(self) -> bool:
        return self.terminated or self.truncated

    def step(self, position: int) -> float:
        """Take one of all the actions, which the mask must allow, and return its reward."""
        after, reward = self.turns.step(self.game, self.state, self.actions[position])
        self.steps += 1
        self._arrive(after)
        return reward

    def _arrive(self, state: Any) -> None:
        self.state, self.terminated = state, is_finished(self.game, state)
        self.truncated = not self.terminated and self.steps >= self.turns.most_steps
        if self.terminated:  # all are allowed, so that a learner's maximum over them is still a number
            self.mask: Array = np.ones(len(self.actions), bool)
        else:
            self.mask = mask_of(self.game, state, self.actions)
        if not self.mask.any():
            raise GameError(NO_ACTION)

    def observation(self) -> Array:
        """Where maps differ in size, a small one's is padded with zeros. Truth values become int8."""
        seen = observation_of(self.game, self.state)
        if seen.shape not in self.shapes or not np.can_cast(seen.dtype, self.dtype):
            raise GameError(
                f"observation() gave {self.dtype} of the shape {self.shape} at the start, "
                f"and now {seen.dtype} of the shape {seen.shape}. Both must stay the same."
            )
        if seen.shape != self.shape:
            seen = np.pad(seen, [(0, room - used) for room, used in zip(self.shape, seen.shape, strict=True)])
        return seen.astype(np.int8 if self.dtype == bool else self.dtype, copy=False)


class ManyGames:
    """`Environments` for any world. An action that the mask forbids is an error."""

    def __init__(self, stage: Stage, count: int) -> None:
        if count < 1:
            raise InputError(f"There must be 1 game or more, not {count}.")
        model = OneGame(stage)
        if len(model.shapes) > 1:
            raise InputError(
                f"A network has one size of input, and these maps or levels of {stage.world.name} differ in "
                "size. Choose one, or some of one size."
            )
        if count > FEW_GAMES:  # or each would first spend a while drawing maps in the interpreter
            model.stage = stage.with_seed(stage.seed, draws_compiled=True)
        self._games, self._is_reset = [copy.copy(model) for _ in range(count)], False
        for game in self._games:
            game.turns = copy.deepcopy(model.turns)
        self.count, self.action_count, self.observation_shape = count, len(model.actions), model.shape

    def reset(self, seed: int) -> Feedback:
        for number, game in enumerate(self._games):
            game.seed(seed + number)
            game.begin()
        self._is_reset = True
        return self._feedback([0.0] * self.count)

    def step(self, actions: Any) -> Feedback:
        chosen = np.asarray(actions)
        if not self._is_reset:
            raise InputError("Call reset() before step().")
        if chosen.shape != (self.count,) or chosen.dtype.kind not in "iu":
            raise InputError(f"Give {self.count} whole numbers, not {chosen.dtype} of shape {chosen.shape}.")
        pairs = list(zip(self._games, chosen.tolist(), strict=True))
        for number, (game, action) in enumerate(pairs):  # before any game moves
            if not (game.has_ended or (0 <= action < self.action_count and game.mask[action])):
                raise InputError(f"Action {action} is not legal in game {number}. Keep to its mask.")
        return self._feedback([_step_or_begin(*pair) for pair in pairs])

    def _feedback(self, rewards: list[float]) -> Feedback:
        rows = ((each.observation(), each.terminated, each.truncated, each.mask) for each in self._games)
        seen, terminated, truncated, masks = map(np.array, zip(*rows, strict=True))
        return Feedback(seen, np.array(rewards, np.float32), terminated, truncated, masks)


def _step_or_begin(game: OneGame, action: int) -> float:
    if game.has_ended:
        game.begin()
        return 0.0
    return game.step(action)
