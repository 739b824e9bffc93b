"""Declares the worlds `wumpus` and `wampa`."""

import importlib
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ponder.agents.players import Player, Sensing
from ponder.core.settings import Setting, probability, whole_number
from ponder.worlds.caves import cave_files, narration, scenario_files
from ponder.worlds.caves.agents.logic import Logic
from ponder.worlds.caves.agents.lookahead import Lookahead
from ponder.worlds.caves.agents.utility import ExpectedUtility
from ponder.worlds.caves.cave import Cave, Size
from ponder.worlds.caves.course.dialects import WAMPA_COURSE, WUMPUS_COURSE
from ponder.worlds.caves.rules import MOST_PITS, CaveGame
from ponder.worlds.caves.scenarios import SCENARIOS
from ponder.worlds.caves.wampa import Wampa
from ponder.worlds.caves.wumpus import Wumpus
from ponder.worlds.episodes import UPPER_BOUND, YARDSTICK, AgentKind, Episodes, Maps
from ponder.worlds.world import World

MOST_POINTS = 10**9
STARTERS = Path(__file__).parent / "course" / "starters"


def _size(text: str) -> Size:
    match = re.fullmatch(r"[(\[\s]*(\d{1,9})(?:\s*[x\u00d7*,\s]\s*(\d{1,9}))?[)\]\s]*", text, re.IGNORECASE)
    if not match:
        raise ValueError("Write width x height, as in 4x5.")
    return int(match[1]), int(match[2] or match[1])


def _settings(game: CaveGame, *own: tuple[str, str, Callable[[str], Any]]) -> list[Setting]:
    points = whole_number(0, MOST_POINTS)
    shared = [
        ("pits", "the chance of a pit in each room", probability(MOST_PITS)),
        ("reward", f"for climbing out with {game.WORDS.gold}", points),
        ("step_cost", "of each action", whole_number(1, MOST_POINTS)),
        ("arrow_cost", "of the shot, on top of that", points),
        ("death_cost", "on top of that", points),
    ]
    return [Setting(name, text, getattr(game, name), parse) for name, text, parse in [*own, *shared]]


def _from(module: str) -> Callable[..., Player]:
    """An agent whose module is imported only if it plays."""
    return lambda game, **options: importlib.import_module(f"{__package__}.{module}").make_player(
        game, **options
    )


def _expected_utility(game: Wumpus, lookahead: int) -> Player:
    return Sensing(Lookahead(game, lookahead) if lookahead else ExpectedUtility(game))


def _rollouts(text: str) -> int:
    words = {"true": Lookahead.ROLLOUTS, "false": 0}
    return words[text.lower()] if text.lower() in words else whole_number(0, 10**6)(text)


def _size_mismatch(game: Wumpus, cave: Cave) -> str:
    height, width = cave.shape
    if game.size in (None, (width, height)):
        return ""
    return "is {}x{}, but agents are told that the size is {}x{}. Leave size out.".format(
        width, height, *game.largest_size()
    )


LOGIC = AgentKind("Enters only rooms that it has proved safe", lambda game: Sensing(Logic(game)))
OMNISCIENT = AgentKind("Sees the whole cave: an upper bound", _from("agents.omniscient"), role=UPPER_BOUND)
SHARED: dict[str, Any] = {
    "narrator": narration.CaveNarrator,
    "view": narration.view,
    "hint": narration.hint,
    "fault_score": lambda game: -game.death_cost,
}

WUMPUS = World(
    name="wumpus",
    summary="Find the gold in a dark cave of pits and a wumpus, and climb out.",
    course_starter=STARTERS / "MyAI.py.txt",
    settings=_settings(
        Wumpus(),
        ("size", "width x height, which agents are then told; without it, 4 to 7 a side", _size),
        ("most_cost", "the game ends once its actions have cost more", whole_number(0, 10**6)),
    ),
    episodes=Episodes(
        game=lambda settings: Wumpus(**settings),
        agents={
            "expected-utility": AgentKind(
                "Takes a risk when it is expected to pay",
                _expected_utility,
                [Setting("lookahead", "true, or how many caves to play each risk out in", 0, _rollouts)],
            ),
            "logic": LOGIC,
            "cautious": AgentKind("Backs away from every breeze and stench", _from("agents.cautious")),
            "optimal": AgentKind(
                "The best policy there is, for size=4x4", _from("agents.optimal"), role=YARDSTICK
            ),
            "omniscient": OMNISCIENT,
        },
        maps=Maps(".txt", cave_files.read, cave_files.write, mismatch=_size_mismatch),
        dialect=WUMPUS_COURSE,
        **SHARED,
    ),
)

WAMPA = World(
    name="wampa",
    summary="Rescue Luke from a dark cave of pits and a Wampa, without taking a risk.",
    course_starter=STARTERS / "agent.py.txt",
    settings=_settings(
        Wampa(),
        ("size", "width x height of random caves", _size),
        ("actions_a_room", "the game ends after this many actions for each room", whole_number(1, 10**4)),
    ),
    episodes=Episodes(
        game=lambda settings: Wampa(**settings),
        agents={
            "logic": LOGIC,
            "model-checking": AgentKind(
                "Lists possible worlds, as the textbook does",
                _from("agents.model_checker"),
                is_compiled=False,
            ),
            "omniscient": OMNISCIENT,
        },
        maps=Maps(
            ".json",
            scenario_files.read,
            scenario_files.write,
            {name: scenario_files.scenario_to_cave(each, name) for name, each in SCENARIOS.items()},
        ),
        dialect=WAMPA_COURSE,
        **SHARED,
    ),
)
