"""`ponder new`"""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ponder.cli.options import NO_SETTINGS, Json, SettingOptions, WorldName
from ponder.cli.output import printing


def new(
    world: WorldName,
    file: Annotated[Path | None, Parameter(help="Default: my_agent.py, or the course's name for it.")] = None,
    /,
    *,
    course: Annotated[bool, Parameter(help="Write it as the world's course does, with its methods.")] = False,
    settings: SettingOptions = NO_SETTINGS,
    json: Json = False,
) -> None:
    """Write a starter agent, which runs as it is. No file is overwritten.

    ponder new ship
    ponder new wampa --course
    ponder new nim.py:Nim player.py
    """
    from ponder.grading import starters
    from ponder.worlds.catalog import find_world

    with printing(json) as printer:
        path = starters.new(world, file, course=course, settings=settings.values())
        check = starters.commands(world, str(path), settings.values())["check"]
        printer.result({"file": str(path), "check": check}, f"Wrote {path}. Check it with: {check}")
        if not course and (template := find_world(world).course_starter):
            printer.remark(f"For the course's own {template.stem}, add --course.")
