"""Reads a student's answers, which may be any JSON, and says in plain words how one is wrong."""

import reprlib
from collections.abc import Callable, Collection, Iterable
from typing import Any

from ponder.worlds.caves.course.model_checking import World
from ponder.worlds.caves.course.situations import Situation
from ponder.worlds.caves.course.utils import get_direction
from ponder.worlds.caves.terms import Room

MOST_LISTED = 6


class WrongAnswerError(Exception):
    """Its message is for the student."""


def refuse(value: Any, wanted: str) -> WrongAnswerError:
    return WrongAnswerError(f"Found {reprlib.repr(value)} where {wanted} should be.")


def read_list(value: Any, wanted: str, length: int | None = None) -> list[Any]:
    if not isinstance(value, list) or length not in (None, len(value)):
        raise refuse(value, wanted)
    return value


def read_room(value: Any, wanted: str = "a room (x, y)") -> Room:
    x, y = read_list(value, wanted, 2)
    if not all(type(each) is int and abs(each) < 10**9 for each in (x, y)):
        raise refuse(value, wanted)
    return x, y


def read_rooms(value: Any, wanted: str = "a set of rooms") -> set[Room]:
    return {read_room(each, f"a room (x, y) of {wanted}") for each in read_list(value, wanted)}


def read_world(value: Any) -> World:
    pits, wampa = read_list(value, "a world (pit_rooms, wampa_room)", 2)
    if not read_list(pits, "a frozenset of pit rooms"):
        raise WrongAnswerError("A world has empty pit_rooms. No pits is written frozenset({()}).")
    return (
        frozenset(() if each == [] else read_room(each, "a pit's room (x, y)") for each in pits),
        () if wampa == [] else read_room(wampa, "the Wampa's room (x, y), or () for none,"),
    )


def read_worlds(value: Any) -> set[World]:
    return set(map(read_world, read_list(value, "a set of worlds")))


def listed(items: Iterable[Any], write: Callable[[Any], str] = str, between: str = ", ") -> str:
    words = sorted(map(write, items), key=lambda text: (len(text), text))
    rest = f" and {len(words) - MOST_LISTED:,} more" if len(words) > MOST_LISTED else ""
    return between.join(words[:MOST_LISTED]) + rest


def all_of(rooms: Iterable[Room]) -> str:
    return ", ".join(map(str, sorted(rooms))) or "none"


def world_in_words(world: World) -> str:
    pits, wampa = world
    where = " and ".join(map(str, sorted(pits)[:8]))
    holes = "no pits" if pits == {()} else f"a pit at {where}" if len(pits) == 1 else f"pits at {where}"
    return f"{holes} with {f'the Wampa at {wampa}' if wampa else 'no Wampa'}"


def difference(what: str, missing: Collection[Any], extra: Collection[Any], why_extra: str = "") -> list[str]:
    lines = [f"Missing from {what}: {listed(missing)}."] if missing else []
    return lines + ([f"Extra in {what}{why_extra}: {listed(extra)}."] if extra else [])


def world_difference(answer: Any, expected: set[World]) -> list[str]:
    found = read_worlds(answer)
    return [
        f"{label} worlds: {listed(worlds, world_in_words, '; ')}."
        for label, worlds in (("Missing", expected - found), ("Extra", found - expected))
        if worlds
    ]


def situation_in_words(situation: Situation) -> str:
    agent, kb = situation.agent, situation.agent.KB
    senses = " and ".join(filter(None, situation.percepts)) or "nothing"
    carried = ("has Luke" if agent.has_luke else "") or ("" if agent.blaster else "has fired")
    known = {
        "visited": kb.visited_rooms,
        "breeze at": kb.breeze,
        "stench at": kb.stench,
        "safe but unvisited": kb.safe_rooms - kb.visited_rooms,
        "walls": kb.walls,
        "pits": kb.pits,
        "the Wampa at": {kb.wampa} if kb.wampa else set(),
        "Luke at": {kb.luke} if kb.luke else set(),
        "undecided": agent.frontier() - kb.pits - {kb.wampa},
    }
    facts = [f"{label} {all_of(rooms)}" for label, rooms in known.items() if rooms]
    facts += [f"a bump going {direction} at {room}" for room, direction in kb.bump.items()]
    facts += ["a scream"] * kb.scream
    return (
        f"R2-D2 is at {agent.loc}, facing {get_direction(agent.degrees)}, {carried and carried + ', '}"
        f"and senses {senses}.\nThe KB before the call: {'; '.join(facts)}."
    )
