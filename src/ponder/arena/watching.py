"""Follows one episode in the interpreter, to keep its actions and the reasons for them."""

import math
import time
from dataclasses import dataclass, replace
from typing import Any

from ponder.agents.deciding_players import Deciding
from ponder.agents.greedy import GreedyPlayer
from ponder.agents.players import Player, percept_of
from ponder.arena.batch import UNBOUNDED, Allowance, Step
from ponder.arena.picture_checks import fault_in
from ponder.core.errors import GameError
from ponder.core.game import name_of, show
from ponder.core.picture import Picture
from ponder.core.thought import Thought
from ponder.view.decisions import explanation_of, facts_of
from ponder.worlds.episodes import Narrator

FIRST_STEPS, LAST_STEPS = 1500, 500  # what a page keeps of a long game


class TooSlowError(Exception):
    """The episode has had its share of time."""


def kept_places(steps: int) -> list[int]:
    return [*range(min(steps, FIRST_STEPS)), *range(max(FIRST_STEPS, steps - LAST_STEPS), steps)]


def picture_of(game: Any, state: Any) -> Picture:
    """What a player may see of any game. Of a hidden one that is the percept, and the rest is its `truth`."""
    if hasattr(game, "picture"):
        picture: Picture = game.picture(state)
        if fault := fault_in(picture):
            raise GameError(f"{type(game).__name__}.picture() must give {fault}.")
    else:
        picture = Picture((), caption=show(game, state))
    if hasattr(game, "percept"):
        return Picture((), caption=_as_text(game.percept(state)), truth=picture)
    return picture


def _as_text(percept: Any) -> str:
    fields = percept._asdict() if hasattr(percept, "_asdict") else {}
    return ", ".join(f"{name}={value}" for name, value in fields.items()) or str(percept)


@dataclass(frozen=True)
class PlainNarrator:
    """For a world with none of its own: the agent's reason, and what it could see."""

    game: Any
    player: Player | None

    def __post_init__(self) -> None:
        if isinstance(self.player, Deciding):
            self.player.wants_line = True

    def before(self, state: Any, action: Any) -> Thought:
        picture, player = self.after(state).picture, self.player
        if isinstance(player, Deciding) and player.decision:
            return Thought(
                explanation_of(self.game, player.decision), picture, facts_of(self.game, player.decision)
            )
        return with_values(Thought(getattr(player, "explain", str)(), picture), player)

    def after(self, state: Any) -> Thought:
        return Thought(picture=picture_of(self.game, state))


def with_values(thought: Thought, player: Player | None) -> Thought:
    """Adds a trained policy's Q-values, of which a world's own narrator need not know."""
    if not isinstance(player, GreedyPlayer):
        return thought
    facts = {**thought.facts, "q_values": player.values}
    return replace(thought, reason=thought.reason or player.explain(), facts=facts)


class Watcher:
    """A player that stands in front of another."""

    def __init__(
        self,
        player: Player,
        narrator: Narrator | None,
        allowance: Allowance = UNBOUNDED,
        deadline: float = math.inf,
    ) -> None:
        self._allowance = allowance
        self._player, self._narrator, self._deadline = player, narrator, deadline
        self.actions: list[str] = []
        self.steps: list[Step] = []

    def begin(self, game: Any, state: Any, seed: int) -> None:
        self._player.begin(game, state, seed)

    def choose(self, game: Any, state: Any) -> Any:
        if time.perf_counter() > self._deadline:
            raise TooSlowError
        action = self._player.choose(game, state)
        name = None if action is None else name_of(game, action)
        if name is not None:
            self.actions.append(name)
        if self._narrator:
            thought = with_values(self._narrator.before(state, action), self._player)
            self.steps.append(Step(name, percept_of(game, state), thought))
            if self._allowance.abridges:
                del self.steps[FIRST_STEPS:-LAST_STEPS]
        # The allowance runs from the first move's end.
        self._deadline = min(self._deadline, time.perf_counter() + self._allowance.seconds)
        return action

    def finish(self, game: Any, state: Any) -> None:
        has_given_up = self.steps and self.steps[-1].action is None
        if self._narrator and not has_given_up:
            self.steps.append(Step(None, percept_of(game, state), self._narrator.after(state)))
