"""Plays a comparison's telling losses again, as the page that its report links to."""

import io
import time
from contextlib import redirect_stdout

from ponder.arena.album import Album
from ponder.arena.batch import Allowance, Episode
from ponder.arena.comparison import Comparison
from ponder.arena.experiment import Field
from ponder.arena.replay_files import is_foreign
from ponder.arena.store import Store
from ponder.arena.watching import TooSlowError
from ponder.view import findings
from ponder.view.report import REPLAYS, Link
from ponder.view.results import settings_text
from ponder.view.standings import Record

MOST_LOSSES = 8
LEAST_SECONDS, MOST_SECONDS, SHARE_OF_PLAYING = 4.0, 30.0, 0.1


class _NoReplayError(Exception):
    """Its message goes into the report."""


def save_losses(field: Field, comparison: Comparison, store: Store) -> dict[str, Link]:
    """By agent: the scene that shows its loss, or why there is none."""
    labels, records = comparison.design.labels, comparison.records
    most_telling = (findings.most_telling(records[at :: len(labels)]) for at in range(len(labels)))
    losers = [each for each in most_telling if each]
    if losers and is_foreign(store.folder / REPLAYS):
        note = f"No replay was saved, since {REPLAYS} in this folder is not Ponder's."
        comparison.notes.append(note)
        return {each["agent"]: Link(None, note) for each in losers}
    rerun, links = _Rerun(field, comparison), {}
    for at, record in enumerate(losers):
        try:
            links[record["agent"]] = rerun.add(record, is_last=at == len(losers) - 1)
        except _NoReplayError as error:
            links[record["agent"]] = Link(None, f"There is no replay: {error}")
    if rerun.album.scenes:
        store.save({REPLAYS: rerun.album.replay().contents()})
    return links


class _Rerun:
    def __init__(self, field: Field, comparison: Comparison) -> None:
        self._field, self._design, self._records = field, comparison.design, comparison.records
        self.album = Album(f"{self._design.world}: telling losses", MOST_LOSSES)
        played = sum(each["seconds"] for each in self._records)
        self._seconds = min(max(SHARE_OF_PLAYING * played, LEAST_SECONDS), MOST_SECONDS)

    def add(self, record: Record, is_last: bool) -> Link:
        if self.album.is_full:
            raise _NoReplayError("the page of replays is full.")
        design, loss, note = self._design, record["telling_loss"], ""
        point = next(at for at, each in enumerate(self._records) if each is record) // len(design.agents)
        rival = loss["rival"] if design.seats == 1 else None  # in a match, the rival is on the same board
        # One slow game must leave time for the others.
        share = 1 if is_last and not rival else 0.5
        labels = [record["agent"]]
        episodes = [self._play(labels[0], point, loss["trial"], (loss["score"], loss["steps"]), share)]
        if rival:
            try:
                stored = loss["best"], loss["rival_steps"]
                episodes.append(self._play(rival, point, loss["trial"], stored, 1 if is_last else 0.5))
                labels.append(rival)
            except _NoReplayError as error:
                note = f"The rival is not shown: {error}"
        where = f" at {settings_text(record, design.swept)}" if design.swept else ""
        self.album.add_episodes(episodes, labels, f"{labels[0]}: {episodes[0].name}{where}")
        return Link(len(self.album.scenes), note)

    def _play(self, label: str, point: int, trial: int, stored: tuple[float, int], share: float) -> Episode:
        labels, seconds = self._design.labels, self._seconds * share
        agent = labels.index(label)
        record, started = self._records[point * len(labels) + agent], time.perf_counter()
        too_slow = _NoReplayError(f"playing {label}'s game again would take too long.")
        if record["seconds"] / record["trials"] >= seconds:
            raise too_slow
        allowance = Allowance(seconds, abridges=True)
        try:
            # Whatever the agent prints has been printed once already.
            with redirect_stdout(io.StringIO()):
                episode = self._field.at(point)[1].replay(agent, trial, True, labels, allowance)
        except TooSlowError:
            raise too_slow from None
        except Exception as error:  # the trials are done, and nothing here is worth their report
            raise _NoReplayError(f"{label} failed when it played again. {error}") from None
        finally:
            self._seconds -= min(time.perf_counter() - started, seconds)
        if (episode.score, len(episode.actions)) != stored:
            raise _NoReplayError(f"{label} played differently this time, as an agent with a time limit may.")
        return episode
