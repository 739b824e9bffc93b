"""`ponder play`"""

import sys
from typing import Annotated

from cyclopts import Parameter

from ponder.cli.options import NO_SETTINGS, Agent, HeuristicName, MapName, SettingOptions, Trial, WorldName


def play(
    world: WorldName,
    /,
    *source: Annotated[str, Parameter(help="A file of boards or levels, or a board's tiles.")],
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

    games = sessions(world, map or " ".join(source) or None, settings.values(), trial, agent, heuristic, seat)
    if sys.stdin.isatty() and sys.stdout.isatty():
        keyboard.play_all(games)
    else:
        script.play_lines(games[0][1](), sys.stdin)
