"""Finds the maps that `--map` names."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from ponder.core.errors import InputError, unknown
from ponder.core.files import is_clutter, user_path
from ponder.worlds.episodes import Map, Maps

Item = TypeVar("Item")


def find_maps(maps: Maps, reference: str, skipped: list[str]) -> list[Map]:
    """A built-in map, or those in a file or a folder."""
    path, built_in = user_path(reference), {name.lower(): name for name in maps.built_in}
    if reference.lower() in built_in and not path.is_file():
        return [Map(name := built_in[reference.lower()], maps.built_in[name])]
    if built_in and re.fullmatch(r"[\w-]+", reference) and not path.exists():
        raise unknown("file, folder or built-in map", reference, maps.built_in)
    return read_all(maps.read, str(path), skipped)


def read_all(read: Callable[[str], list[Item]], source: str, skipped: list[str]) -> list[Item]:
    """What is in a file, or in each file of a folder. `skipped` gets the reason for each left out."""
    try:
        entries = sorted(
            (each for each in Path(source).iterdir() if not is_clutter(each.name)), key=_by_number
        )
    except PermissionError as error:
        raise InputError(f"{source}: {error.strerror}.") from None
    except OSError:  # not a folder
        return read(source)
    found: list[Item] = []
    for entry in entries:
        try:
            if not entry.is_file():
                raise InputError(f"{entry}: not a file.")
            found += read(str(entry))
        except InputError as error:
            skipped.append(f"Skipped {error}")
    if not found:
        raise InputError(" ".join([f"{source}: nothing in this folder can be played.", *skipped[:1]]))
    return found


def _by_number(path: Path) -> tuple[list[str], str]:
    """Puts cave2 before cave10."""
    return [
        part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", path.name.lower())
    ], path.name
