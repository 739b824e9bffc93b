"""One game for several players: whose turn it is, who won, and what each was thinking."""

import dataclasses
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ponder.agents.deciding_players import Deciding
from ponder.agents.players import Player, RandomPlayer
from ponder.arena.batch import UNFINISHED
from ponder.arena.user_agents import UserPlayer
from ponder.arena.watching import PlainNarrator
from ponder.core import chance
from ponder.core.errors import GameError
from ponder.core.thought import Thought


class Seats:
    """One player that stands for all, after an opening of random moves."""

    def __init__(self, players: Sequence[Player], opening: int, opening_seed: int) -> None:
        self.players, self.seconds = players, [0.0] * len(players)
        self._opening, self._opening_seed, self._dice = opening, opening_seed, RandomPlayer()
        self.last: Player | None = None
        """Who chose last. None for a move of the opening."""

    def begin(self, game: Any, state: Any, seed: int) -> None:
        self._dice.begin(game, state, self._opening_seed)
        for seat, self.last in enumerate(self.players):  # noqa: B020
            with modules_of(self.last):
                self.last.begin(game, state, chance.word(seed, seat))

    def choose(self, game: Any, state: Any) -> Any:
        if self._dice.moves < self._opening:
            self.last = None
            return self._dice.choose(game, state)
        if not 0 <= (seat := game.player(state)) < len(self.players):
            raise GameError(
                f"Player {seat} is to move, but there are {len(self.players)}. "
                "Give the game a number `players`."
            )
        self.last, started = self.players[seat], time.perf_counter()
        with modules_of(self.last):
            action = self.last.choose(game, state)
        # A decider's own clock leaves compiling out.
        decision = self.last.decision if isinstance(self.last, Deciding) else None
        self.seconds[seat] += decision.seconds if decision else time.perf_counter() - started
        return action


@contextmanager
def modules_of(player: Player) -> Iterator[None]:
    if not isinstance(player, UserPlayer):
        yield
        return
    with player.source.active():
        player.prepare()
        yield


def results_of(game: Any, end: Any, seats: int) -> list[tuple[str, float]]:
    """For each seat: the outcome, and the share of the others that it beat, a tie counting half."""
    if not game.is_over(end):
        return [(UNFINISHED, 0.5)] * seats
    scores, results = [game.score(end, seat) for seat in range(seats)], []
    for own in scores:
        share = (sum(own > other for other in scores) + (scores.count(own) - 1) / 2) / (seats - 1)
        outcome = "loss" if own < max(scores) else "win" if scores.count(own) == 1 else "draw"
        results.append((outcome, int(share) if share % 1 == 0 else float(share)))
    return results


@dataclasses.dataclass(frozen=True)
class MatchNarrator:
    game: Any
    seats: Seats
    names: Sequence[str]

    def __post_init__(self) -> None:
        for player in self.seats.players:
            if isinstance(player, Deciding):
                player.wants_line = True

    def before(self, state: Any, action: Any) -> Thought:
        thought = PlainNarrator(self.game, self.seats.last).before(state, action)
        seat = self.game.player(state)
        who = "A random move of the opening." if self.seats.last is None else f"Played by {self.names[seat]}."
        return dataclasses.replace(
            thought, reason=f"{who} {thought.reason}".rstrip(), facts={"player": seat, **thought.facts}
        )

    def after(self, state: Any) -> Thought:
        return PlainNarrator(self.game, None).after(state)
