"""`--html`"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from ponder.cli.output import Printer, complain
from ponder.core import progress

if TYPE_CHECKING:
    from ponder.arena.album import Album


@contextmanager
def recording(path: Path | None, title: str, printer: Printer, as_json: bool) -> Iterator["Album | None"]:
    """Checks the file at once, and writes the album's scenes to it when the block ends."""
    if path is None:
        yield None
        return
    from ponder.arena.album import Album
    from ponder.arena.replay_files import require_writable

    require_writable(path)
    album = Album(title)
    yield album
    replay = album.replay()
    with progress.task("Writing the replay"):
        replay.save(path)
    for omission in replay.omissions:
        complain(omission)
    (complain if as_json else printer.remark)(f"The replay is {path}")
