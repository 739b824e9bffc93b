"""Finds the agent in a user's file, and builds it for each episode. Graded agents' processes use it too."""

import inspect
import random
from collections.abc import Callable, Mapping
from pathlib import Path
from types import MappingProxyType, SimpleNamespace
from typing import Any, NamedTuple, TypeGuard

from ponder.arena.agent_files import AgentFile, AgentSource, seed_chance
from ponder.core import user_code
from ponder.core.errors import AgentError, InputError, PonderError, unknown
from ponder.core.parameters import parameters_of, setting_of
from ponder.core.settings import Settings, resolve
from ponder.worlds.dialect import Dialect

SUPPLIED = ("settings", "game", "rng")
Builder = Callable[[Any, int], Any]  # given the game and the agent's seed


class Brief(NamedTuple):
    """What anyone may know of a world."""

    world: str
    settings: Settings
    dialect: Dialect | None


class AgentClass:
    def __init__(self, brief: Brief, agent: type | Path, class_name: str, options: Mapping[str, Any]) -> None:
        self._brief, self._dialect, self._class_name, self._options = (
            brief,
            brief.dialect,
            class_name,
            options,
        )
        self._prepared_for: Any = None
        self.wants_game = False
        if isinstance(agent, type):
            self.source, self._build = AgentSource(agent.__name__), self._builder_of(agent)
        else:
            self.source = AgentFile(agent, self._dialect.modules if self._dialect else {})

    def prepare(self) -> None:
        """Find the agent's class, again if its file was loaded again."""
        self.source.refresh()
        if isinstance(self.source, AgentFile) and self.source.module is not self._prepared_for:
            self._build, self._prepared_for = self._find_builder(self.source), self.source.module

    def build(self, game: Any, seed: int) -> Any:
        """The game is None where it is partly hidden."""
        seed &= 2**64 - 1
        seed_chance(seed)
        return self._build(game, seed)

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
                adapted = self._dialect.adapt(file.module, SimpleNamespace(**self._brief.settings))
            except PonderError as error:
                raise AgentError(f"{file.name}: {error}") from None
            if adapted:
                resolve([], self._options, file.name)
                return lambda game, seed: adapted()
        if self._class_name:
            raise InputError(f"{file.name}: {unknown('agent', self._class_name, classes)}")
        wanted = f", or {self._dialect.describe}" if self._dialect else ""
        raise InputError(
            f"{file.name} has no agent for {self._brief.world}. It needs a class with act(percept){wanted}."
        )

    def _builder_of(self, cls: type) -> Builder:
        parameters = {each.name: each for each in parameters_of(cls)}
        self.wants_game = "game" in parameters
        own = [setting_of(each) for name, each in parameters.items() if name not in SUPPLIED]
        given = resolve(own, self._options, cls.__name__)
        if missing := [name for name, value in given.items() if value is inspect.Parameter.empty]:
            raise InputError(
                f"{cls.__name__} needs a value for {missing[0]}. Give it after a colon, as {missing[0]}=..., "
                f"or ask for one of: {', '.join(SUPPLIED)}."
            )
        given = {name: value for name, value in given.items() if value is not parameters[name].default}
        if "settings" in parameters:
            given["settings"] = MappingProxyType(dict(self._brief.settings))
        if "game" not in parameters and "rng" not in parameters:
            return lambda game, seed: cls(**given)

        def build(game: Any, seed: int) -> Any:
            extras = {"rng": random.Random(seed + 2**64)} if "rng" in parameters else {}
            if "game" in parameters and game is not None:
                extras["game"] = game
            elif "game" in parameters and parameters["game"].default is inspect.Parameter.empty:
                raise AgentError(
                    f"{cls.__name__} asks for `game`, but this world is partly hidden. Ask for `settings`."
                )
            return cls(**given, **extras)

        return build


def _is_agent(thing: Any) -> TypeGuard[type]:
    return isinstance(thing, type) and callable(getattr(thing, "act", None))


def _most_derived(classes: Mapping[str, type]) -> list[str]:
    """The classes that are no other's base."""
    bases = {base for each in classes.values() for base in each.__mro__[1:]}
    return [name for name, each in classes.items() if each not in bases]
