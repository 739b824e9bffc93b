"""Puts the inference into sentences that a student can check against the percepts."""

from collections.abc import Iterable

from ponder.view.text import percent
from ponder.worlds.caves.inference.grid import STEPS, are_adjacent, named, place_of
from ponder.worlds.caves.inference.knowledge import BREEZY, SMELLY, VISITED
from ponder.worlds.caves.inference.reasoner import Reasoner, Report

MOST_LISTED = 4


def listed(parts: Iterable[str], joint: str = "and") -> str:
    *others, last = parts
    return f"{', '.join(others)} {joint} {last}" if others else last


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


class Reasons:
    def __init__(self, reasoner: Reasoner) -> None:
        self.reasoner, self.known, self.words = reasoner, reasoner.known, reasoner.known.game.WORDS

    def report(self, room: int) -> Report:
        return self.reasoner.room(*place_of(room))

    def around(self, room: int, sense: int, is_sensed: bool) -> list[int]:
        """The visited rooms next to this one that have, or lack, a breeze or a stench."""
        wanted = VISITED | sense * is_sensed
        return [room + step for step in STEPS if self.known.notes[room + step] & (VISITED | sense) == wanted]

    def lairs(self) -> list[int]:
        """The rooms that the stenches point to, and that nothing has ruled out."""
        rooms = sorted(self.known.lairs[: self.known.lair_count].tolist())
        return [room for room in rooms if self.report(room).wumpus.certain is not False]

    def about(self, room: int) -> str:
        """Why a room next to a visited one is safe, or what it risks."""
        report = self.report(room)
        if report.wall.certain:
            return f"{named(room)} is a wall."
        if report.is_visited:
            return f"{named(room)} is safe: it has been visited."
        wall = f" It may be a wall ({percent(report.wall.probability)})." * (report.wall.probability > 0)
        if not report.is_safe:
            return self.risk_of(room) + wall
        both = set(self.around(room, BREEZY, False)) & set(self.around(room, SMELLY, False))
        if both and not self.known.is_killed:
            return f"{named(room)} is safe: no breeze and no stench at {named(min(both))}.{wall}"
        return f"{named(room)} is safe: {self.why_no_pit(room)}, {self.why_no_wumpus(room)}.{wall}"

    def why_no_pit(self, room: int) -> str:
        if calm := self.around(room, BREEZY, False):
            return f"no breeze at {named(calm[0])}"
        report = self.report(room)
        if report.wumpus.certain or report.gold.certain:
            holder = self.words.gold if report.gold.certain else self.words.wumpus
            return f"{holder} must be there and a room holds only one feature"
        if self.known.is_killed and self.known.lair_count == 1 and self.known.lairs[0] == room:
            return f"{self.words.wumpus} was there and a room holds only one feature"
        return f"a pit there would leave no room for {self.words.wumpus} or {self.words.gold}"

    def why_no_wumpus(self, room: int) -> str:
        if self.known.is_killed:
            return f"{self.words.wumpus} is dead"
        if fresh := self.around(room, SMELLY, False):
            return f"no stench at {named(fresh[0])}"
        if self.known.is_in_line_of_shot(room):
            return f"the shot through {named(room)} missed"
        smelly = (self.known.notes & SMELLY).nonzero()[0].tolist()
        if far := [each for each in smelly if not are_adjacent(each, room)]:
            return f"{named(room)} is not next to the stench at {named(far[0])}"
        if self.report(room).pit.certain:
            return f"{self.why_pit(room)}, and a room holds only one feature"
        return f"{self.words.wumpus} in {named(room)} would leave no room for {self.words.gold}"

    def why_pit(self, room: int) -> str:
        for breeze in self.around(room, BREEZY, True):
            others = (breeze + step for step in STEPS if breeze + step != room)
            if all(self.report(other).pit.certain is False for other in others):
                return f"only a pit at {named(room)} explains the breeze at {named(breeze)}"
        return f"the breezes need a pit at {named(room)}"

    def risk_of(self, room: int) -> str:
        report, causes = self.report(room), []
        if report.pit.certain:
            return f"{named(room)} kills for certain: {self.why_pit(room)}."
        if report.wumpus.certain:
            return f"{named(room)} kills for certain. {self.where_wumpus_is()}"
        for belief, hazard, sense, sign in (
            (report.pit, "a pit", BREEZY, "breeze"),
            (report.wumpus, self.words.wumpus, SMELLY, "stench"),
        ):
            if belief.certain is None:
                sources = listed(map(named, self.around(room, sense, True)))
                causes.append(f"{hazard} {percent(belief.probability)} ({sign} at {sources})")
        return f"{named(room)} kills with probability {percent(report.danger)}: {', '.join(causes)}."

    def where_wumpus_is(self) -> str:
        wumpus, lairs = capital(self.words.wumpus), self.lairs()
        if len(lairs) > 1:
            places = (f"{named(room)} ({percent(self.report(room).wumpus.probability)})" for room in lairs)
            return f"{wumpus} is at {listed(places, 'or')}."
        stench = self.around(lairs[0], SMELLY, True)[0]
        others = [stench + step for step in STEPS if stench + step != lairs[0]]
        rivals = [
            room for room in others if not (self.report(room).is_visited or self.report(room).wall.certain)
        ]
        excuses = "".join(f"; not at {named(room)}: {self.why_no_wumpus(room)}" for room in rivals)
        cause = (
            f"it is next to the stench at {named(stench)}"
            if rivals
            else f"nothing else explains the stench at {named(stench)}"
        )
        return f"{wumpus} is at {named(lairs[0])}: {cause}{excuses}."

    def least_risks(self, frontier: Iterable[int]) -> str:
        rooms = sorted(frontier, key=lambda room: self.report(room).danger)
        if not rooms:
            return "Every room has been visited."
        risks = [f"{named(room)} {percent(self.report(room).danger)}" for room in rooms[:MOST_LISTED]]
        return f"The chance of death: {', '.join(risks)}{', and more' * (len(rooms) > MOST_LISTED)}."
