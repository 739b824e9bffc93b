"""Turns an experiment's results, as they come, into a record for each agent at each point."""

from typing import Any

from ponder.arena.design import Design
from ponder.arena.elo import ratings
from ponder.arena.experiment import Result
from ponder.arena.losses import Losses
from ponder.arena.schedule import schedule_of
from ponder.arena.tally import Tally
from ponder.worlds.episodes import UPPER_BOUND, YARDSTICK

Record = dict[str, Any]
MATCH_COUNTS = {"wins": "win", "draws": "draw", "losses": "loss"}


class Summary:
    def __init__(self, design: Design) -> None:
        self.design, self.records, self.trials = design, list[Record](), 0
        # With more agents than seats, one game is a different trial of each of its players.
        agents, seats = len(design.agents), design.seats
        self._round = schedule_of(agents, seats).trials_a_round if agents > seats > 1 else 0
        pooled = Tally(design.labels, self._round or 1, design.scores_success)
        self._pooled = pooled if len(design.points) > 1 else None
        self._begin_point()

    def _begin_point(self) -> None:
        is_fair = [agent["role"] != UPPER_BOUND for agent in self.design.agents]
        self._tally = Tally(self.design.labels, self._round, self.design.scores_success)
        self._losses = Losses(self.design.labels, is_fair)

    def add(self, result: Result) -> None:
        """Results must come in order."""
        self.trials += len(result.trials)
        self._losses.add(result)
        for tally in filter(None, [self._tally, self._pooled]):
            tally.add(result.trials, result.batches)
        if result.trials.stop == self.design.trials:
            self.end_point()

    def end_point(self) -> None:
        if not self._tally.trials:
            return
        design, point = self.design, len(self.records) // len(self.design.agents)
        for agent, record in enumerate(self._records(self._tally, design.points[point]["settings"])):
            loss = self._losses.of(agent, record["mean"])
            if loss and self._round:
                loss |= {"best": None, "rival": None, "rival_steps": None}
            replay = loss and {**loss, "command": design.replay_command(agent, point, loss["trial"])}
            self.records.append(record | {"telling_loss": replay})
        self._begin_point()

    def overall(self) -> list[Record]:
        """For a sweep: each agent over all its points."""
        if not (self._pooled and self.records):
            return []
        swept, records = self.design.swept, []
        fixed = {name: each for name, each in self.design.points[0]["settings"].items() if name not in swept}
        for record in self._records(self._pooled, fixed):
            losses = [each["telling_loss"] for each in self.records if each["agent"] == record["agent"]]
            records.append(
                record
                | {"overall": True, "telling_loss": max(filter(None, losses), key=_regret, default=None)}
            )
        return records

    def _records(self, tally: Tally, settings: dict[str, Any]) -> list[Record]:
        design = self.design
        records = [
            {"agent": agent["label"], "settings": settings, **record, "seed": design.seed}
            | ({"role": agent["role"]} if agent["role"] else {})
            for agent, record in zip(design.agents, tally.records(), strict=True)
        ]
        if design.seats > 1:
            _add_standings(records)
        if best := next((each for each in records if each.get("role") == YARDSTICK), None):
            for record in records:
                if record is not best and record.get("role") != UPPER_BOUND:
                    gap = best["versus"][record["agent"]]
                    record["regret"] = {key: gap[key] for key in ("difference", "ci", "within_noise")}
        return records


def _add_standings(records: list[Record]) -> None:
    for record in records:
        record |= {key: record["outcomes"].get(name, 0) for key, name in MATCH_COUNTS.items()}
    if len(records) > 1:
        found = ratings(
            [each["mean"] for each in records], [each["ci"] for each in records], records[0]["trials"]
        )
        for record, (rating, interval) in zip(records, found, strict=True):
            record |= {"elo": rating, "elo_ci": list(interval)}


def _regret(loss: Record) -> tuple[float, bool]:
    return 0 if loss["best"] is None else loss["best"] - loss["score"], loss["rival"] is not None
