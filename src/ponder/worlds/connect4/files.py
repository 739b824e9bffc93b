"""Reads positions, written as the columns that were played: one typed, or a file with one a line."""

import re
from pathlib import Path

from ponder.core import files
from ponder.core.errors import InputError
from ponder.worlds.connect4.rules import ConnectFour
from ponder.worlds.world import Problem

SEPARATORS = re.compile(r"""[\s,;|"']+""")
SCORE = re.compile(r"[-+]?\d{1,2}")


def read_positions(source: str) -> list[Problem]:
    if re.fullmatch(r"[\d\s,;]*", source) and not (len(source) < 200 and Path(source).is_file()):
        return [_problem(SEPARATORS.sub("", source), "")]
    problems: list[Problem] = []
    for number, line in enumerate(files.decode(files.read_bytes(Path(source)), source).splitlines(), 1):
        fields = [each for each in SEPARATORS.split(line.partition("#")[0]) if each]
        is_title = not problems and bool(re.search(r"[^\W\d_]{2}", line))
        if fields and not is_title and not fields[0].startswith("```"):
            problems.append(_from_fields(fields, f"{source}, line {number}: "))
    if not problems:
        raise InputError(f"{source}: there is no position here. Write one a line, as in 4453.")
    return problems


def _from_fields(fields: list[str], place: str) -> Problem:
    """The moves run together, perhaps with a score after them, or else they stand one by one."""
    if len(fields) == 2 and re.fullmatch("[1-7]{2}", "".join(fields)):
        doubt = f"{fields[1]} may be a move or a score. Write {''.join(fields)}, or {fields[0]} alone."
        return Problem(" ".join(fields), message=place + doubt)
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
