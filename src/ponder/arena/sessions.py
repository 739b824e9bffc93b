"""Opens the games that a person asks to play, puzzles or not."""

from collections.abc import Callable
from functools import partial
from typing import Any, Self

from ponder.agents.deciding_players import Deciding
from ponder.agents.outcomes import drawn_outcome
from ponder.agents.players import Player, RandomPlayer, percept_of
from ponder.arena.contestants import Entry
from ponder.arena.playing import Session
from ponder.arena.problems import open_job
from ponder.arena.seats import Seats, results_of
from ponder.arena.seeds import settle_seed
from ponder.arena.stage import Stage
from ponder.core import chance
from ponder.core.errors import InputError
from ponder.core.game import CHANCE, name_of
from ponder.core.picture import Picture
from ponder.core.settings import Settings
from ponder.view.decisions import summary_of
from ponder.view.terminal import draw_picture
from ponder.view.text import count
from ponder.worlds.catalog import find_world


class EpisodeSession(Session):
    """One trial of a world that is played step by step. What is hidden stays hidden."""

    def __init__(
        self,
        stage: Stage,
        trial: int,
        entry: Entry,
        seat: int,
        watch: Callable[[Seats], Player] = lambda seats: seats,
    ) -> None:
        """The agent takes the other seats, and gives the hints where the world has none of its own.

        `watch` may put a player of its own in front of those seats.
        """
        assert stage.world.episodes
        self._stage, self._episodes, self._entry, self._seat = stage, stage.world.episodes, entry, seat
        self._luck, seed = stage.streams.episode_seeds(trial)
        game, start = stage.start(trial)
        # The person's own seat gets a player that is never asked.
        players = [RandomPlayer() if each == seat else entry.player(stage) for each in range(stage.seats)]
        self._others = watch(Seats(players, 0, 0))
        self._others.begin(game, start, seed)
        # By state: how often chance has moved, and the others' last moves.
        self._draws, self._replies = [0], [""]
        self._begin(game, start)
        self._let_others_move()

    def take(self, name: str, action: Any) -> None:
        self._draws[len(self.states) :] = [self._draws[len(self.moves)]]
        self._replies[len(self.states) :] = [""]
        super().take(name, action)
        self._let_others_move()

    def after(self, moves: int) -> Self:
        other = super().after(moves)
        other._draws, other._replies = self._draws[:], self._replies[:]
        return other

    def _let_others_move(self) -> None:
        game = self.game
        for _ in range(self._episodes.most_steps if hasattr(game, "player") else 0):
            if self.is_over() or (player := game.player(self.state)) == self._seat:
                break
            if player == CHANCE:
                self._draws[-1] += 1
                action = drawn_outcome(game, self.state, chance.uniform(self._luck, self._draws[-1]))
            else:
                action = self._others.choose(game, self.state)
                self._replies[-1] += f"Player {player} played {name_of(game, action)}. "
            self.states[-1] = game.result(self.state, action)

    def news(self) -> str:
        return self._replies[len(self.moves)].strip()

    def is_over(self) -> bool:
        return bool(self.game.is_over(self.state))

    def standing(self) -> str:
        moves = count(len(self.moves), "move")
        if not self.is_over():
            return f"Not over after {moves}."
        if self._stage.seats > 1:
            verdict = results_of(self.game, self.state, self._stage.seats)[self._seat][0]
            return f"Over after {moves} of yours: a {verdict} for you."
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
        if self._episodes.hint and not self.is_over():
            return self._episodes.hint(self.game, self.states, self.actions)
        adviser = self._entry.player(self._stage) if self._episodes.default_agent else None
        if self.is_over() or not isinstance(adviser, Deciding):
            return "There is no hint here."
        decision = adviser.session.decide(self.state)
        return f"Hint: {name_of(self.game, decision.action)}. {summary_of(decision)}"


def sessions(
    world: str,
    source: str | None = None,
    settings: Settings | None = None,
    trial: int | None = None,
    agent: str | None = None,
    heuristic: str | None = None,
    seat: int = 0,
    skipped: list[str] | None = None,
) -> list[tuple[str, Callable[[], Session]]]:
    """Each game's title, and what begins it. `skipped` gets the reason for each that is left out."""
    skipped = [] if skipped is None else skipped
    found, given = find_world(world), dict(settings or {})
    if found.episodes is None and trial is None:
        job = open_job(world, source, given, agent, heuristic)
        playable = [each for each in job.problems if each.game is not None] or [job.only_problem()]
        skipped += [f"Skipped {each.message}" for each in job.problems if each.game is None]
        return [(each.name, partial(Session, job, each.game)) for each in playable]
    if found.episodes is None:
        raise InputError("A puzzle takes --seed or --level, and no --trial.")
    seed = settle_seed(given.pop("seed", None))
    stage = Stage(found, given, seed, source, skipped)
    if not 0 <= seat < stage.seats:
        raise InputError(f"{found.name} has {count(stage.seats, 'seat')}, numbered from 0.")
    if (agent or heuristic) and not found.episodes.default_agent and stage.seats == 1:
        raise InputError(f"You play {found.name} alone, and its hints are its own. Leave --agent out.")
    entry = Entry(agent).guided_by([heuristic] if heuristic else [], found)[0]
    return [
        (stage.name(each), partial(EpisodeSession, stage, each, entry, seat))
        for each in stage.chosen_trials(trial)
    ]
