"""The agents of an experiment on one stage: side by side on the same trials, or against each other."""

from collections.abc import Sequence
from functools import partial

from ponder.arena.batch import UNBOUNDED, Allowance, Batch, Episode
from ponder.arena.contestants import Entry
from ponder.arena.matches import Match
from ponder.arena.stage import Stage


class SideBySide:
    grain = 1
    """Trials are best played in multiples of this."""

    def __init__(self, stage: Stage, entries: Sequence[Entry]) -> None:
        self._contestants = [entry.enter(stage) for entry in entries]
        self.measures = [each.measures for each in self._contestants]
        self.is_threadable = all(each.is_threadable for each in self._contestants)

    def play(self, trials: range) -> list[Batch]:
        return [each.play(trials) for each in self._contestants]

    def replay(
        self, agent: int, trial: int, explain: bool, labels: Sequence[str], allowance: Allowance = UNBOUNDED
    ) -> Episode:
        return self._contestants[agent].replay(trial, explain, allowance)


Lineup = SideBySide | Match


def line_up(stage: Stage, entries: Sequence[Entry]) -> Lineup:
    if stage.seats == 1:
        return SideBySide(stage, entries)
    return Match(
        stage, [partial(entry.player, stage) for entry in entries], entries[0].most_steps, entries[0].opening
    )
