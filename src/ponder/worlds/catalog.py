"""Finds a world by its name, or makes one of a user's class. Each is imported only when asked for."""

import importlib
import inspect
from typing import Any

from ponder.core import user_code
from ponder.core.errors import InputError, unknown
from ponder.core.game import Heuristic
from ponder.core.settings import Setting, literal
from ponder.worlds.world import Problem, Settings, World

BUILT_IN = {"npuzzle": "ponder.worlds.npuzzle.world", "sokoban": "ponder.worlds.sokoban.world"}
REQUIRED = inspect.Parameter.empty


def find_world(name: str) -> World:
    """A built-in world, or the one that `file.py:Class` defines."""
    if name.lower() in BUILT_IN:
        world: World = importlib.import_module(BUILT_IN[name.lower()]).WORLD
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
    return world_of(cls, {each: function for each, function in own.items() if _takes_two(function)})


def _takes_two(function: Any) -> bool:
    return inspect.isfunction(function) and function.__code__.co_argcount == 2


def world_of(cls: type, heuristics: dict[str, Heuristic]) -> World:
    """The world of a user's class, whose settings are its constructor's parameters."""
    parameters = [
        each
        for each in inspect.signature(cls).parameters.values()
        if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]
    defaults = {each.name: each.default for each in parameters}

    def problems(source: str | None, settings: Settings) -> list[Problem]:
        if source is not None:
            raise InputError(f"{cls.__name__} reads no file or board. Give its fields with --set name=value.")
        if missing := [name for name, value in settings.items() if value is REQUIRED]:
            raise InputError(f"{cls.__name__} needs a value for {missing[0]}: add --set {missing[0]}=...")
        given = {name: value for name, value in settings.items() if value is not defaults[name]}
        return [Problem(cls.__name__, cls(**given))]

    summary = (cls.__doc__ or "").strip().partition("\n")[0]
    return World(cls.__name__, summary, [_setting(each) for each in parameters], problems, heuristics)


def _setting(parameter: inspect.Parameter) -> Setting:
    """A field as a setting. Text is read as a Python literal, unless the field is declared to be text."""
    annotation = parameter.annotation
    wanted = type(parameter.default) if annotation is REQUIRED else annotation
    kind = str(getattr(wanted, "__name__", wanted)).partition("[")[0]

    def parse(text: str) -> Any:
        value = text if kind == "str" else literal(text)
        if kind == "tuple":
            value = _as_tuples(value if isinstance(value, list | tuple) else [*map(literal, text.split())])
        if kind == "ndarray":
            import numpy

            value = numpy.array(value)
        fits = {"int": (int,), "float": (int, float), "bool": (bool, int)}.get(kind)
        if fits and type(value) not in fits:
            raise ValueError(f"It must be of the type {kind}.")
        return value

    described = "" if annotation is REQUIRED else kind
    return Setting(parameter.name, described, parameter.default, parse)


def _as_tuples(value: Any) -> Any:
    return tuple(map(_as_tuples, value)) if isinstance(value, list | tuple) else value
