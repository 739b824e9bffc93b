"""`ponder generate`"""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ponder.cli.options import NO_SETTINGS, Json, SettingOptions, WorldName
from ponder.cli.output import printing
from ponder.view import text


def generate(
    world: WorldName,
    /,
    *,
    count: Annotated[int, Parameter(name=["--count", "--trials"], help="How many. Default: 1.")] = 1,
    out: Annotated[Path | None, Parameter(help="The folder. Default: WORLD-maps.")] = None,
    settings: SettingOptions = NO_SETTINGS,
    json: Json = False,
) -> None:
    """Write the maps that a seed gives, one a file.

    ponder generate wumpus --count 100 --seed 7 --out caves
    """
    from ponder.arena import generating

    given, folder = settings.values(), out or Path(f"{world}-maps")
    paths = generating.generate(world, folder, count=count, seed=given.pop("seed", None), settings=given)
    with printing(json) as printer:
        records = [{"name": path.stem, "file": str(path)} for path in paths]
        printer.results(
            records, f"Wrote {text.count(count, 'map')} to {folder}, starting with {paths[0].name}."
        )
