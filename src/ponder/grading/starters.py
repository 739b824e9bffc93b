"""Writes the file that a student starts from: an agent that already runs, and says what it is shown."""

import dataclasses
import os
import random
import reprlib
import shlex
from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path
from string import Template
from typing import Any

from ponder.arena.stage import Stage
from ponder.core import folders
from ponder.core.errors import InputError
from ponder.core.files import user_path
from ponder.core.game import CHANCE, name_of
from ponder.worlds.catalog import find_world

USUAL_NAME, STATES_SEEN, MOST_NAMED = "my_agent.py", 200, 12

STARTER = Template('''"""An agent for $name. $summary

Check it with:  $check
Watch it with:  $watch
"""
$constants

class MyAgent:
    """Each episode gets a new one. The constructor may also ask for `settings`, the world's public ones."""

    def __init__(self, $parameters):
$fields

    def act(self, percept):
        """Return an action, or its name."""
$description
        # TODO: do better than chance.
        return self.rng.choice($choices)
''')


def new(
    world: str | os.PathLike[str],
    file: str | os.PathLike[str] | None = None,
    *,
    course: bool = False,
    settings: Mapping[str, Any] | None = None,
) -> Path:
    """Write a starter agent for a world, and return its path. No file is ever overwritten."""
    found, settings = find_world(world), settings or {}
    if course and not found.course_starter:
        raise InputError(f"{found.name} belongs to no course. Leave --course out.")
    template = found.course_starter if course else None
    usual_name = template.stem if template else USUAL_NAME
    path = user_path(file or usual_name)
    path = path / usual_name if os.path.isdir(path) else path  # noqa: PTH112 (it never raises)
    if path.suffix != ".py":
        raise InputError(f"{path}: an agent's file must end in .py.")
    if os.path.lexists(path):
        raise InputError(f"{path} exists already, and was left as it is. Name another file.")
    stage = Stage(found, settings, seed=0)
    words = {key: _in_docstring(each) for key, each in commands(world, path.name, settings).items()}
    if template:
        text = Template(template.read_text(encoding="utf-8")).substitute(words)
    else:
        words |= {"name": _in_docstring(found.name), "summary": _in_docstring(found.summary)}
        text = STARTER.substitute(words | _parts(*stage.start(0), found.percept_note))
    folders.save_new(path, text.encode())
    return path


def commands(world: Any, file: str, settings: Mapping[str, Any]) -> dict[str, str]:
    options = [word for name, value in settings.items() for word in ("--set", f"{name}={value}")]
    return {
        "check": shlex.join(["ponder", "check", str(world), file, *options]),
        "watch": shlex.join(["ponder", "run", str(world), "--agent", file, *options, "--html", "game.html"]),
    }


def _in_docstring(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"', '\\"')


def _parts(game: Any, start: Any, note: str) -> dict[str, str]:
    states = list(_states(game, start))
    if not states:
        raise InputError("The game ends before an agent can act, so there is nothing to start from.")
    legal = [[name_of(game, action) for action in game.actions(state)] for state in states]
    declared = [name_of(game, action) for action in getattr(game, "all_actions", tuple)()]
    names = list(dict.fromkeys(chain(declared, *legal)))
    always = [name for name in names if all(name in each for each in legal)]
    named = ", ".join(map(repr, names[:MOST_NAMED])) + (", ..." if len(names) > MOST_NAMED else "")
    rng = "        self.rng = rng  # a seeded random.Random"
    if hasattr(game, "percept"):
        lines = [
            *_described("The percept", game.percept(states[0])),
            *note.splitlines(),
            f"Actions: {named}.",
        ]
        if always != names:
            lines.append("Not every action is legal at every turn, and an illegal one is a fault.")
        parts = {"constants": f"\nACTIONS = {always or legal[0]!r}\n", "parameters": "rng", "fields": rng}
        parts["choices"] = "ACTIONS"
    else:
        lines = [*_described("The percept, which is the whole state,", states[0]), *note.splitlines()]
        lines += [f"Actions: {named}.", "self.game.result(percept, action) is the state after one."]
        parts = {"constants": "", "parameters": "game, rng", "choices": "list(self.game.actions(percept))"}
        parts["fields"] = f"        self.game = game  # the rules\n{rng}"
    return parts | {"description": "\n".join(f"        # {line}" for line in lines)}


def _states(game: Any, state: Any) -> Iterator[Any]:
    """Those of random games in which a player is to move."""
    chance, start = random.Random(0), state
    for _ in range(STATES_SEEN):
        if hasattr(game, "is_over") and game.is_over(state):
            actions = []
        elif hasattr(game, "player") and game.player(state) == CHANCE:
            actions = [action for action, _ in game.outcomes(state)]
        elif actions := list(game.actions(state)):
            yield state
        state = game.result(state, chance.choice(actions)) if actions else start


def _described(subject: str, percept: Any) -> list[str]:
    names = getattr(percept, "_fields", ())
    if dataclasses.is_dataclass(percept):
        names = [each.name for each in dataclasses.fields(percept)]
    if not names:
        return [f"{subject} is: {_example(percept)}."]
    return [f"{subject} has:", *(f"  percept.{name}: {_example(getattr(percept, name))}" for name in names)]


def _example(value: Any) -> str:
    if getattr(value, "ndim", 0):
        return f"a NumPy array of {value.dtype}, with a shape such as {value.shape}"
    return " ".join(f"{type(value).__name__}, such as {reprlib.repr(value)}".split())
