"""`ponder serve`"""

import sys
from typing import Annotated

from cyclopts import Parameter

from ponder.cli import completers
from ponder.cli.options import NO_SETTINGS, MapName, SettingOptions


def serve(
    *world: Annotated[
        str,
        Parameter(help="Your own file.py:Class, or a world to open at once.", completer=completers.worlds),
    ],
    agent: Annotated[
        list[str] | None,
        Parameter(
            help="Your file.py or a trained policy, to offer too. Repeat it.", completer=completers.paths
        ),
    ] = None,
    map: MapName = None,
    settings: SettingOptions = NO_SETTINGS,
    port: Annotated[int | None, Parameter(help="Default: 8765, or any that is free.")] = None,
    no_browser: Annotated[bool, Parameter(help="Only print the address.")] = False,
) -> None:
    """Play every world in the browser, and watch agents think.

    ponder serve
    ponder serve examples/pig.py
    ponder serve wumpus --agent MyAI.py
    ponder serve sokoban --map levels.sok
    """
    from ponder.web.server import serve

    opens = sys.stdout.isatty() and not no_browser
    serve(*world, agents=agent or (), map=map, settings=settings.values(), port=port, opens_browser=opens)
