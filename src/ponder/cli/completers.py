"""What the shell's Tab key offers for each kind of argument. No file of the user's is run for this."""

import os
from typing import TYPE_CHECKING

from ponder.core.files import user_path

if TYPE_CHECKING:
    from cyclopts.completion import CompletionContext

    from ponder.worlds.world import World


def paths(context: "CompletionContext") -> list[str]:
    """A lone folder comes with its contents, so that the shell does not end the word there."""
    folder, start = os.path.split(context.incomplete)
    inside = user_path(folder).glob("*")
    found = [each for each in inside if each.name.startswith(start) and (start or each.name[0] != ".")]
    offers = [context.incomplete + each.name.removeprefix(start) + os.sep * each.is_dir() for each in found]
    if len(found) == 1 and found[0].is_dir():
        offers += [offers[0] + each.name for each in found[0].glob("*")]
    return offers


def worlds(context: "CompletionContext") -> list[str]:
    from ponder.worlds.catalog import BUILT_IN

    return [*BUILT_IN, *_code(context)]


def agents(context: "CompletionContext") -> list[str]:
    from ponder.agents.catalog import SOLVERS
    from ponder.arena.contestants import names_for
    from ponder.arena.deciders import DECIDERS

    world = _world(context)
    return [*(names_for(world) if world else [*SOLVERS, *DECIDERS, "random"]), *_code(context)]


def learners(context: "CompletionContext") -> list[str]:
    from ponder.arena.learners import LEARNERS

    return list(LEARNERS)


def heuristics(context: "CompletionContext") -> list[str]:
    world = _world(context)
    return [*(world.heuristics if world else ()), *_code(context)]


def settings(context: "CompletionContext") -> list[str]:
    world = _world(context)
    names = [each.name for each in world.settings] if world else []
    return [f"{name}={value}" for name in names for value in ("", "VALUE")]  # two, so that no space follows


def maps(context: "CompletionContext") -> list[str]:
    world = _world(context)
    built_in = world.episodes.maps.built_in if world and world.episodes and world.episodes.maps else ()
    return [*built_in, *paths(context)]


def _code(context: "CompletionContext") -> list[str]:
    """Folders would crowd the names out, so they wait for a first letter."""
    endings = (".py", os.sep) if context.incomplete else ".py"
    return [each for each in paths(context) if each.endswith(endings)]


def _world(context: "CompletionContext") -> "World | None":
    from ponder.worlds.catalog import BUILT_IN, find_world

    name = context["world"].raw
    return find_world(name) if name in BUILT_IN else None
