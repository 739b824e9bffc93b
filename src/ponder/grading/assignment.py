"""What a class is set: a world, its hidden trials, and the limits."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from ponder.arena.stage import Stage
from ponder.core.settings import Settings
from ponder.worlds.catalog import find_world

MOST_HANDS_KEPT = 32


class Allowance(NamedTuple):
    """Seconds count the agent's own computing and sleeping, and stretch on a slow machine."""

    move_seconds: float = 1.0
    episode_seconds: float = 20.0
    submission_seconds: float = 300.0
    megabytes: int = 1024


@dataclass(frozen=True)
class Assignment:
    world: Any
    settings: Settings
    seed: int
    map: str | None
    trials: int
    steps: int | None = None
    opponent: str = "random"
    """In a game for several."""
    allowance: Allowance = Allowance()  # noqa: RUF009

    @cached_property
    def stage(self) -> Stage:
        return Stage(find_world(self.world), self.settings, self.seed, self.map)

    def starts(self) -> Iterator[tuple[Any, Any]]:
        """The game and the first state of each trial. The first maps are kept for the next time."""
        kept, stage = vars(self).setdefault("_starts", {}), self.stage
        for number, hand in enumerate(stage.hands(range(self.trials))):
            if not stage.has_maps:
                yield from map(stage.start, hand)
                continue
            starts = kept.get(number) or stage.starts(hand)
            if number < MOST_HANDS_KEPT:
                kept[number] = starts
            yield from starts

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("stage", "_starts")}
