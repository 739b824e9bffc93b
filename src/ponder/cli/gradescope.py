"""`ponder gradescope`"""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ponder.cli.options import (
    NO_SETTINGS,
    EpisodeSeconds,
    MapName,
    MoveSeconds,
    Opponent,
    Rubric,
    SettingOptions,
    Steps,
    WorldName,
)
from ponder.cli.output import printing


def gradescope(
    world: WorldName,
    /,
    *,
    out: Annotated[
        Path, Parameter(help="Default: autograder.zip. If built again, it keeps its seed.")
    ] = Path("autograder.zip"),
    trials: Annotated[int | None, Parameter(help="Default: as in ponder grade.")] = None,
    map: MapName = None,
    settings: SettingOptions = NO_SETTINGS,
    rubric: Rubric = None,
    move_seconds: MoveSeconds = None,
    episode_seconds: EpisodeSeconds = None,
    submission_seconds: Annotated[float | None, Parameter(help="The limit for all trials.")] = None,
    megabytes: Annotated[int | None, Parameter(help="The limit on an agent's memory. Default: 400.")] = None,
    minutes: Annotated[int, Parameter(help="The timeout that is set on Gradescope. Default: 10.")] = 10,
    steps: Steps = None,
    opponent: Opponent = None,
) -> None:
    """Build the zip of a Gradescope autograder.

    ponder gradescope wumpus --trials 1000 --rubric rubric.toml --out autograder.zip
    """
    from ponder.grading.gradescope import gradescope

    given = settings.values()
    with printing(False) as printer:
        archive = gradescope(
            world,
            out,
            trials=trials,
            seed=given.pop("seed", None),
            map=map,
            settings=given,
            steps=steps,
            opponent=opponent,
            move_seconds=move_seconds,
            episode_seconds=episode_seconds,
            submission_seconds=submission_seconds,
            megabytes=megabytes,
            rubric=rubric,
            minutes=minutes,
        )
        printer.remark(
            f"Upload {archive} under Configure Autograder. It holds the secret seed: keep it from students."
        )
