"""`ponder cache`"""

from typing import Annotated, Literal

from cyclopts import Parameter

from ponder.cli.options import Json
from ponder.cli.output import printing
from ponder.core import cache as stored
from ponder.core.errors import InputError
from ponder.view.text import count


def cache(
    action: Annotated[Literal["show", "clear"], Parameter(help="Default: show.")] = "show",
    /,
    *,
    json: Json = False,
) -> None:
    """Show or clear the compiled code and tables that Ponder keeps.

    ponder cache
    ponder cache clear
    """
    if action == "clear":
        stored.clear()
        if stored.entries():
            raise InputError(
                f"{stored.folder()}: some files could not be removed. Is it read-only, or in use?"
            )
    folder, sizes, limit = stored.folder(), [each.size for each in stored.entries()], stored.most_bytes()
    with printing(json) as printer:
        printer.result(
            {"folder": str(folder), "files": len(sizes), "bytes": sum(sizes), "limit": limit},
            f"{folder}: {count(len(sizes), 'file')}, {sum(sizes) / 2**20:,.1f} of {limit // 2**20:,} MB.",
        )
