"""What the assignment requires of each method. A check asks one question, and lists what is wrong."""

from collections.abc import Callable
from typing import Any

from ponder.worlds.caves.course import method_calls as calls
from ponder.worlds.caves.course import method_words as words
from ponder.worlds.caves.course.situations import DEGREES, Situation
from ponder.worlds.caves.course.utils import get_direction, room_ahead
from ponder.worlds.caves.terms import ACTION_NAMES, Room

Ask = Callable[..., Any]


def adjacent(ask: Ask, now: Situation, method: str, room: Room) -> list[str]:
    found = words.read_rooms(ask(calls.call_on_room, now.data, method, list(room)))
    expected = now.agent.adjacent_locs(room)
    return words.difference(f"the rooms next to {room}", expected - found, found - expected)


def recording(ask: Ask, now: Situation, method: str) -> list[str]:
    found, after = _kb(ask(calls.kb_after, now.data, method, now.percepts)), now.copy().agent
    after.record_percepts(now.percepts)
    kb, wrong = after.KB, []
    optional = {"all_locs": kb.walls, "stench": kb.stench if kb.scream else set()}
    for name in "visited_rooms", "all_locs", "breeze", "stench":
        expected = getattr(kb, name)
        missing = expected - found[name] - optional.get(name, set())
        wrong += words.difference(f"KB.{name}", missing, found[name] - expected)
    for name in "gasp", "scream":
        if name in now.percepts and not found[name]:
            wrong.append(f"Missing: KB.{name} should be True.")
        elif found[name] and not getattr(kb, name):
            wrong.append(f"Extra: KB.{name} is true, but there has been no {name}.")
    bumps = [(list(room), direction) for room, direction in kb.bump.items()]
    noted = words.read_list(found["bump"], "KB.bump, a dict")
    if "bump" in now.percepts and [list(after.loc), get_direction(after.degrees)] not in noted:
        wrong.append(f"Missing: KB.bump[{after.loc}] should be {get_direction(after.degrees)!r}.")
    elif any(each not in map(list, bumps) for each in noted):
        wrong.append("Extra: KB.bump holds a bump that did not happen.")
    return wrong


def enumeration(ask: Ask, now: Situation, method: str) -> list[str]:
    return words.world_difference(ask(calls.call, now.data, method), now.agent.enumerate_possible_worlds())


def consistency(ask: Ask, now: Situation, method: str) -> list[str]:
    rooms = sorted(now.agent.frontier())
    answers = ask(calls.judge_rooms, now.data, method, calls.plain(rooms))
    found = dict(zip(rooms, words.read_list(answers, "an answer for each room", len(rooms)), strict=True))
    for answer in found.values():
        if not isinstance(answer, bool):
            raise words.refuse(answer, "True or False")
    accepted, expected = set(filter(found.get, rooms)), set(filter(getattr(now.agent, method), rooms))
    return words.difference("the rooms for which it returns True", expected - accepted, accepted - expected)


def model(ask: Ask, now: Situation, method: str, *query: Any) -> list[str]:
    worlds = now.agent.enumerate_possible_worlds()
    answer = ask(calls.filter_worlds, now.data, method, calls.plain(query), calls.plain(worlds))
    wrong = words.world_difference(answer, getattr(now.agent, method)(*query, worlds))
    asked = f"The query is {query[0]!r}, for the room {query[1]}. " if query else ""
    return wrong and [f"{asked}It was given every world over {words.all_of(now.agent.frontier())}.", *wrong]


