"""Games for several players, in which the agents meet each other."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import cache
from typing import Any

from ponder.agents.players import Player
from ponder.arena.agent_files import own_chance
from ponder.arena.batch import UNBOUNDED, Allowance, Batch, Episode, batch_of
from ponder.arena.episode import play
from ponder.arena.playing_agents import blame
from ponder.arena.schedule import schedule_of
from ponder.arena.seats import MatchNarrator, Seats, results_of
from ponder.arena.stage import Stage
from ponder.arena.user_agents import UserPlayer
from ponder.arena.watching import TooSlowError, Watcher
from ponder.core import chance

MEASURES = ("score", "steps", "seat")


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
        played, batches = cache(self.play_game), []
        for agent in range(len(self.measures)):
            rows, seconds = [], 0.0
            for trial in trials:
                number, seating, seat = self.schedule.place_of(agent, trial)
                results, steps, seats = played(number, seating)
                rows.append((*results[seat], steps, seat))
                seconds += seats.seconds[seat]
            player = self._player(agent, 0)
            notes = player.source.notes() if isinstance(player, UserPlayer) else []
            batches.append(batch_of(rows, MEASURES, seconds, *notes))
        return batches

    def replay(
        self, agent: int, trial: int, explain: bool, labels: Sequence[str], allowance: Allowance = UNBOUNDED
    ) -> Episode:
        number, seating, seat = self.schedule.place_of(agent, trial)
        names, watchers = [labels[each] for each in self.schedule.seatings[seating]], []

        def watch(game: Any, seats: Seats) -> Player:
            watchers.append(Watcher(seats, MatchNarrator(game, seats, names) if explain else None, allowance))
            return watchers[0]

        results, _, _ = self.play_game(number, seating, watch)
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

    def play_game(
        self, number: int, seating: int, watch: Callable[[Any, Seats], Player] = lambda game, seats: seats
    ) -> tuple[list[tuple[str, float]], int, Seats]:
        """All the games of a round have the same start, opening and luck."""
        stage, agents = self.stage, self.schedule.seatings[seating]
        (game, start), (luck, own_seed) = stage.start(number), stage.streams.episode_seeds(number)
        players = [self._player(agent, agents[:seat].count(agent)) for seat, agent in enumerate(agents)]
        seats = Seats(players, self._opening, chance.word(luck, -1))
        users = [each for each in players if isinstance(each, UserPlayer)]
        player, seeds = watch(game, seats), (luck, chance.word(own_seed, seating))
        with own_chance() if users else nullcontext():
            try:
                end, steps = play(game, player, start, seeds, self._most_steps)
            except TooSlowError:
                raise
            except (Exception, SystemExit) as error:
                whereabouts = f"This happened with --seed {stage.seed}, in round {number}."
                raise blame(error, seats.last, whereabouts) from error
            for user in users:
                with user.source.active():
                    user.source.is_unchanged_after(1)
        if isinstance(player, Watcher):
            player.finish(game, end)
        return results_of(game, end, len(players)), steps, seats
