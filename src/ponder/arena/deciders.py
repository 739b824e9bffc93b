"""The deciders as agents of any world in which nothing is hidden."""

import dataclasses
from collections.abc import Mapping
from typing import Any

from ponder.agents.decider import Decider
from ponder.agents.expectimax import Expectimax
from ponder.agents.mcts import MCTS
from ponder.agents.minimax import Minimax
from ponder.arena.problems import find_heuristic
from ponder.core.errors import InputError
from ponder.core.game import Heuristic
from ponder.core.settings import Setting, resolve
from ponder.worlds.world import World

DECIDERS: dict[str, Any] = {"minimax": Minimax, "expectimax": Expectimax, "mcts": MCTS}
LIMITS = {"depth", "seconds", "simulations", "nodes"}
FUNCTIONS = ("heuristic", "rollout")
NO_HEURISTIC = "none"


def options_of(name: str) -> list[Setting]:
    fields = (each for each in dataclasses.fields(DECIDERS[name]) if each.init)
    return [Setting(each.name, "", each.default) for each in fields]


def make_decider(
    name: str, given: Mapping[str, Any], world: World, game: Any, heuristic: str | Heuristic | None
) -> Decider:
    """A world's defaults stand in where no limit is given, and its heuristic wherever a search needs one."""
    assert world.episodes
    options = resolve(options_of(name), given, name)
    if not LIMITS & given.keys():
        options |= {
            key: each
            for key, each in world.episodes.decider_defaults.get(name, {}).items()
            if key not in given
        }
    options["heuristic"] = options["heuristic"] or heuristic
    if options["heuristic"] is None and name != "mcts":
        options["heuristic"] = world.heuristic_for(game)
    for key in options.keys() & FUNCTIONS:
        options[key] = None if options[key] == NO_HEURISTIC else find_heuristic(world, options[key])
    try:
        decider: Decider = DECIDERS[name](**options)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    return decider
