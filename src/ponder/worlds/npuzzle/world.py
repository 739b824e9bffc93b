"""Declares the world `npuzzle`."""

import random
import re
from pathlib import Path
from typing import Any

from ponder.core.errors import InputError
from ponder.core.plan import Plan
from ponder.core.settings import Setting, whole_number
from ponder.worlds.npuzzle import strategy
from ponder.worlds.npuzzle.board import Board, scramble, slide
from ponder.worlds.npuzzle.files import Entry, parse_board, parse_goal, parse_size, read_boards
from ponder.worlds.npuzzle.heuristics import linear_conflict, manhattan, misplaced
from ponder.worlds.npuzzle.patterns import pattern_database
from ponder.worlds.npuzzle.rules import NPuzzle
from ponder.worlds.world import Problem, Settings, Verdict, World

LONGEST_SCRAMBLE = 100_000


def _problems(source: str | None, settings: Settings) -> list[Problem]:
    if source is None:
        seed = random.randrange(10**6) if settings["seed"] is None else settings["seed"]
        goal = parse_goal(settings["goal"], *(settings["size"] or (3, 3)))
        return [Problem(f"seed {seed}", NPuzzle(scramble(goal, seed, settings["scramble"]), goal))]
    if _is_typed_board(source):
        return [Problem("1", NPuzzle(parse_board(source, settings["size"]), settings["goal"]))]
    return [_problem(entry, source, settings["goal"]) for entry in read_boards(source, settings["size"])]


def _is_typed_board(source: str) -> bool:
    has_word = re.search(r"[^\W\d_]", source)
    try:
        return not Path(source).exists() and (not has_word or bool(re.match(r"[\W\d_]*\d[ ,]", source)))
    except OSError:  # too long for a file's name
        return True


def _problem(entry: Entry, source: str, goal: str) -> Problem:
    if entry.board is None:
        return Problem(entry.name, message=entry.message)
    try:
        return Problem(entry.name, NPuzzle(entry.board, goal))
    except InputError as error:
        return Problem(entry.name, message=f"{source}, board {entry.name}: {error}")


def _describe(game: NPuzzle, plan: Plan[Any, Any]) -> dict[str, Any]:
    return {"moves": "".join(map(game.name, plan.actions))}


def _judge(game: NPuzzle, text: str) -> Verdict:
    moves = re.sub(r"[\s,]", "", text).upper()
    try:
        end: Board = slide(game.board, moves)
    except InputError as error:
        return Verdict(False, str(error), {"moves": moves})
    solved = end == game.target
    return Verdict(
        solved, "" if solved else "The moves do not end at the goal.", {"moves": moves, "cost": len(moves)}
    )


WORLD = World(
    name="npuzzle",
    summary="Slide the tiles into order, on a board from 2x2 to 8x8.",
    percept_note="It is packed: self.game.board_of(percept) is the board.",
    settings=[
        Setting("goal", "blank-last, blank-first, or the goal's tiles", "blank-last", str, is_row=True),
        Setting(
            "size", "rows x columns: for a scramble (3x3), or tiles typed without rows", None, parse_size
        ),
        Setting("seed", "fixes the scramble that is used when no board is given", None, whole_number(0)),
        Setting(
            "scramble",
            "scramble by this many moves, and not uniformly",
            None,
            whole_number(0, LONGEST_SCRAMBLE),
        ),
    ],
    problems=_problems,
    heuristics={
        "misplaced": misplaced,
        "manhattan": manhattan,
        "linear-conflict": linear_conflict,
        "pattern-database": pattern_database,
    },
    heuristic_for=strategy.best_heuristic,
    solve=strategy.solve,
    describe=_describe,
    judge=_judge,
)
