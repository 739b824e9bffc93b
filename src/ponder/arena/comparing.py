"""Has several agents meet the same trials: the library's side of `ponder compare`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from ponder.arena.contestants import Agent, Entry, agents_of
from ponder.arena.experiment import Experiment, Field, Task
from ponder.arena.problems import Source
from ponder.arena.seeds import Seed, settle_seed
from ponder.arena.sharing import play_all
from ponder.arena.stage import MOST_TRIALS
from ponder.arena.tally import Tally
from ponder.core import progress, workers
from ponder.core.errors import InputError
from ponder.core.game import Heuristic
from ponder.core.limits import Limits
from ponder.core.settings import Settings
from ponder.worlds.catalog import find_world
from ponder.worlds.episodes import UPPER_BOUND, YARDSTICK
from ponder.worlds.world import World

EPISODE_TRIALS, PUZZLE_TRIALS = 1000, 100


@dataclass(frozen=True)
class Comparison:
    world: str
    seed: int
    records: list[dict[str, Any]]
    """What `--json` prints: one for each agent and setting."""
    notes: list[str]
    """Files that were skipped, and the like."""

    def __getitem__(self, agent: str) -> dict[str, Any]:
        """An agent's first record."""
        by_agent: dict[str, dict[str, Any]] = {record["agent"]: record for record in reversed(self.records)}
        return by_agent[agent]


def compare(
    world: Any,
    agents: Iterable[Agent] | Agent = (),
    *,
    trials: int | None = None,
    seed: Seed = None,
    map: Source = None,
    settings: Settings | None = None,
    heuristics: Sequence[str | Heuristic] = (),
    regret: bool = False,
    seconds: float | None = None,
    nodes: int | None = None,
    steps: int | None = None,
    threads: int | None = None,
) -> Comparison:
    """Play every agent on the same trials of a world, which is a name or a game.

    Each solver is entered once for each of `heuristics`. `regret` adds the world's best possible agent.
    """
    if trials is not None and not 1 <= trials <= MOST_TRIALS:
        raise InputError(f"The number of trials must be from 1 to {MOST_TRIALS:,}, not {trials}.")
    cores, found, limits = workers.cores(threads), find_world(world), Limits(seconds, nodes)
    named = list(agents) if isinstance(agents, Iterable) and not isinstance(agents, str) else [agents]
    guides: Sequence[str | Heuristic | None] = heuristics or [None]
    entries = [Entry(agent, each, limits, steps) for agent in named or [None] for each in guides]
    if regret and all(entry.role(found) != YARDSTICK for entry in entries):
        entries.append(Entry(_yardstick(found), most_steps=steps))
    source = None if map is None else str(map)
    field = Field(Experiment(world, tuple(entries), (settings or {},), settle_seed(seed), source))

    stage = field.at(0)[0]
    count = trials or stage.fixed_trials() or (EPISODE_TRIALS if found.episodes else PUZZLE_TRIALS)
    tally, notes = Tally(field.labels), dict.fromkeys(stage.skipped)
    with progress.task(f"Comparing on {found.name}:", lambda: f"{tally.trials:,} of {count:,} trials"):
        for _, _, batches, _ in play_all(field, [Task(0, range(count))], cores):
            tally.add(batches)
            notes |= dict.fromkeys(note for batch in batches for note in batch.notes)
    return Comparison(found.name, stage.seed, _records(field, stage.public_settings(), tally), list(notes))


def _yardstick(world: World) -> str:
    for name, kind in agents_of(world).items():
        if kind.role == YARDSTICK:
            return name
    raise InputError(f"No best policy is known for {world.name}, so there is no regret to report.")


def _records(field: Field, settings: Settings, tally: Tally) -> list[dict[str, Any]]:
    entries = field.experiment.entries
    roles = {label: entry.role(field.world) for label, entry in zip(field.labels, entries, strict=True)}
    records: dict[str, dict[str, Any]] = {
        label: {"agent": label, "settings": dict(settings), **record, "seed": field.experiment.seed}
        | ({"role": roles[label]} if roles[label] else {})
        for label, record in zip(field.labels, tally.records(), strict=True)
    }
    if best := next((label for label, role in roles.items() if role == YARDSTICK), None):
        for label, gap in records[best]["versus"].items():
            if roles[label] != UPPER_BOUND:
                records[label]["regret"] = {key: gap[key] for key in ("difference", "ci", "within_noise")}
    return list(records.values())