def required_conclusions(now: Situation) -> dict[str, set[Room]]:
    """What is new in the KB after the assignment's own steps, which look only at adjacent rooms."""
    agent, before = now.copy().agent, now.agent.KB
    kb, near = agent.KB, agent.adjacent_locs(agent.loc)
    if agent.loc not in kb.breeze | kb.stench:
        kb.safe_rooms |= near
    if "bump" in now.percepts:
        kb.walls.add(room_ahead(agent.loc, DEGREES[kb.bump[agent.loc]]))
    # The assignment does not say how the Wampa's death is recorded, so nothing may rest on that.
    if near & agent.frontier() and not (kb.scream and kb.stench):
        worlds = agent.find_model_of_KB(agent.enumerate_possible_worlds())
        for room in near & agent.frontier():
            if agent.entails(worlds, "pit_in_room", room):
                kb.pits.add(room)
            elif agent.entails(worlds, "wampa_in_room", room):
                kb.wampa = room
            elif all(agent.entails(worlds, f"no_{each}_in_room", room) for each in ("pit", "wampa")):
                kb.safe_rooms.add(room)
    return {
        "safe_rooms": kb.safe_rooms - kb.walls - before.safe_rooms,
        "walls": kb.walls - before.walls,
        "pits": kb.pits - before.pits,
        "wampa": {kb.wampa} if kb.wampa and not before.wampa else set(),
        "luke": {agent.loc} if "gasp" in now.percepts and not agent.has_luke else set(),
    }


def inference(ask: Ask, now: Situation, method: str) -> list[str]:
    found, kb, wrong = _kb(ask(calls.kb_after, now.data, method)), now.agent.KB, []
    required = required_conclusions(now)
    required["safe_rooms"] = (required["safe_rooms"] | kb.safe_rooms) - found["walls"]
    required["safe_rooms"] -= {room for room in kb.safe_rooms if now.is_wall(room)}
    follows: dict[str, Callable[[Room], bool]] = {
        "safe_rooms": now.is_harmless,
        "walls": now.is_wall,
        "pits": lambda room: all(room in pits for pits, _ in now.true_worlds),
        "wampa": lambda room: all(room == wampa for _, wampa in now.true_worlds),
        "luke": lambda room: now.agent.has_luke or room in (kb.luke, *required["luke"]),
    }
    for name, is_sound in follows.items():
        unsound = [room for room in found[name] if not is_sound(room)]
        why = ", as the percepts do not prove it"
        wrong += words.difference(f"KB.{name}", required[name] - found[name], unsound, why)
    if kb.scream and kb.wampa in found["wampa"] - found["safe_rooms"] and found["stench"]:
        wrong.append("Missing: the scream means that the Wampa is dead, but KB.wampa and KB.stench remain.")
    return wrong


def safe_actions(ask: Ask, now: Situation, method: str) -> list[str]:
    found = words.read_list(ask(calls.call, now.data, method), "a list of actions")
    needed = set(now.agent.all_safe_next_actions())
    if urgent := needed & {"grab", "climb"}:
        needed = urgent
    elif "left" in found or "right" in found:  # either turn can do the other's work
        needed -= {"left", "right"}
    missing = [repr(action) for action in needed if action not in found]
    return (
        words.difference("the actions", missing, ())
        + [line for action in found[:100] for line in unsafe(now, action)][: words.MOST_LISTED]
    )


def unsafe(now: Situation, action: Any) -> list[str]:
    if action not in ACTION_NAMES:
        raise words.refuse(action, f"an action ({', '.join(ACTION_NAMES)})")
    ahead = room_ahead(now.agent.loc, now.agent.degrees)
    if action == "forward" and not now.is_harmless(ahead):
        return [f"Extra: 'forward' leads to {ahead}, which is not known to be safe."]
    return []


def _kb(answer: Any) -> dict[str, Any]:
    """A student's KB, in which `wampa` and `luke` are sets of at most one room."""
    if not isinstance(answer, dict):
        raise words.refuse(answer, "the KB")
    kb = {name: answer.get(name) for name in calls.KB_FIELDS}
    kb |= {name: words.read_rooms(kb[name], f"the set KB.{name}") for name in calls.ROOM_SETS}
    for name in "wampa", "luke":
        kb[name] = {words.read_room(kb[name], f"KB.{name}, a room (x, y) or None,")} if kb[name] else set()
    return kb
