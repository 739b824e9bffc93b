"""Finds a world by its name, or makes one of a user's class. Each is imported only when asked for."""

import importlib
import inspect
from collections.abc import Callable
from dataclasses import replace
from os import PathLike
from typing import Any

from ponder.core import user_code
from ponder.core.errors import InputError, unknown
from ponder.core.game import Heuristic
from ponder.core.parameters import REQUIRED, parameters_of, setting_of
from ponder.core.settings import Setting, resolve
from ponder.native.origins import is_built_in
from ponder.worlds.episodes import Episodes
from ponder.worlds.world import Problem, Settings, World

BUILT_IN = {
    "2048": "game2048.world:WORLD",
    "connect4": "connect4.world:WORLD",
    "npuzzle": "npuzzle.world:WORLD",
    "ship": "ship.world:WORLD",
    "sokoban": "sokoban.world:WORLD",
    "tensor-wumpus": "tensor_wumpus.world:WORLD",
    "wampa": "caves.world:WAMPA",
    "wumpus": "caves.world:WUMPUS",
}
# Small enough for any generator, and to be multiplied by another such number in compiled code.
USERS_SEED_BITS = 31
USERS_MOST_STEPS = 100_000


def find_world(name: Any) -> World:
    """A built-in world, the one that `file.py:Class` defines, or that of a class or a game."""
    if isinstance(name, type):
        return _built_in_world(name) or world_of(name, {})
    if not isinstance(name, str | PathLike):
        return _world_of_one(name)
    name = str(name)
    if name.lower() in BUILT_IN:
        module, _, constant = BUILT_IN[name.lower()].partition(":")
        world: World = getattr(importlib.import_module(f"ponder.worlds.{module}"), constant)
        return world
    reference = user_code.split_reference(name)
    if reference is None:
        raise unknown("world", name, [*BUILT_IN, "file.py:Class"])
    path, class_name = reference
    own = user_code.defined_in(user_code.load_module(path))
    games = [each for each in own if isinstance(own[each], type) and hasattr(own[each], "result")]
    if not class_name and len(games) != 1:
        raise InputError(
            f"Say which game, as in {path}:Class. It has: {', '.join(games) or 'none with result()'}."
        )
    cls = user_code.load(path, class_name or games[0], "game")
    if not isinstance(cls, type):
        raise InputError(f"{path}: {class_name} is not a class.")
    return world_of(cls, {each: function for each, function in own.items() if _may_be_heuristic(function)})


def _may_be_heuristic(function: Any) -> bool:
    return inspect.isfunction(function) and function.__code__.co_argcount in (2, 3)


def world_of(cls: type, heuristics: dict[str, Heuristic]) -> World:
    """The world of a user's class, whose settings are its constructor's parameters."""
    defaults = {each.name: each.default for each in parameters_of(cls)}

    def build(settings: Settings) -> Any:
        if missing := [name for name, value in settings.items() if value is REQUIRED]:
            raise InputError(f"{cls.__name__} needs a value for {missing[0]}: add --set {missing[0]}=...")
        return cls(**{name: value for name, value in settings.items() if value is not defaults[name]})

    return _declare(cls, build, [*map(setting_of, parameters_of(cls))], heuristics)


def _built_in_world(cls: type) -> World | None:
    for world in map(find_world, BUILT_IN if is_built_in(cls) else ()):
        if world.episodes and type(world.episodes.game(resolve(world.settings, {}, ""))) is cls:
            return world
    return None


def _world_of_one(game: Any) -> World:
    """A game that is built already has no settings left. One of a built-in world gets that world's agents."""
    if world := _built_in_world(type(game)):
        fixed = [replace(each, default=getattr(game, each.name)) for each in world.settings]
        return replace(world, settings=fixed)
    return _declare(type(game), lambda settings: game, [], {})


def _declare(
    cls: type, build: Callable[[Settings], Any], settings: list[Setting], heuristics: dict[str, Heuristic]
) -> World:
    def problems(source: str | None, values: Settings) -> list[Problem]:
        if source is not None:
            raise InputError(f"{cls.__name__} reads no file or board. Give its fields with --set name=value.")
        return [Problem(cls.__name__, build(values))]

    is_played = hasattr(cls, "is_over") or (hasattr(cls, "percept") and not hasattr(cls, "is_goal"))
    episodes = (
        Episodes(
            build,
            default_agent="" if hasattr(cls, "percept") or not hasattr(cls, "player") else "mcts",
            seed_bits=USERS_SEED_BITS,
            most_steps=USERS_MOST_STEPS,
        )
        if is_played
        else None
    )
    summary = (cls.__doc__ or "").strip().partition("\n")[0]
    if summary.startswith(f"{cls.__name__}(") or not summary:  # a dataclass makes one up
        summary = "Your own game."
    return World(cls.__name__, summary, settings, problems, heuristics, episodes=episodes)
