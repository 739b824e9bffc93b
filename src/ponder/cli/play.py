"""`ponder play`"""

import sys
from typing import Annotated

from cyclopts import Parameter

from ponder.cli.options import (
    NO_SETTINGS,
    Agent,
    HeuristicName,
    MapName,
    SettingOptions,
    Source,
    Trial,
    WorldName,
)
from ponder.cli.output import complain


def play(
    world: WorldName,
    /,
    *source: Source,
    map: MapName = None,
    trial: Trial = None,
    agent: Agent = None,
    heuristic: HeuristicName = None,
    seat: Annotated[int, Parameter(help="Against an agent: which player you are, from 0.")] = 0,
    settings: SettingOptions = NO_SETTINGS,
) -> None:
    """Play a game in the terminal, with undo and hints. Moves can also come from a pipe.

    ponder play sokoban --level 2
    ponder play connect4 --agent mcts --seat 1
    ponder play wampa --map S1
    ponder play npuzzle --size 4x4 --seed 7
    echo "R R" | ponder play npuzzle "1 2 3/4 5 6/_ 7 8"
    """
    from ponder.arena.sessions import sessions
    from ponder.cli import keyboard, script

    given, skipped = map or " ".join(source) or None, list[str]()
    games = sessions(world, given, settings.values(), trial, agent, heuristic, seat, skipped)
    for message in skipped:
        complain(message)
    if sys.stdin.isatty() and sys.stdout.isatty():
        keyboard.play_all(games)
    else:
        script.play_lines(games[0][1](), sys.stdin)
