"""`ponder split`"""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ponder.cli import completers
from ponder.cli.output import BAD_USAGE, DONE, NOT_SOLVED, complain
from ponder.core.errors import InputError
from ponder.view.text import count


def split(
    *arguments: Annotated[
        str,
        Parameter(
            name="[WORLD] FILE [FOLDER]",
            help="The collection, and where to write.",
            completer=completers.paths,
        ),
    ],
    out: Annotated[
        Path | None, Parameter(help="The folder. Default: the file's name without its suffix.")
    ] = None,
) -> int:
    """Write a collection as one file a level.

    ponder split sokoban microban.txt --out microban
    """
    from ponder.worlds.catalog import BUILT_IN, find_world

    named = bool(arguments) and arguments[0].lower() in BUILT_IN
    worlds = map(find_world, arguments[:1] if named else BUILT_IN)
    write = next((world.split for world in worlds if world.split), None)
    paths = [Path(each) for each in arguments[named:]]
    if write is None:
        raise InputError(f"{arguments[0]} has no collections to split.")
    if not 1 <= len(paths) + bool(out) <= 2 or not paths:
        raise InputError("Name one file to split, and at most one folder.")
    folder = out or (paths[1] if len(paths) > 1 else Path(paths[0].stem))
    written = write(paths[0], folder)
    for entry in written.invalid:
        complain(entry.message)
    print(f"Wrote {count(len(written.files), 'level')} to {folder}.")
    return DONE if not written.invalid else NOT_SOLVED if written.files else BAD_USAGE
