"""A user's agent as a player: built anew for each episode, shown percepts, and held to the legal actions."""

import enum
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from ponder.arena.agent_classes import AgentClass, Brief
from ponder.arena.agent_files import own_chance
from ponder.arena.stage import Stage
from ponder.core.errors import IllegalActionError
from ponder.core.game import name_of
from ponder.core.values import same

MOST_MEANINGS = 10_000


def brief_of(stage: Stage) -> Brief:
    episodes = stage.world.episodes
    return Brief(stage.world.name, stage.public_settings(), episodes.dialect if episodes else None)


class UserPlayer:
    def __init__(self, stage: Stage, agent: type | Path, class_name: str, options: Mapping[str, Any]) -> None:
        self._class, self._answers = AgentClass(brief_of(stage), agent, class_name, options), Answers()
        self.source, self.prepare = self._class.source, self._class.prepare
        if not isinstance(agent, type):
            with own_chance(), self.source.active():
                self.prepare()

    def begin(self, game: Any, state: Any, seed: int) -> None:
        self._percept = getattr(game, "percept", None)
        self._agent = self._class.build(None if self._percept else game, seed)
        self._act = self._agent.act

    def choose(self, game: Any, state: Any) -> Any:
        return self._answers.meaning(game, state, self._act(self._percept(state) if self._percept else state))

    def explain(self) -> str:
        return str(getattr(self._agent, "explain", str)() or "")


class Named(NamedTuple):
    """Stands for an answer of which only the names are known."""

    names: tuple[str, ...]

    def __repr__(self) -> str:
        return "".join(self.names[:1])


class Answers:
    """Turns what an agent returns into a legal action."""

    def __init__(self) -> None:
        self._legal: tuple[Any, ...] = ()
        self._meanings: dict[Any, Any] = {}  # of the answers so far, while the legal actions stay the same

    def meaning(self, game: Any, state: Any, answer: Any) -> Any:
        legal = game.actions(state)
        if legal is not self._legal and not same(legal := tuple(legal), self._legal):
            self._legal, self._meanings = legal, {}
        try:
            return self._meanings[type(answer), answer]  # since True and an IntEnum equal an int
        except KeyError:
            if len(self._meanings) > MOST_MEANINGS:
                self._meanings.clear()
            action = self._meanings[type(answer), answer] = self._interpret(game, answer)
        except TypeError:
            action = self._interpret(game, answer)
        return action

    def _interpret(self, game: Any, answer: Any) -> Any:
        """The legal action that an answer is, or names."""
        if answer is None and hasattr(game, "give_up"):
            return None
        # An Enum of the agent's own counts by its name, since its numbers may mean other actions here.
        is_enum = isinstance(answer, enum.Enum)
        for action in self._legal:
            is_alike = isinstance(answer, bool) == isinstance(action, bool) and same(answer, action)
            if answer is action or (is_alike and not is_enum):
                return action
        names = [name_of(game, action) for action in self._legal]
        written = [answer.name, str(answer), answer.value] if isinstance(answer, enum.Enum) else [answer]
        written = [*answer.names] if isinstance(answer, Named) else written
        for text in (each for each in written if isinstance(each, str)):
            with suppress(ValueError):
                return self._legal[names.index(text)]
            with suppress(ValueError):
                return self._legal[[name.lower() for name in names].index(text.strip().lower())]
        raise IllegalActionError(
            f"the agent returned {answer!r:.200}, which is not a legal action. "
            f"Legal here: {', '.join(names[:40])}."
        )
