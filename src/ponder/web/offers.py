"""What the page may ask for. Code and paths come from the command line: a request only picks among them."""

import base64
import binascii
import inspect
import os
import re
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ponder.core.errors import InputError, unknown
from ponder.core.settings import Setting, Settings, literal, parse_options

if TYPE_CHECKING:
    from ponder.arena.contestants import Entry
    from ponder.arena.stage import Stage
    from ponder.worlds.world import World

PLAIN_VALUE = re.compile(
    r"[\w+-]{0,40}(\.\d{0,20}(e[+-]?\d+)?)?", re.ASCII
)  # a number or a word, and no file
MARK = re.compile(r"[^\w\s.,#+-]")
PATH_LIKE = re.compile(r"(?<!\S )/|/(?! \S)|[\\:~]|(^|/)\s*\.{1,2}\s*(/|$)|\w\.[a-z]\w{0,11}\s*$")
"""A separator other than the ` / ` between rows, a drive, a home, a way up, or a suffix."""
USE_SET = "Use --set with ponder serve."
CHOSEN_OTHERWISE = ("seed", "level")
LONGEST_SETTING = 2000


@dataclass(frozen=True)
class Offer:
    world: "World"
    is_users: bool
    source: str | None
    settings: Settings

    def may_change(self, setting: Setting) -> bool:
        """A user's game might open a file that one of its text fields names."""
        value = self.settings.get(setting.name, setting.default)
        if not self.is_users:
            return True
        if self.is_text(setting):
            return isinstance(value, str) and not _may_name_a_file(value)
        return _is_numbers(literal(value) if isinstance(value, str) else value)

    def is_text(self, setting: Setting) -> bool:
        return setting.help == "str" or isinstance(setting.default, str)

    def require_harmless(self, setting: Setting, text: str) -> None:
        if not self.is_users:
            return
        if not (self.may_change(setting) and self.is_text(setting)):
            if not (self.may_change(setting) and _is_numbers(_value_of(text))):
                raise InputError(f"The page can give {setting.name} only numbers. {USE_SET}")
        elif _may_name_a_file(text):
            raise InputError(f"The page cannot give {setting.name} text that might name a file. {USE_SET}")
        elif marks := set(MARK.findall(text)) - set(self.settings.get(setting.name, setting.default)):
            raise InputError(f"The page cannot add {min(marks)} to {setting.name}. {USE_SET}")


