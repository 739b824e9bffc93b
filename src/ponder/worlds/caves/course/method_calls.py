"""The half of the method tests that runs in a student's process. It knows no answers, and loads quickly."""

import random
import reprlib
from collections.abc import Collection, Mapping
from contextlib import suppress
from types import ModuleType, SimpleNamespace
from typing import Any

ROOM_SETS = ("all_locs", "visited_rooms", "stench", "breeze", "safe_rooms", "walls", "pits")
KB_FIELDS = (*ROOM_SETS, "bump", "gasp", "scream", "wampa", "luke")
Data = dict[str, Any]  # a `Situation`, as JSON has it

_playing: list[Any] = []  # the agent of the game that `choose` is in


def has_methods(module: ModuleType, names: list[str]) -> bool:
    return any(hasattr(getattr(module, "Agent", None), name) for name in names)


def call(module: ModuleType, situation: Data, method: str) -> Any:
    return plain(getattr(new_agent(module, situation), method)())


def call_on_room(module: ModuleType, situation: Data, method: str, room: list[int]) -> Any:
    return plain(getattr(new_agent(module, situation), method)(tuple(room)))


def judge_rooms(module: ModuleType, situation: Data, method: str, rooms: list[list[int]]) -> Any:
    judge = getattr(new_agent(module, situation), method)
    return [None if (answer := judge(tuple(room))) is None else bool(answer) for room in rooms]


def filter_worlds(module: ModuleType, situation: Data, method: str, query: list[Any], worlds: Any) -> Any:
    given = {(frozenset(map(tuple, pits)), tuple(wampa)) for pits, wampa in worlds}
    arguments = [each if isinstance(each, str) else tuple(each) for each in query]
    return plain(getattr(new_agent(module, situation), method)(*arguments, given))


def kb_after(module: ModuleType, situation: Data, method: str, *arguments: Any) -> Any:
    agent = new_agent(module, situation)
    getattr(agent, method)(*arguments)
    return {name: plain(getattr(agent.KB, name)) for name in KB_FIELDS}


def choose(module: ModuleType, situation: Data, is_first: bool) -> Any:
    """One turn of a game. One agent plays it all, since it may keep a plan."""
    if is_first:
        _playing[:] = [new_agent(module, situation)]
    agent = _playing[0]
    place(agent, situation)
    with suppress(Exception):  # called for any notes of its own that it keeps; they have their own tests
        agent.record_percepts(list(situation["percepts"]))
        agent.inference_algorithm()
    teach(agent.KB, situation)
    return plain(agent.choose_next_action())


def new_agent(module: ModuleType, situation: Data) -> Any:
    random.seed(0)
    world = SimpleNamespace(is_playing=True, wampaAlive=True)
    world.get_percepts, world.get_location = lambda: [None] * 5, lambda: [0, 0]
    world.agent = agent = module.Agent(world)
    place(agent, situation)
    teach(agent.KB, situation)
    return agent


def place(agent: Any, situation: Data) -> None:
    agent.loc, agent.degrees = tuple(situation["loc"]), situation["degrees"]
    agent.blaster, agent.has_luke = situation["blaster"], situation["has_luke"]
    if world := getattr(agent, "world", None):
        world.get_percepts = lambda: list(situation["percepts"])
        world.get_location = lambda: list(situation["loc"])
        world.wampaAlive = "scream" not in situation["percepts"]


def teach(kb: Any, situation: Data) -> None:
    for name in ROOM_SETS:
        setattr(kb, name, set(map(tuple, situation[name])))
    kb.bump = {tuple(room): direction for room, direction in situation["bump"]}
    kb.gasp, kb.scream = situation["gasp"], situation["scream"]
    kb.wampa, kb.luke = (situation[name] and tuple(situation[name]) for name in ("wampa", "luke"))


def plain(value: Any) -> Any:
    """As JSON can hold it: any collection is a list, and a dict is a list of pairs."""
    if value is None or isinstance(value, bool | int | str):
        return value
    if isinstance(value, Collection):
        return [*map(plain, value.items() if isinstance(value, Mapping) else value)]
    return value.__index__() if hasattr(value, "__index__") else reprlib.repr(value)
