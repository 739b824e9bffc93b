"""A game in hand. A person and agents take turns at it, and every position is shown as it comes."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any

from ponder.agents.players import Player
from ponder.arena.agent_files import own_chance
from ponder.arena.contestants import Entry
from ponder.arena.playing import Session
from ponder.arena.playing_agents import PUZZLE_STEPS, blame
from ponder.arena.problems import Job
from ponder.arena.seats import Seats, modules_of
from ponder.arena.sessions import EpisodeSession
from ponder.arena.solving_agents import Solving, steps_of
from ponder.arena.stage import Stage
from ponder.arena.user_agents import UserPlayer
from ponder.arena.watching import PlainNarrator, picture_of, with_values
from ponder.core import workers
from ponder.core.errors import AgentError, InputError
from ponder.core.game import name_of
from ponder.core.thought import Thought
from ponder.core.values import same

MOST_MOVES = 50_000
Show = Callable[[int, str | None, Thought, Session | None], None]
"""Given a position's number, the action that was taken there and why, and the session if it is our turn."""


class Table:
    """Positions are numbered over all players' moves. Playing on from an earlier one drops the later ones."""

    def __init__(self, stage: Stage, trial: int, seat: int, opponent: Entry, show: Show) -> None:
        self.stage, self.trial, self.seat, self.opponent, self.show = stage, trial, seat, opponent, show
        self.moves: list[int] = []
        """Each as its place among the legal actions."""
        self._turns: list[int] = []  # the numbers of our own positions
        self._script = deque[int]()
        self._last_thought: Thought | None = None

    def begin(self, moves: Sequence[int] = ()) -> None:
        stage, self._script = self.stage, deque(moves)
        if stage.world.episodes:
            self.session: Session = EpisodeSession(stage, self.trial, self.opponent, self.seat, self._behind)
        else:
            self.session = Session(Job(stage.world, [], stage.settings, None, None), *stage.start(self.trial))
        self._turns.append(len(self.moves))
        while self._script:
            self._take(self._scripted(self.session.game, self.session.state), self._view())
        self._show_last()

    def move(self, at: int, name: str) -> None:
        with self._from(at):
            if self.session.is_over() or not (found := self.session.find(name)):
                raise InputError(f"{name!r} is not a legal move here.")
            self._take(found[1], self._view())

    def undo(self, at: int) -> None:
        """Go back to our last turn before a position."""
        with self._from(max(at - 1, 0)):
            pass

    def hint(self, at: int) -> str:
        return self.session.after(self._turn_at(at)).hint()

    def hand_over(self, at: int, entry: Entry) -> str:
        """Let an agent play on from a position. Returns anything that a person should be told."""
        contestant = None if self.stage.world.episodes else entry.enter(self.stage)
        player = None if isinstance(contestant, Solving) else entry.player(self.stage)
        is_users = isinstance(player, UserPlayer)
        with self._from(at), own_chance() if is_users else nullcontext():
            if player is None:
                assert isinstance(contestant, Solving)
                return self._solve(contestant)
            try:
                with modules_of(player):
                    return self._play(player)
            except AgentError as error:
                raise blame(error, player, "") from None

    def _solve(self, solver: Solving) -> str:
        game, state = self.session.game, self.session.state
        plan = solver.job.solve(game, state, solver.limits)
        for action, step in zip([*plan.actions, None], steps_of(game, plan, state), strict=True):
            if step.action is None:
                self._last_thought = step.thought
            else:
                self._take(action, step.thought)
        return plan.message

    def _play(self, player: Player) -> str:
        session, episodes = self.session, self.stage.world.episodes
        game, seed = session.game, self.stage.streams.episode_seeds(self.trial)[1]
        remembers = _catch_up(player, session, seed)
        narrator = ((episodes and episodes.narrator) or PlainNarrator)(game, player)
        getattr(narrator, "follow", lambda *history: None)(session.states, session.actions)
        for _ in range(episodes.most_steps if episodes else PUZZLE_STEPS):
            if self.session.is_over() or not self.session.choices():
                break
            action = player.choose(game, self.session.state)
            thought = with_values(narrator.before(self.session.state, action), player)
            if action is None:
                self._last_thought = thought
                return "The agent gave up."
            self._take(action, thought)
        self._last_thought = narrator.after(self.session.state)
        is_lost = isinstance(player, UserPlayer) and hasattr(game, "percept") and not remembers
        return "The agent began here, with no memory of the earlier moves." * is_lost

    @contextmanager
    def _from(self, at: int) -> Iterator[None]:
        """Whatever happens in the block, the table ends at a turn of ours, and that is shown."""
        turn = self._turn_at(at)
        self.session, self._last_thought = self.session.after(turn), None
        del self._turns[turn + 1 :], self.moves[self._turns[turn] :]
        try:
            yield
        finally:
            self._show_last(self._last_thought)

    def _turn_at(self, at: int) -> int:
        return max(sum(each <= at for each in self._turns) - 1, 0)

    def _take(self, action: Any, thought: Thought) -> None:
        session = self.session
        try:
            name = self._record(session.game, session.state, action, thought, session)
            session.take(name, action)
        except BaseException:  # the others did not get to answer
            self.session = session.after(len(self._turns) - 1)
            del self.moves[self._turns[-1] :]
            raise
        self._turns.append(len(self.moves))

    def _record(self, game: Any, state: Any, action: Any, thought: Thought, ours: Session | None) -> str:
        workers.raise_if_cancelled()
        if len(self.moves) >= MOST_MOVES:
            raise InputError(f"A game in the page may have {MOST_MOVES:,} moves.")
        self.show(len(self.moves), name := name_of(game, action), thought, ours)
        self.moves.append(next(at for at, each in enumerate(game.actions(state)) if same(each, action)))
        return name

    def _scripted(self, game: Any, state: Any) -> Any:
        legal, place = list(game.actions(state)), self._script.popleft()
        if not 0 <= place < len(legal) or (hasattr(game, "is_over") and game.is_over(state)):
            raise InputError(f"Move {len(self.moves) + 1} in this address is not legal in this game.")
        return legal[place]

    def _view(self) -> Thought:
        session, episodes = self.session, self.stage.world.episodes
        own = session.picture() if episodes and episodes.view else None
        return Thought(picture=own or picture_of(session.game, session.state))

    def _show_last(self, thought: Thought | None = None) -> None:
        self.show(len(self.moves), None, thought or self._view(), self.session)

    def _behind(self, seats: Seats) -> Player:
        return _Others(self, seats)


class _Others:
    """Stands in front of the other seats, to show their moves, or to repeat those of an address."""

    def __init__(self, table: Table, seats: Seats) -> None:
        self._table, self._seats = table, seats

    def begin(self, game: Any, state: Any, seed: int) -> None:
        self._narrators = [PlainNarrator(game, each) for each in self._seats.players]
        self._seats.begin(game, state, seed)

    def choose(self, game: Any, state: Any) -> Any:
        table, narrator = self._table, self._narrators[game.player(state) % len(self._narrators)]
        thought = narrator.after(state)
        if table._script:
            action = table._scripted(game, state)
        else:
            table.show(len(table.moves), None, thought, None)
            action = self._seats.choose(game, state)
            thought = narrator.before(state, action)
        table._record(game, state, action, thought, None)
        return action


def _catch_up(player: Player, session: Session, seed: int) -> bool:
    """Returns whether the player knows all that has happened."""
    if hasattr(player, "follow"):
        player.begin(session.game, session.states[0], seed)
        if player.follow(session.game, session.states, session.actions) is not False:
            return True
    player.begin(session.game, session.state, seed)
    return not session.actions