class Offers:
    def __init__(self, worlds: Sequence[Any], agents: Sequence[Any], source: str | None, settings: Settings):
        if not worlds and (source or settings):
            raise InputError("--map and --set need a world, as in: ponder serve sokoban --map levels.sok")
        self._given, self._agents, self._source = worlds, agents, source
        self._settings = dict(settings)
        self._seed = self._settings.pop("seed", None)
        if worlds:  # so that a mistake is reported where it was typed
            self.stage(next(iter(self.worlds)), {}, 0, None, None).start(0)
        for each in agents:
            self._require_file(each)

    @cached_property
    def worlds(self) -> dict[str, Offer]:
        from ponder.worlds.catalog import BUILT_IN, find_world

        built_in, offers = [*map(find_world, BUILT_IN)], dict[str, Offer]()
        for world in [*map(find_world, self._given), *built_in]:
            given = (self._source, self._settings) if not offers else (None, {})
            is_users = not any(
                world.episodes is each.episodes and world.name == each.name for each in built_in
            )
            if is_users and world.name in [*offers, *BUILT_IN]:
                raise InputError(f"Two worlds have the name {world.name}. Serve one at a time.")
            offers.setdefault(world.name, Offer(world, is_users, *given))
        return offers

    def stage(self, name: str, asked: Mapping[str, str], seed: int, map: str | None, upload: Any) -> "Stage":
        from ponder.arena.stage import Stage

        if name not in self.worlds:
            raise unknown("world", name, self.worlds)
        offer = self.worlds[name]
        maps = offer.world.episodes and offer.world.episodes.maps
        if map is not None and map not in (maps.built_in if maps else ()):
            raise unknown("built-in map", map, maps.built_in if maps else ())
        for setting in (each for each in offer.world.settings if each.name in asked):
            text = asked[setting.name]
            if len(text) > LONGEST_SETTING:
                raise InputError(f"{setting.name} may have {LONGEST_SETTING:,} characters at most.")
            offer.require_harmless(setting, text)
        settings = {**offer.settings, **asked}
        if upload is None:
            return Stage(offer.world, settings, seed, map or offer.source)
        if not _takes_files(offer):
            raise InputError(f"{name} reads no files.")
        return _uploaded(lambda path: Stage(offer.world, settings, seed, path), upload)

    def entry(self, world: "World", text: str) -> "Entry":
        """A built-in agent with plain options, or one from the command line as it stands there."""
        from ponder.arena.contestants import Entry, names_for
        from ponder.arena.problems import DEFAULT

        if text in (own := {_label(each): each for each in self._agents}):
            return Entry(own[text])
        name, _, options = text.partition(":")
        if name not in (DEFAULT, *names_for(world)):
            raise unknown(f"{world.name} agent", name, [*names_for(world), *own])
        for option, value in parse_options(options).items():
            if not (PLAIN_VALUE.fullmatch(value.strip()) and re.fullmatch(r"[\w-]+", option)):
                raise InputError(
                    f"{option}={value} will not do. In the page, an option is a number or a name."
                )
        return Entry(text)

    def describe(self) -> dict[str, Any]:
        worlds = [self._described(each) for each in self.worlds.values()]
        first = {"world": worlds[0]["name"], "seed": self._seed and str(self._seed)} if self._given else None
        return {"worlds": worlds, "first": first}

    def _described(self, offer: Offer) -> dict[str, Any]:
        from ponder.agents.catalog import SOLVERS
        from ponder.arena.contestants import agents_of, default_of, names_for
        from ponder.arena.deciders import DECIDERS, options_of
        from ponder.arena.problems import DEFAULT

        world, kinds = offer.world, agents_of(offer.world)

        def agent(name: str) -> dict[str, Any]:
            options = (
                kinds[name].options
                if name in kinds
                else options_of(name)
                if name in DECIDERS
                else SOLVERS[name][1]
            )
            summary = kinds[name].summary if name in kinds else ""
            return {"name": name, "summary": summary, "options": [each.name for each in options]}

        agents = [{"name": _label(each)} for each in self._agents] + [*map(agent, names_for(world))]
        if default_of(world) not in names_for(world):
            agents.insert(len(self._agents), {"name": DEFAULT, "summary": "The world's own choice"})
        maps = world.episodes and world.episodes.maps
        settings = [
            {"name": each.name, "help": each.help, "isFixed": not offer.may_change(each)}
            | {"default": _typed(offer.settings.get(each.name, each.default))}
            for each in world.settings
            if each.name not in CHOSEN_OTHERWISE or offer.is_users
        ]
        return {
            "name": world.name,
            "summary": world.summary,
            "settings": settings,
            "agents": agents,
            "agent": default_of(world) if default_of(world) in names_for(world) else DEFAULT,
            "maps": [*maps.built_in] if maps else [],
            "takesFiles": _takes_files(offer),
        }

    def _require_file(self, agent: Any) -> None:
        from ponder.arena.contestants import FILE, Entry
        from ponder.core.files import read_bytes, user_path

        if file := FILE.fullmatch(str(agent)):
            read_bytes(user_path(file["path"]))
        elif isinstance(agent, str) and not Entry(agent).policy:
            raise InputError(f"{agent} is no file.py and no policy. The built-in agents are offered anyway.")


def _may_name_a_file(text: str) -> bool:
    return not text.strip() or bool(PATH_LIKE.search(text)) or os.path.lexists(text.strip())


def _value_of(text: str) -> Any:
    return [literal(each) for each in text.split()] if isinstance(literal(text), str) else literal(text)


def _uploaded(make: Any, upload: Any) -> "Stage":
    """The readers get a file of the server's own making. Its name lends only letters to the messages."""
    name = re.sub(r"[^\w.-]+", "_", str(upload["name"]), flags=re.ASCII).strip(".")[-80:] or "file"
    with tempfile.TemporaryDirectory(prefix="ponder-") as folder:
        path = Path(folder, name)
        try:
            path.write_bytes(base64.b64decode(str(upload["data"]).encode("ascii", "replace"), validate=True))
            stage: Stage = make(str(path))
            stage.fixed_trials()  # reads the file, while it is there
        except binascii.Error:
            raise InputError(f"{name} did not arrive whole. Load it again.") from None
        except InputError as error:
            raise InputError(str(error).replace(str(path), name)) from None
    stage.skipped[:] = [each.replace(str(path), name) for each in stage.skipped]
    return stage


def _takes_files(offer: Offer) -> bool:
    episodes = offer.world.episodes
    return not offer.is_users and bool(episodes.maps if episodes else offer.world.problems)


def _is_numbers(value: Any) -> bool:
    return all(map(_is_numbers, value)) if isinstance(value, list | tuple) else isinstance(value, int | float)


def _label(agent: Any) -> str:
    return str(agent) if isinstance(agent, str | Path) else getattr(agent, "__name__", type(agent).__name__)


def _typed(value: Any) -> str:
    return "" if value is None or value is inspect.Parameter.empty else str(value)[:LONGEST_SETTING]
