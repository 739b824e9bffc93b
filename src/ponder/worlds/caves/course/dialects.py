"""Runs the agents that students write for the two courses, unchanged."""

import inspect
import reprlib
from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any

from ponder.core.errors import GameError, IllegalActionError
from ponder.core.faults import MethodResult
from ponder.worlds.caves.course import other_years, utils, wumpus_agent
from ponder.worlds.caves.course.pilot import Pilot
from ponder.worlds.caves.terms import ACTIONS
from ponder.worlds.dialect import Dialect

# By name, since a student's own copy of Agent.py has its own enum.
MY_AI_ACTIONS = dict(zip(wumpus_agent.Agent.Action.__members__, ACTIONS, strict=True))
TURN_METHODS = ("record_percepts", "inference_algorithm", "choose_next_action", "turn_left", "turn_right")


class MyAIAdapter:
    """One episode of a `MyAI`, behind `act(percept)`."""

    def __init__(self, agent_class: Callable[[], Any]) -> None:
        self.agent = agent_class()
        self.get_action = self.agent.getAction

    def act(self, percept: tuple[bool, ...]) -> int:
        stench, breeze, glitter, bump, scream = percept
        action = self.get_action(stench, breeze, glitter, bump, scream)
        try:
            return MY_AI_ACTIONS[action._name_]  # `name` is a property, and far slower
        except (AttributeError, KeyError):
            raise IllegalActionError(
                f"getAction() returned {reprlib.repr(action)}, which is no Agent.Action. "
                f"Choose from: {', '.join(MY_AI_ACTIONS)}."
            ) from None


def adapt_my_ai(module: ModuleType, settings: Any) -> Callable[[], MyAIAdapter] | None:
    agent_class = getattr(module, "MyAI", None)
    if not (inspect.isclass(agent_class) and hasattr(agent_class, "getAction")):
        return None
    return partial(MyAIAdapter, agent_class)


def adapt_wampa_agent(module: ModuleType, settings: Any) -> Callable[[], Pilot] | None:
    agent_class = getattr(module, "Agent", None)
    if not (inspect.isclass(agent_class) and hasattr(agent_class, "choose_next_action")):
        return None
    if sign := _sign_of_another_year(module, agent_class):
        raise other_years.another_year(sign)
    if missing := [method for method in TURN_METHODS if not hasattr(agent_class, method)]:
        raise GameError(f"The class Agent lacks {', '.join(missing)}, which the world calls.")
    return partial(Pilot, agent_class, settings)


def _sign_of_another_year(module: ModuleType, agent_class: Any) -> str:
    homes = (each if inspect.ismodule(each) else inspect.getmodule(each) for each in vars(module).values())
    if any(home and home.__name__ in ("helper_types", other_years.__name__) for home in homes):
        return "imports helper_types"
    constructor = getattr(getattr(module, "KB", object).__init__, "__code__", None)
    if constructor and "all_rooms" in constructor.co_names and "all_locs" not in constructor.co_names:
        return "has KB.all_rooms"
    if record_percepts := getattr(agent_class, "record_percepts", None):
        try:
            inspect.signature(record_percepts).bind("self", "sensed_percepts")
        except TypeError:
            return f"has record_percepts{inspect.signature(record_percepts)}"
    return ""


def _test_methods(seed: int, ask: Callable[..., Any]) -> list[MethodResult]:
    from ponder.worlds.caves.course.method_tests import test_methods  # which a student's process never needs

    return test_methods(seed, ask)


WUMPUS_COURSE = Dialect(
    modules={"Agent": wumpus_agent.__name__},
    adapt=adapt_my_ai,
    describe="a class MyAI with getAction()",
)
WAMPA_COURSE = Dialect(
    modules={"utils": utils.__name__, "helper_types": other_years.__name__},
    adapt=adapt_wampa_agent,
    describe="a class Agent with choose_next_action()",
    test_methods=_test_methods,
)
