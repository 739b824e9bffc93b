"""The scenario files of `wampa`: JSON, or a course's `scenarios.py`, which is read and never run."""

import ast
import json
import re
import reprlib
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ponder.core.errors import InputError, unknown
from ponder.core.files import read_text
from ponder.core.user_code import split_reference
from ponder.worlds.caves.cave import LONGEST_SIDE, Cave, build, contents
from ponder.worlds.caves.cave_files import is_cave_file
from ponder.worlds.caves.terms import START, Room
from ponder.worlds.episodes import Map

KEYS = ("grid", "wampa", "pits", "luke")
REMARKS = ("name", "title", "description", "comment")
"""Keys that are for people, and are skipped."""
MOST_CHARACTERS = 2**20
TITLE = re.compile(r"\A(?:(?:[ \t]*(?:#|//).*|[^{}\[\]\n]*)\n)*")
CURLY_QUOTE = re.compile("[\u201c\u201d\u201e]")
COMMENT = re.compile(r"""("(?:[^"\\\n]|\\.)*+"?)|(?://|```).*""")


def read(reference: str) -> list[Map]:
    """The scenario in a JSON file, all of those in `file.py`, or the one in `file.py:S3`."""
    python_file = split_reference(reference)
    path, name = python_file or (Path(reference), "")
    source, text = str(path), read_text(path)
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"{source}: larger than the limit of 1 MB for scenarios.")
    if python_file:
        return _read_python(text, source, name)
    return [Map(path.stem, scenario_to_cave(_read_json(text, source), source))]


def write(cave: Cave) -> str:
    scenario = cave_to_scenario(cave)
    scenario_to_cave(scenario, "This cave is no scenario")
    return json.dumps(scenario) + "\n"


def cave_to_scenario(cave: Cave) -> dict[str, Any]:
    size, wampa, luke, pits = contents(cave)
    return {
        "grid": list(size),
        "wampa": None if wampa is None else list(wampa),
        "pits": [list(pit) for pit in sorted(pits)],
        "luke": list(luke),
    }


def scenario_to_cave(scenario: Mapping[str, Any], source: str = "scenario") -> Cave:
    """The cave that a scenario's dictionary describes. Errors call it `source`."""
    fields = _fields(scenario, source)
    width, height = _pair(fields["grid"], f'{source}: "grid" must be [width, height]')
    if not (1 <= width <= LONGEST_SIDE and 1 <= height <= LONGEST_SIDE):
        raise InputError(
            f'{source}: "grid" must have 1 to {LONGEST_SIDE} rooms a side, not {width}x{height}.'
        )
    if not isinstance(fields["pits"], list | tuple | set | frozenset):
        raise InputError(f'{source}: "pits" must be a list of [x, y], not {reprlib.repr(fields["pits"])}.')
    taken: dict[Room, str] = {}

    def room_of(key: str, feature: str, value: Any) -> Room:
        where = f'{source}: "{key}": {feature}'
        x, y = room = _pair(value, f"{where} must be at [x, y]")
        if not (0 <= x < width and 0 <= y < height):
            raise InputError(f"{where} at ({x},{y}) is outside the {width}x{height} grid. Count from 0.")
        if room == START and key != "luke":
            raise InputError(f"{where} is on the start, (0,0), which cannot hold a hazard.")
        if room in taken:
            raise InputError(f"{where} shares ({x},{y}) with {taken[room]}, but a room holds one feature.")
        taken[room] = feature
        return room

    luke = room_of("luke", "Luke", fields["luke"])
    wampa = None if fields["wampa"] in (None, [], ()) else room_of("wampa", "the Wampa", fields["wampa"])
    pits = [room_of("pits", f"pit {number}", pit) for number, pit in enumerate(fields["pits"], 1)]
    return build((width, height), wampa, luke, pits)


def _fields(scenario: object, source: str) -> dict[str, Any]:
    """A scenario's values, by their keys in lower case."""
    if not isinstance(scenario, Mapping):
        raise InputError(
            f"{source}: a scenario is a dictionary with the keys {', '.join(KEYS)}, "
            f"not {reprlib.repr(scenario)}."
        )
    fields = _unique(((_plain(key), value) for key, value in scenario.items()), source)
    for key in fields:
        if key not in KEYS + REMARKS:
            raise InputError(f"{source}: {unknown('key', key[:40], KEYS)}")
    for key in KEYS:
        if key not in fields:
            for_none = {"wampa": " For no Wampa, give null (None in Python).", "pits": " For none, give []."}
            raise InputError(f'{source}: the key "{key}" is missing.{for_none.get(key, "")}')
    return fields


def _plain(key: object) -> str:
    return str(key).strip().lower()


def _unique(pairs: Iterable[tuple[str, Any]], source: str) -> dict[str, Any]:
    fields = {}
    for key, value in pairs:
        if key in fields:
            raise InputError(f'{source}: the key "{key[:40]}" is given twice.')
        fields[key] = value
    return fields


def _pair(value: Any, rule: str) -> tuple[int, int]:
    if not (isinstance(value, list | tuple) and len(value) == 2 and all(type(n) is int for n in value)):
        raise InputError(f"{rule}, two whole numbers, not {reprlib.repr(value)}.")
    if max(map(abs, value)) >= 10**18:
        raise InputError(f"{rule}, and these numbers are far too large.")
    return value[0], value[1]


