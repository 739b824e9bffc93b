"""Reads positions, written as the columns that were played: one typed, or a file with one a line."""

import re
from pathlib import Path

from ponder.core import files
from ponder.core.errors import InputError
from ponder.worlds.connect4.rules import ConnectFour
from ponder.worlds.world import Problem

SEPARATORS = re.compile(r"""[\s,;|"'()\[\]]+""")
SCORE = re.compile(r"[-+\N{MINUS SIGN}]?(?:1?\d|2[01])(?:\.0)?")
REMARK = re.compile(r"(?<![\w.])[^\W\d_] ?[^\W\d_].*")  # from the first word on
NAMED_MOVES = re.compile(r"[:,;\t] ?[1-7]+(?![^\s,;])")  # as in "Game A: 44"
ROUNDED = re.compile(r"\d\.\d{1,15}[eE]\+\d\d|[1-7]{15}0{1,27}")
SURELY_MOVES = re.compile(r"(?<!\d)[1-7]{4,}")


def read_positions(source: str) -> list[Problem]:
    if re.fullmatch(r"[\d\s,;]*", source) and not (len(source) < 200 and Path(source).is_file()):
        return [_problem(SEPARATORS.sub("", source), "")]
    lines = enumerate(files.read_rows(Path(source)).split("\n"), 1)
    found = (_from_line(line.partition("#")[0], f"{source}, line {number}: ") for number, line in lines)
    if not (problems := list(filter(None, found))):
        raise InputError(f"{source}: there is no position here. Write one a line, as in 4453.")
    return problems


def _from_line(line: str, place: str) -> Problem | None:
    """None for a title or a remark. A line that might be either that or a position gets a message."""
    before = REMARK.sub("", line)
    remark = line[len(before) :]
    if not (re.search(r"\d", before) or SURELY_MOVES.search(remark) or NAMED_MOVES.search(remark)):
        return None
    if SURELY_MOVES.search(remark) or (remark and not SURELY_MOVES.search(before)):
        return Problem(line.strip()[:60], message=f"{place}put the moves first, and # before any remark.")
    return _from_fields([each for each in SEPARATORS.split(before) if each], place)


def _from_fields(fields: list[str], place: str) -> Problem:
    """The moves run together, perhaps with a score after them, or else they stand one by one."""
    if len(fields) == 2 and re.fullmatch("[1-7]{2}", "".join(fields)):
        doubt = f"{fields[1]} may be a move or a score. Write {''.join(fields)}, or {fields[0]} alone."
        return Problem(" ".join(fields), message=place + doubt)
    if ROUNDED.fullmatch(fields[0]):
        return Problem(fields[0], message=f"{place}a spreadsheet has rounded the moves. Format them as text.")
    if len(fields) == 1 or (len(fields) == 2 and SCORE.fullmatch(fields[1])):
        return _problem(fields[0], place)
    if all(len(each) == 1 for each in fields):
        return _problem("".join(fields), place)
    return Problem(
        fields[0][:60], message=f"{place}write the moves together, and at most a score after them."
    )


def _problem(moves: str, place: str) -> Problem:
    try:
        return Problem(moves or "start", ConnectFour(moves))
    except InputError as error:
        return Problem(moves[:60], message=f"{place}{error}")
