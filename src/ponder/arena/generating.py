"""Writes the maps that a seed gives as files: the library's side of `ponder generate`."""

from os import PathLike
from pathlib import Path

from ponder.arena.seeds import Seed, settle_secret_seed
from ponder.arena.stage import Stage
from ponder.core import folders, progress
from ponder.core.errors import InputError
from ponder.core.files import user_path
from ponder.core.settings import Settings
from ponder.worlds.catalog import find_world

MOST_FILES = 10**6


def generate(
    world: str,
    out: str | PathLike[str],
    *,
    count: int = 1,
    seed: Seed = None,
    settings: Settings | None = None,
) -> list[Path]:
    """Write the maps of trials 0 to `count - 1` into the folder `out`. No other map is ever overwritten."""
    if not 1 <= count <= MOST_FILES:
        raise InputError(f"The number of maps must be from 1 to {MOST_FILES:,}, not {count}.")
    stage = Stage(find_world(world), settings or {}, settle_secret_seed(seed))
    if not (kind := stage.world.episodes and stage.world.episodes.maps):
        raise InputError(f"{stage.world.name} has no maps to generate.")
    written: list[Path] = []
    with progress.task("Writing maps:", lambda: f"{len(written):,}"):
        for trial, drawn in enumerate(stage.drawn_maps(range(count))):
            path = user_path(out) / f"{stage.world.name}-{stage.seed}-{trial}{kind.suffix}"
            folders.save_new(path, kind.write(drawn).encode())
            written.append(path)
    return written