def _read_json(text: str, source: str) -> Any:
    if is_cave_file(text):
        raise InputError(f"{source}: this is a cave of the world `wumpus`, not a scenario of `wampa`.")
    if "{" not in text:
        raise InputError(f'{source}: no scenario here. One starts as {{"grid": [4, 4], ...')
    if '"' not in text:  # a word processor has curled them all
        text = CURLY_QUOTE.sub('"', text)
    # What is dropped leaves its line ends, so that errors give the right line.
    text = TITLE.sub(lambda title: "\n" * title[0].count("\n"), text)
    text = COMMENT.sub(lambda found: found[1] or "", text)
    try:
        return json.loads(text, object_pairs_hook=lambda pairs: _unique(pairs, source))
    except json.JSONDecodeError as error:
        cause = f"not valid JSON at column {error.colno}: {error.msg}."
        if error.msg == "Extra data":
            cause = "extra data after the scenario. A JSON file holds one."
        elif "\u2018" <= text[error.pos : error.pos + 1] <= "\u201e":
            cause = f'a curly quote at column {error.colno}. Type a plain one: ".'
        elif not text[error.pos :].strip() or error.msg.startswith("Unterminated"):
            cause = "the file ends before the scenario does."
        last_line = text.rstrip().count("\n") + 1
        failure = InputError(f"{source}:{min(error.lineno, last_line)}: {cause}")
    except RecursionError:
        raise InputError(f"{source}: nested too deeply to be a scenario.") from None
    except InputError:
        raise
    except ValueError:
        raise InputError(f"{source}: a number is far too large.") from None
    # A dictionary pasted from Python has single quotes, tuples, None or a last comma.
    try:
        statements = _parse_python(text.strip(), source)
    except InputError:
        raise failure from None
    match statements:
        case [ast.Expr(ast.Dict() as node) | ast.Assign(value=ast.Dict() as node)]:
            return _dictionary(node, source)
    raise failure


def _read_python(text: str, source: str, wanted: str) -> list[Map]:
    statements = _parse_python(text, source)
    found: dict[str, ast.expr] = {}
    for statement in statements:
        match statement:
            case ast.Assign([ast.Name(name)], node) | ast.AnnAssign(ast.Name(name), _, ast.expr() as node):
                if name in found or any(_plain(key) in KEYS for key, _ in _entries(node)):
                    found[name] = node
    if not found:
        raise InputError(f'{source}: no scenario here. One starts as S1 = {{"grid": [4, 4], ...')
    if wanted and wanted not in found:
        raise InputError(f"{source}: {unknown('scenario', wanted, found)}")
    maps, changes = [], _changes(statements)
    for name in [wanted] if wanted else found:
        if name in changes:
            raise InputError(
                f"{source}:{changes[name]}: this line changes {name}, but the file is read "
                "and never run. Write the scenario out in full."
            )
        where = f"{source}:{found[name].lineno}: {name}"
        maps.append(Map(name, scenario_to_cave(_dictionary(found[name], where), where)))
    return maps


def _parse_python(text: str, source: str) -> list[ast.stmt]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text).body
    except SyntaxError as error:
        raise InputError(f"{source}:{error.lineno}: not valid Python: {error.msg}.") from None
    except (RecursionError, MemoryError):
        raise InputError(f"{source}: nested too deeply to be a scenario.") from None


def _changes(statements: list[ast.stmt]) -> dict[str, int]:
    """By name: the first line such as `S1["pits"].append(...)`. It is not run, so S1 would be misread."""
    lines: dict[str, int] = {}
    for statement in statements:
        match statement:
            case ast.Assign([ast.Subscript() as node]) | ast.AugAssign(node) | ast.Expr(ast.Call(node)):
                while isinstance(node, ast.Subscript | ast.Attribute):
                    node = node.value
                if isinstance(node, ast.Name):
                    lines.setdefault(node.id, statement.lineno)
    return lines


def _entries(node: ast.expr) -> list[tuple[str | None, ast.expr]]:
    """The keys and values of `{...}` or `dict(...)`. A key that would have to be computed is None."""
    match node:
        case ast.Dict(keys, values):
            names = [str(key.value) if isinstance(key, ast.Constant) else None for key in keys]
            return list(zip(names, values, strict=True))
        case ast.Call(ast.Name("dict"), arguments, keywords):
            return [*((None, each) for each in arguments), *((each.arg, each.value) for each in keywords)]
    return []


def _dictionary(node: ast.expr, source: str) -> dict[str, Any]:
    advice = "must be written out in full, since the file is read and never run."
    pairs = []
    for key, value in _entries(node):
        if key is None:
            raise InputError(f"{source}: each key {advice}")
        is_null = isinstance(value, ast.Name) and value.id == "null"
        try:
            pairs.append((key, None if is_null else ast.literal_eval(value)))
        except (ValueError, TypeError, OverflowError, RecursionError):
            raise InputError(f'{source}: "{key[:40]}" {advice}') from None
    return _unique(pairs, source)
