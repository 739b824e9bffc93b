"""Games for several players, in which the agents meet each other."""

import dataclasses
import math
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import cache
from typing import Any

from ponder.agents.deciding_players import Deciding
from ponder.agents.players import Player, RandomPlayer
from ponder.arena.agent_files import own_chance
from ponder.arena.batch import UNFINISHED, Batch, Episode, batch_of
from ponder.arena.episode import play
from ponder.arena.playing_agents import blame
from ponder.arena.schedule import schedule_of
from ponder.arena.stage import Stage
from ponder.arena.user_agents import UserPlayer
from ponder.arena.watching import PlainNarrator, Watcher
from ponder.core import chance
from ponder.core.errors import GameError

MEASURES = ("score", "steps", "seat")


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
            with _modules_of(self.last):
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
        with _modules_of(self.last):
            action = self.last.choose(game, state)
        # A decider's own clock leaves compiling out.
        decision = self.last.decision if isinstance(self.last, Deciding) else None
        self.seconds[seat] += decision.seconds if decision else time.perf_counter() - started
        return action


def _modules_of(player: Player) -> ExitStack:
    stack = ExitStack()
    if isinstance(player, UserPlayer):
        stack.enter_context(player.source.active())
        player.prepare()
    return stack


class Match:
    is_threadable = False

    def __init__(
        self,
        stage: Stage,
        makers: Sequence[Callable[[], Player]],
        most_steps: int | None,
        opening: int | None,
    ) -> None:
        assert stage.world.episodes
        self.stage, self.schedule = stage, schedule_of(len(makers), stage.seats)
        self.measures, self.grain = [MEASURES] * len(makers), self.schedule.trials_a_round
        self._opening = stage.usual_opening if opening is None else opening
        self._most_steps = most_steps or stage.world.episodes.most_steps
        # An agent that fills several seats needs a memory for each.
        self._player = cache(lambda agent, copy: makers[agent]())
        for agent in range(len(makers)):
            self._player(agent, 0)

    def play(self, trials: range) -> list[Batch]:
        played, batches = cache(self._play_game), []
        for agent in range(len(self.measures)):
            rows, seconds = [], 0.0
            for trial in trials:
                number, seating, seat = self.schedule.place_of(agent, trial)
                results, steps, seats = played(number, seating)
                rows.append((*results[seat], steps, seat))
                seconds += seats.seconds[seat]
            player = self._player(agent, 0)
            batches.append(
                batch_of(
                    rows, MEASURES, seconds, *player.source.notes() if isinstance(player, UserPlayer) else ()
                )
            )
        return batches

    def replay(self, agent: int, trial: int, explain: bool, labels: Sequence[str]) -> Episode:
        number, seating, seat = self.schedule.place_of(agent, trial)
        names, watchers = [labels[each] for each in self.schedule.seatings[seating]], []

        def watch(game: Any, seats: Seats) -> Player:
            watchers.append(Watcher(seats, MatchNarrator(game, seats, names) if explain else None, math.inf))
            return watchers[0]

        results, _, _ = self._play_game(number, seating, watch)
        outcome, score = results[seat]
        facts = {
            "seats": names,
            "seat": seat,
            "verdict": f"In order of seats: {', '.join(names)}. "
            f"The outcome is {labels[agent]}'s, in seat {seat}.",
        }
        name = f"seed {self.stage.seed}, trial {trial}"
        return Episode(
            name, score, outcome, watchers[0].actions, self.stage.seed, trial, watchers[0].steps, facts
        )

    def _play_game(
        self, number: int, seating: int, watch: Callable[[Any, Seats], Player] = lambda game, seats: seats
    ) -> tuple[list[tuple[str, float]], int, Seats]:
        """All the games of a round have the same start, opening and luck."""
        stage, agents = self.stage, self.schedule.seatings[seating]
        (game, start), (luck, own_seed) = stage.start(number), stage.streams.episode_seeds(number)
        players = [self._player(agent, agents[:seat].count(agent)) for seat, agent in enumerate(agents)]
        seats = Seats(players, self._opening, chance.word(luck, -1))
        users = [each for each in players if isinstance(each, UserPlayer)]
        with own_chance() if users else ExitStack():
            try:
                end, steps = play(
                    game,
                    player := watch(game, seats),
                    start,
                    (luck, chance.word(own_seed, seating)),
                    self._most_steps,
                )
            except (Exception, SystemExit) as error:
                raise blame(
                    error, seats.last, f"This happened with --seed {stage.seed}, in round {number}."
                ) from error
            for user in users:
                with user.source.active():
                    user.source.is_unchanged_after(1)
        if isinstance(player, Watcher):
            player.finish(game, end)
        return results_of(game, end, len(players)), steps, seats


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
            PlainNarrator(self.game, player)

    def before(self, state: Any, action: Any) -> Any:
        thought, seat = (
            PlainNarrator(self.game, self.seats.last).before(state, action),
            self.game.player(state),
        )
        who = "A random move of the opening." if self.seats.last is None else f"Played by {self.names[seat]}."
        return dataclasses.replace(
            thought, reason=f"{who} {thought.reason}".rstrip(), facts={"player": seat, **thought.facts}
        )

    def after(self, state: Any) -> Any:
        return PlainNarrator(self.game, None).after(state)
