"""The inference engine's face for Python: tell it what happened, and ask it about any room."""

from typing import Any, NamedTuple

from ponder.core.errors import InputError
from ponder.native.kernels import Call
from ponder.native.workspace import Workspace
from ponder.worlds.caves.inference import odds
from ponder.worlds.caves.inference.certainty import LACKS, MAY_GOLD, MAY_PIT, MAY_WALL, MAY_WUMPUS, Certainty
from ponder.worlds.caves.inference.grid import NOWHERE, place_of, room_at
from ponder.worlds.caves.inference.knowledge import SEEN, VISITED, Knowledge
from ponder.worlds.caves.rules import CaveGame
from ponder.worlds.caves.terms import ACTION_NAMES, ACTIONS, Room

SMALL_CAVE = 80  # rooms; up to here the interpreter takes less time than loading compiled code


class Belief(NamedTuple):
    probability: float
    certain: bool | None
    """True or False if the percepts and the rules alone settle it, and otherwise None."""


class Report(NamedTuple):
    """What is believed of a room. A dead wumpus, and gold that was taken, are in no room."""

    pit: Belief
    wumpus: Belief
    gold: Belief
    wall: Belief
    danger: float
    """The probability that stepping into it kills."""
    is_visited: bool

    @property
    def is_safe(self) -> bool:
        return self.pit.certain is False and self.wumpus.certain is False


NO, YES = Belief(0.0, False), Belief(1.0, True)


def _infer(known: Knowledge, certainty: Certainty, chances: odds.Odds) -> None:
    certainty.update(known)
    chances.update(known)


class Reasoner:
    def __init__(self, game: CaveGame, first_percept: Any) -> None:
        self.known, self._certainty, self._odds = Knowledge(game), Certainty(game), odds.Odds(game)
        self._frontier: dict[Room, Report] | None = None
        self._call: Call | None = None
        self._is_stale = self.known.sense(first_percept)

    def observe(self, action: int | str, percept: Any) -> None:
        """Take in an action, or its name, and the percept that followed it."""
        if action not in ACTIONS and action not in ACTION_NAMES:
            raise InputError(f"{action!r} is not an action. Choose from: {', '.join(ACTION_NAMES)}.")
        had_gold = self.known.has_gold
        self.known.did(ACTION_NAMES.index(action) if isinstance(action, str) else action)
        self._is_stale |= self.known.sense(percept) or had_gold != self.known.has_gold

    def frontier(self) -> dict[Room, Report]:
        """The rooms next to visited ones that are neither visited nor known walls."""
        self._update()
        if self._frontier is None:
            rooms = map(place_of, (self.known.notes & (SEEN | VISITED) == SEEN).nonzero()[0].tolist())
            self._frontier = {room: self.room(*room) for room in rooms}
        return self._frontier

    def room(self, x: int, y: int) -> Report:
        known, room = self.known, room_at(x, y)
        if not (0 <= x < known.most_width and 0 <= y < known.most_height):
            return Report(NO, NO, NO, YES, 0.0, False)
        self._update()
        widths, heights = self._certainty.prior.spans(known, True)
        is_near = x < widths.most and y < heights.most
        possible = int(self._certainty.possible[room]) if is_near else self._possible_far_away(room)

        def believe(thing: int, probability: float) -> Belief:
            if not possible & thing:
                return NO
            return Belief(min(max(probability, 0.0), 1.0), None) if possible & thing << LACKS else YES

        return Report(
            believe(MAY_PIT, self._odds.of(odds.PIT, room)),
            believe(MAY_WUMPUS, self._odds.of(odds.WUMPUS, room)),
            believe(MAY_GOLD, self._odds.of(odds.GOLD, room)),
            believe(MAY_WALL, 1 - self._odds.of(odds.EXISTS, room)),
            self._odds.of(odds.DEATH, room) if possible & (MAY_PIT | MAY_WUMPUS) else 0.0,
            bool(known.notes[room] & VISITED),
        )

    def _possible_far_away(self, room: int) -> int:
        known = self.known
        may_hold_wumpus = not known.lair_count and known.may_be_unsensed_lair(room)
        anything = 0xFF ^ MAY_WUMPUS ^ MAY_GOLD
        return anything | MAY_WUMPUS * may_hold_wumpus | MAY_GOLD * (known.gold_room == NOWHERE)

    def _update(self) -> None:
        if not self._is_stale:
            return
        parts = self.known, self._certainty, self._odds
        widths, heights = self._odds.prior.spans(self.known, False)
        if self._call is None and widths.most * heights.most <= SMALL_CAVE:
            _infer(*parts)
        else:
            self._call = self._call or Call(_infer, *parts)
            self._call.load("the inference")
            with Workspace() as workspace:
                self._call.run(workspace)
        if not self._odds.width:
            raise InputError("No cave that the rules allow gives these percepts.")
        self._is_stale, self._frontier = False, None
