"""Draws a cave as it is known, and as it is."""

from typing import Any

import numpy as np

from ponder.core.picture import Label, Picture, Piece, Target
from ponder.view.text import percent
from ponder.worlds.caves.cave import GOLD, PIT, STEP_X, STEP_Y, WUMPUS, Size, rooms_with
from ponder.worlds.caves.inference.grid import STRIDE, Grid, place_of
from ponder.worlds.caves.inference.knowledge import BREEZY, SMELLY, VISITED, Knowledge
from ponder.worlds.caves.inference.reasoner import Report
from ponder.worlds.caves.rules import EATEN, FELL, GRABBED, KILLED, State
from ponder.worlds.caves.terms import LEFT, RIGHT, START, Room, turned
from ponder.worlds.targets import targets_around

HEADINGS = ("east", "north", "west", "south")
BELIEFS = "ok: safe, P: pit, W: {wumpus}, !: certain, %: chance of death"
KILLERS = {FELL: "pit", EATEN: "wumpus"}


def picture_of(known: Knowledge, state: State, reports: dict[Room, Report] | None = None) -> Picture:
    """`reports` are those on the frontier. Only `truth` looks into the state's cave."""
    width, height = _extent(known)
    notes, here, believed = _notes(known, width, height), (state.x, state.y), reports or {}
    ground, heat = np.where(notes & VISITED, "visited", "fog").astype(object), np.zeros((height, width))
    ground[known.most_height :] = ground[:, known.most_width :] = "wall"
    things = [(room, "breeze") for room in rooms_with(notes, BREEZY)]
    things += [(room, "stench") for room in rooms_with(notes, SMELLY)]
    if known.gold_room and not known.has_gold:
        things.append((place_of(known.gold_room), "glitter"))
    labels = []
    for (x, y), report in believed.items():
        heat[y, x] = report.danger
        hazards = {"pit": report.pit, "wumpus": report.wumpus}
        proved = [((x, y), kind) for kind, belief in hazards.items() if belief.certain]
        things += proved
        if report.is_safe:
            ground[y, x] = "safe"
        elif not proved and (x, y) != here:
            initials = "".join(kind[0].upper() for kind, belief in hazards.items() if belief.certain is None)
            labels.append(Label(height - 1 - y, x, initials + percent(report.danger)))
    if state.ending in KILLERS and (here, KILLERS[state.ending]) not in things:
        things.append((here, KILLERS[state.ending]))
    words = known.game.WORDS
    beliefs = f", {BELIEFS.format(wumpus=words.wumpus.split()[-1])}" * (reports is not None)
    return _drawn(
        ground,
        things,
        state,
        labels=tuple(labels),
        heat=_top_down(heat) if believed else (),
        legend=f"b: breeze, s: stench, g: {words.glitter}{beliefs}",
        targets=_targets(known, state, width, height),
        truth=_truth(known, state),
    )


def _extent(known: Knowledge) -> Size:
    """With a rim, for a wall or the unknown. It starts as the smallest likely cave, so it seldom changes."""
    width, height = map(min, zip(*known.game.sizes(), strict=True))
    return (
        min(max(known.least_width, width), known.most_width) + 1,
        min(max(known.least_height, height), known.most_height) + 1,
    )


def _notes(known: Knowledge, width: int, height: int) -> Grid:
    return known.notes.reshape(STRIDE, STRIDE)[1 : height + 1, 1 : width + 1]


def _targets(known: Knowledge, state: State, width: int, height: int) -> tuple[Target, ...]:
    if known.game.is_over(state):
        return ()
    ahead = state.heading
    headings = {"forward": ahead, "left": turned(ahead, LEFT), "right": turned(ahead, RIGHT)}
    ways = {action: (-STEP_Y[heading], STEP_X[heading]) for action, heading in headings.items()}
    if known.room == known.gold_room and not known.has_gold:
        ways["grab"] = 0, 0
    elif (state.x, state.y) == START and known.game.ends_on_climbing(known.has_gold):
        ways["climb"] = 0, 0
    return targets_around((height - 1 - state.y, state.x), (height, width), ways)


def _truth(known: Knowledge, state: State) -> Picture:
    height, width = state.cave.shape
    kinds = {PIT: "pit", WUMPUS: "dead wumpus" if state.deeds & KILLED else "wumpus"}
    if not state.deeds & GRABBED:
        kinds[GOLD] = "person" if known.game.WORDS.gold == "Luke" else "gold"
    things = [(room, kind) for feature, kind in kinds.items() for room in rooms_with(state.cave, feature)]
    ground = np.where(_notes(known, width, height) & VISITED, "visited", "floor")
    return _drawn(ground, [(START, "exit"), *things], state)


def _drawn(ground: Grid, things: list[tuple[Room, str]], state: State, **others: Any) -> Picture:
    """With the agent on top. A cave's y runs upwards, and a picture's rows downwards."""
    height, width = ground.shape
    agent = (state.x, state.y), f"facing {HEADINGS[state.heading]}"
    return Picture(
        tiles=_top_down(ground),
        pieces=tuple(Piece(height - 1 - y, x, kind) for (x, y), kind in [*things, agent]),
        row_names=tuple(map(str, reversed(range(height)))),
        column_names=tuple(map(str, range(width))),
        **others,
    )


def _top_down(grid: Grid) -> tuple[tuple[Any, ...], ...]:
    return tuple(map(tuple, grid[::-1].tolist()))
