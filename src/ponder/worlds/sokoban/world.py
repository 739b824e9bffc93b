"""Declares the world `sokoban`."""

from importlib import resources
from pathlib import Path
from typing import Any

from ponder.core.errors import InputError
from ponder.core.plan import Plan
from ponder.core.settings import Setting, number, one_of, whole_number
from ponder.worlds.sokoban import strategy
from ponder.worlds.sokoban.deadlocks import why_dead
from ponder.worlds.sokoban.files import parse_levels, read_levels
from ponder.worlds.sokoban.lurd import replay
from ponder.worlds.sokoban.matching import matching
from ponder.worlds.sokoban.rules import Sokoban
from ponder.worlds.sokoban.sok import SOK
from ponder.worlds.sokoban.split import split
from ponder.worlds.world import Problem, Settings, Verdict, World

OWN_LEVELS = "levels.sok"
MOST_IMPROVING = 1_000_000


def _problems(source: str | None, settings: Settings) -> list[Problem]:
    if source is None:
        entries = parse_levels((resources.files(__package__) / OWN_LEVELS).read_bytes(), OWN_LEVELS)
    else:
        entries = read_levels(Path(source))
    if number := settings["level"]:
        if number > len(entries):
            raise InputError(
                f"{source or OWN_LEVELS}: there is no level {number}; the last is {len(entries)}."
            )
        entries = [entries[number - 1]]
    return [
        Problem(each.title, each.level and Sokoban(each.level), each.message, each.solutions)
        for each in entries
    ]


def _describe(game: Sokoban, plan: Plan[Any, Any]) -> dict[str, Any]:
    moves = strategy.lurd(plan)
    return {"moves": moves, "pushes": sum(map(str.isupper, moves)) if plan.status == "solved" else None}


def _judge(game: Sokoban, moves: str) -> Verdict:
    played = replay(game.level, moves)
    return Verdict(played.solved, played.message, {"moves": played.lurd, "pushes": played.pushes})


WORLD = World(
    name="sokoban",
    summary="Push every box onto a goal. With no file, ten levels of Ponder's own.",
    percept_note="It is packed: self.game.level_at(percept) is the level as it stands.",
    settings=[
        Setting("level", "only this level of the file, counted from 1", None, whole_number(1)),
        Setting(
            "optimal", "moves or pushes: prove that there can be no fewer", None, one_of("moves", "pushes")
        ),
        Setting("improve", "seconds more for shortening each solution", None, number(0, MOST_IMPROVING)),
    ],
    problems=_problems,
    heuristics={"matching": matching},
    heuristic_for=lambda game: matching,
    solve=strategy.solve,
    describe=_describe,
    judge=_judge,
    solution_format=SOK,
    why_dead=why_dead,
    split=split,
)
