"""A user's agent as a player: built anew for each episode, shown percepts, and held to the legal actions."""

import enum
import inspect
import random
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from types import MappingProxyType
from typing import Any, TypeGuard

import numpy as np

from ponder.arena.agent_files import AgentFile, AgentSource, own_chance
from ponder.arena.stage import Stage
from ponder.core import user_code
from ponder.core.errors import AgentError, InputError, PonderError, unknown
from ponder.core.game import name_of
from ponder.core.settings import resolve
from ponder.core.values import same
from ponder.worlds.catalog import parameters_of, setting_of

SUPPLIED = ("settings", "game", "rng")
Builder = Callable[[Any, int], Any]  # given the game and the agent's seed


class UserPlayer:
    def __init__(self, stage: Stage, agent: type | Path, class_name: str, options: Mapping[str, Any]) -> None:
        self._stage, self._class_name, self._options = stage, class_name, options
        self._dialect = stage.world.episodes and stage.world.episodes.dialect
        self._legal: tuple[Any, ...] = ()
        self._meanings: dict[Any, Any] = {}  # of the answers so far, while the legal actions stay the same
        self._prepared_for: Any = None
        if isinstance(agent, type):
            self.source, self._build = AgentSource(agent.__name__), self._builder_of(agent)
        else:
            self.source = AgentFile(agent, self._dialect.modules if self._dialect else {})
            with own_chance(), self.source.active():
                self.prepare()

    def prepare(self) -> None:
        """Find the agent's class, again if its file was loaded again."""
        self.source.refresh()
        if isinstance(self.source, AgentFile) and self.source.module is not self._prepared_for:
            self._build, self._prepared_for = self._find_builder(self.source), self.source.module
            self._meanings = {}

    def _find_builder(self, file: AgentFile) -> Builder:
        own = user_code.defined_in(file.module)
        classes = {name: each for name, each in own.items() if _is_agent(each)}
        if self._class_name and _is_agent(named := getattr(file.module, self._class_name, None)):
            return self._builder_of(named)
        if not self._class_name and (last := _most_derived(classes)):
            if len(last) > 1:
                raise InputError(
                    f"{file.name} has several agents: {', '.join(last)}. "
                    f"Say which, as in {file.name}:{last[0]}."
                )
            return self._builder_of(classes[last[0]])
        if self._dialect and (not self._class_name or self._class_name in own):
            try:
                adapted = self._dialect.adapt(file.module, self._stage.game)
            except PonderError as error:
                raise AgentError(f"{file.name}: {error}") from None
            if adapted:
                resolve([], self._options, file.name)
                return lambda game, seed: adapted()
        if self._class_name:
            raise InputError(f"{file.name}: {unknown('agent', self._class_name, classes)}")
        wanted = f", or {self._dialect.describe}" if self._dialect else ""
        raise InputError(
            f"{file.name} has no agent for {self._stage.world.name}. "
            f"It needs a class with act(percept){wanted}."
        )

    def _builder_of(self, cls: type) -> Builder:
        parameters = {each.name: each for each in parameters_of(cls)}
        own = [setting_of(each) for name, each in parameters.items() if name not in SUPPLIED]
        given = resolve(own, self._options, cls.__name__)
        if missing := [name for name, value in given.items() if value is inspect.Parameter.empty]:
            raise InputError(
                f"{cls.__name__} needs a value for {missing[0]}. Give it after a colon, as {missing[0]}=..., "
                f"or ask for one of: {', '.join(SUPPLIED)}."
            )
        given = {name: value for name, value in given.items() if value is not parameters[name].default}
        if "settings" in parameters:
            given["settings"] = MappingProxyType(self._stage.public_settings())
        if "game" not in parameters and "rng" not in parameters:
            return lambda game, seed: cls(**given)

        def build(game: Any, seed: int) -> Any:
            extras = {"rng": random.Random(seed + 2**64)} if "rng" in parameters else {}
            if "game" in parameters and not hasattr(game, "percept"):
                extras["game"] = game
            elif "game" in parameters and parameters["game"].default is inspect.Parameter.empty:
                raise AgentError(
                    f"{cls.__name__} asks for `game`, but this world is partly hidden. Ask for `settings`."
                )
            return cls(**given, **extras)

        return build

    def begin(self, game: Any, state: Any, seed: int) -> None:
        seed &= 2**64 - 1
        random.seed(seed)
        np.random.seed(seed & 2**32 - 1)
        self._agent = self._build(game, seed)
        self._act, self._percept = self._agent.act, getattr(game, "percept", None)

    def choose(self, game: Any, state: Any) -> Any:
        answer, legal = self._act(self._percept(state) if self._percept else state), game.actions(state)
        if legal is not self._legal and not same(legal := tuple(legal), self._legal):
            self._legal, self._meanings = legal, {}
        try:
            return self._meanings[answer]
        except KeyError:
            action = self._meanings[answer] = self._interpret(game, answer)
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
        for text in (each for each in written if isinstance(each, str)):
            with suppress(ValueError):
                return self._legal[names.index(text)]
            with suppress(ValueError):
                return self._legal[[name.lower() for name in names].index(text.strip().lower())]
        raise AgentError(
            f"the agent returned {answer!r:.200}, which is not a legal action. "
            f"Legal here: {', '.join(names[:40])}."
        )

    def explain(self) -> str:
        return str(getattr(self._agent, "explain", str)() or "")


def _is_agent(thing: Any) -> TypeGuard[type]:
    return isinstance(thing, type) and callable(getattr(thing, "act", None))


def _most_derived(classes: Mapping[str, type]) -> list[str]:
    """The classes that are no other's base."""
    bases = {base for each in classes.values() for base in each.__mro__[1:]}
    return [name for name, each in classes.items() if each not in bases]
