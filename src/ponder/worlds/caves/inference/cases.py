"""Splits the caves that fit an agent's knowledge into a few cases, with exact chances in each.

A case fixes the cave's size. Where a room holds one feature at most, it also fixes the wumpus's room, if that
may be a room in which a pit is suspected. The pits within a case are counted, never listed.

This code runs both compiled and interpreted.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ponder.worlds.caves.inference.counting import IMPOSSIBLE, PitCounter
from ponder.worlds.caves.inference.grid import NOWHERE, place_of, room_at
from ponder.worlds.caves.inference.knowledge import LAIR, NO_PIT, SEEN, VISITED, Knowledge
from ponder.worlds.caves.inference.prior import Prior, Span

ANYWHERE, ABSENT = -1, -2  # for the wumpus's room
ROUNDING = 1e-9
RAREST_PIT = 1e-9  # a file may hold pits although the settings expect none


class Case(NamedTuple):
    width: int
    height: int
    lair: int
    lairs: int
    """How many rooms share the chance of the wumpus."""
    hiding_places: float
    """How many rooms are expected to be free for the gold, while it is not found."""
    log_weight: float


class Chances(NamedTuple):
    pit: float
    wumpus: float
    """Alive or not."""
    gold: float


@dataclass(frozen=True)
class Suspects:
    """The rooms that may hold a pit."""

    known: Knowledge
    width: int
    height: int
    lair: int

    def __call__(self, room: int) -> bool:
        x, y = place_of(room)
        is_inside = 0 <= x < self.width and 0 <= y < self.height
        return is_inside and not self.known.notes[room] & NO_PIT and room != self.lair


def cases(known: Knowledge, counter: PitCounter, prior: Prior, is_widest: bool) -> Iterator[Case]:
    """Each case that is possible. While one is in hand, `counter` holds its pits.

    The widest prior allows every cave that the rules allow, a missing Wampa included.
    """
    widths, heights = prior.spans(known, is_widest)
    is_widened = widths.is_widened or heights.is_widened
    # To the pits, size matters only in whether the cave goes on beyond the visited rooms.
    for beyond in range(4):
        width, height = known.least_width + (beyond & 1), known.least_height + (beyond >> 1)
        these_widths, these_heights = _part(widths, width, beyond & 1), _part(heights, height, beyond >> 1)
        if len(these_widths) == 0 or len(these_heights) == 0:
            continue
        log_calm = _cleared_beyond(known, width, height) * math.log(1 - counter.prior)
        for choice in range(_lair_choices(known, is_widest)):
            lair = _lair(known, choice)
            log_pits = counter.count(
                known.breezes[: known.breeze_count], Suspects(known, width, height, lair)
            )
            if log_pits == IMPOSSIBLE:
                continue
            counter.spread()
            for full_width in these_widths:
                for full_height in these_heights:
                    log_size = 0.0 if is_widened else math.log(prior.weights[full_width, full_height])
                    draft = Case(full_width, full_height, lair, 0, 0.0, log_calm + log_pits + log_size)
                    case = _with_wumpus_and_gold(known, counter, draft)
                    if case.log_weight != IMPOSSIBLE:
                        yield case


def least_pit_chance(known: Knowledge, counter: PitCounter) -> float:
    """A quick lower bound, in `wumpus`, on the chance of a pit in any room of the frontier."""
    least = 1.0
    for width in range(known.least_width, min(known.least_width + 1, known.most_width) + 1):
        for height in range(known.least_height, min(known.least_height + 1, known.most_height) + 1):
            if (
                counter.count(known.breezes[: known.breeze_count], Suspects(known, width, height, NOWHERE))
                > IMPOSSIBLE
            ):
                counter.spread()
                for y in range(height):
                    for room in range(room_at(0, y), room_at(width, y)):
                        if known.notes[room] & (SEEN | VISITED) == SEEN:
                            least = min(least, 0.0 if known.notes[room] & NO_PIT else counter.chance_at(room))
    return least


def _part(span: Span, side: int, goes_on: int) -> range:
    return range(max(span.least, side), 1 + (span.most if goes_on else min(span.most, side)))


def _cleared_beyond(known: Knowledge, width: int, height: int) -> int:
    """How many rooms beyond the visited ones are known to have no pit. A wall would explain that for free."""
    cleared = 0
    for x in range(known.least_width, width):
        cleared += sum(known.notes[room_at(x, y)] & NO_PIT != 0 for y in range(known.least_height))
    for y in range(known.least_height, height):
        cleared += sum(known.notes[room_at(x, y)] & NO_PIT != 0 for x in range(known.least_width))
    return int(cleared)


def _lair_choices(known: Knowledge, is_widest: bool) -> int:
    return (known.lair_count or 1 + is_widest) if known.game.ONE_FEATURE_A_ROOM else 1


def _lair(known: Knowledge, choice: int) -> int:
    if known.game.ONE_FEATURE_A_ROOM and known.lair_count:
        return int(known.lairs[choice])
    return ABSENT if choice else ANYWHERE


def _with_wumpus_and_gold(known: Knowledge, counter: PitCounter, case: Case) -> Case:
    """Weigh a case by the share of its rooms in which the wumpus and the gold could be."""
    is_exclusive, rooms = known.game.ONE_FEATURE_A_ROOM, case.width * case.height - 1
    lairs, hiding_places = 0, 0.0
    for y in range(case.height):
        for room in range(room_at(0, y), room_at(case.width, y)):
            lairs += may_be_lair(known, case, room)
            if not known.notes[room] & VISITED:
                hiding_places += 1 - _pit(known, counter, case, room) if is_exclusive else 1
    weight = 1.0 if case.lair == ABSENT else lairs / max(rooms, 1)
    if is_exclusive and case.lair != ABSENT:
        # The wumpus's room has no pit by the rules, and not by luck. It is no place for the gold either.
        is_unvisited = case.lair == ANYWHERE or not known.notes[case.lair] & VISITED
        hiding_places -= 1 - counter.prior if case.lair == ANYWHERE else is_unvisited
        if case.lair != ANYWHERE and known.notes[case.lair] & NO_PIT:
            weight /= 1 - counter.prior
        rooms -= 1
    if known.gold_room == NOWHERE:
        weight *= hiding_places * (hiding_places > ROUNDING)
    log_weight = case.log_weight + math.log(weight / max(rooms, 1)) if weight > 0 else IMPOSSIBLE
    return Case(case.width, case.height, case.lair, lairs, hiding_places, log_weight)


def may_be_lair(known: Knowledge, case: Case, room: int) -> bool:
    if case.lair != ANYWHERE:
        return room == case.lair
    return bool(known.notes[room] & LAIR) if known.lair_count else known.may_be_unsensed_lair(room)


def _pit(known: Knowledge, counter: PitCounter, case: Case, room: int) -> float:
    return 0.0 if known.notes[room] & NO_PIT or room == case.lair else counter.chance_at(room)


def chances_in(known: Knowledge, counter: PitCounter, case: Case, room: int) -> Chances:
    """What a room of this case's cave holds."""
    pit, wumpus = _pit(known, counter, case, room), may_be_lair(known, case, room) / max(case.lairs, 1)
    gold = float(room == known.gold_room)
    may_hide_gold = known.gold_room == NOWHERE and not known.notes[room] & VISITED
    if not known.game.ONE_FEATURE_A_ROOM:
        return Chances(pit, wumpus, 1 / case.hiding_places if may_hide_gold else gold)
    if may_hide_gold:
        gold = (1 - wumpus) * (1 - pit) / case.hiding_places
        # Layouts with fewer pits leave more rooms for the gold, so they are likelier.
        pit -= counter.crowding_at(room) / case.hiding_places if pit else 0.0
    return Chances((1 - wumpus) * pit, wumpus, gold)
