"""The arguments that several commands share."""

from collections.abc import Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from ponder.cli import completers
from ponder.core.settings import parse_pairs

COMMAND_LINE = ContextVar[Sequence[str]]("command line")
"""The arguments as they were typed."""

WorldName = Annotated[
    str, Parameter(help="A name from `ponder list`, or your own file.py:Class.", completer=completers.worlds)
]
Source = Annotated[
    str, Parameter(help="A file of boards or levels, or a board's tiles.", completer=completers.paths)
]
Agent = Annotated[
    str | None,
    Parameter(
        help="A name with options, as in astar:weight=2. See `ponder list`.", completer=completers.agents
    ),
]
HeuristicName = Annotated[
    str | None, Parameter(help="A heuristic's name, or file.py:function.", completer=completers.heuristics)
]
MapName = Annotated[
    str | None, Parameter(help="A built-in map's name, a file or a folder.", completer=completers.maps)
]
Trial = Annotated[int | None, Parameter(help="Which of the seed's trials, counted from 0.")]
Seconds = Annotated[float | None, Parameter(help="A solver's time limit for each problem.")]
Nodes = Annotated[int | None, Parameter(help="The most states that a solver may expand for each problem.")]
Steps = Annotated[int | None, Parameter(help="The most actions in an episode.")]
Opening = Annotated[int | None, Parameter(help="How many random moves begin each game of a match.")]
Threads = Annotated[int | None, Parameter(help="How many cores to use. Default: all.")]
Html = Annotated[Path | None, Parameter(help="Write a replay to this file: one page that works offline.")]
Opponent = Annotated[
    str | None,
    Parameter(
        help="Whom the agent plays, in a game for several. Default: random.", completer=completers.agents
    ),
]
Rubric = Annotated[Path | None, Parameter(help="A TOML file that turns scores into points.")]
MoveSeconds = Annotated[float | None, Parameter(help="The limit for a move. Default: 1.")]
EpisodeSeconds = Annotated[float | None, Parameter(help="The limit for an episode. Default: 20.")]
Json = Annotated[bool, Parameter(help="Print one JSON object a line.")]


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class SettingOptions:
    set: Annotated[
        list[str],
        Parameter(help="name=value: a setting, or a field of your game.", completer=completers.settings),
    ] = field(default_factory=list)
    goal: Annotated[str | None, Parameter(help="blank-last, blank-first, or the goal's tiles.")] = None
    size: Annotated[str | None, Parameter(help="The size of the board or cave, as in 3x4.")] = None
    seed: Annotated[str | None, Parameter(help="Fixes all that is drawn at random.")] = None
    level: Annotated[str | None, Parameter(help="Only this level of the file, counted from 1.")] = None
    optimal: Annotated[str | None, Parameter(help="moves or pushes: prove that there can be no fewer.")] = (
        None
    )
    improve: Annotated[str | None, Parameter(help="Seconds more for shortening each solution.")] = None

    def values(self) -> dict[str, Any]:
        """Each option other than --set is short for the setting of its name."""
        named = {name: value for name, value in vars(self).items() if name != "set" and value is not None}
        return parse_pairs(self.set) | named


NO_SETTINGS = SettingOptions()
