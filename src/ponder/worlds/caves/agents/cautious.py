"""The agent `cautious`: a depth-first walk that turns back at every warning, and so never dies.

A room next to a breeze or a stench counts as dangerous, unless the agent later stands beside it and senses
neither. Only its shot from the start teaches it more: a stench is no warning once the wumpus is dead or
found. This code runs both compiled and interpreted.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ponder.agents.players import Player, Sensing
from ponder.core.errors import InputError
from ponder.native.marks import stateful
from ponder.worlds.caves.cave import EAST
from ponder.worlds.caves.inference.grid import HOME, NOWHERE, STEPS, named, new_grid
from ponder.worlds.caves.inference.knowledge import BREEZY, SMELLY, THREAT, VISITED, Knowledge
from ponder.worlds.caves.rules import CaveGame
from ponder.worlds.caves.terms import CLIMB, FORWARD, GRAB, LEFT, RIGHT, SHOOT, turned
from ponder.worlds.caves.wumpus import Wumpus

REASONS = (
    "There is a glitter at {here}, so take the gold.",
    "It has the gold, so it {retreat}.",
    "There is a breeze at {here}, and any new room next to it may hold a pit, so it {retreat}.",
    "There is a stench at {here}, and any new room next to it may hold the wumpus, so it {retreat}.",
    "A stench at (0,0) puts the wumpus in (1,0) or (0,1). A shot to the right kills it, or tells which.",
    "Going on could cost more than the game allows, so it {retreat}.",
    "Each room next to {here} is visited, a wall or the wumpus's, so it {retreat}.",
    "Nothing at {here} warns of {goal}, and no other new room takes fewer actions to enter.",
)
GLITTER, HAS_GOLD, BREEZE, STENCH, FIRST_STENCH, TOO_FAR, DEAD_END, NEW_ROOM = range(len(REASONS))

LONGEST_DETOUR = 6  # actions: turn round, step, grab, one more turn than usual on the way back, and climb


@stateful
class CautiousAgent:
    def __init__(self, game: Wumpus) -> None:
        self.game, self.known = game, Knowledge(game)
        self.trail = new_grid(np.int64)
        """The rooms from the start to here, without the dead ends."""
        self.begin(0)

    def begin(self, seed: int) -> None:
        self.known.forget()
        self.trail[0], self.depth = HOME, 0
        self.reason, self.goal = NEW_ROOM, NOWHERE

    def follow(self, percepts: Sequence[Any], actions: Sequence[int]) -> None:
        for percept, action in zip(percepts, actions, strict=False):
            self.known.sense(percept)
            trail = self.trail[: self.depth + 1].tolist()
            if self.known.room in trail:  # another's walk may hold loops
                self.depth = trail.index(self.known.room)
            self.update_trail()
            self.known.did(action)

    def act(self, percept: Any) -> int:
        self.known.sense(percept)
        self.update_trail()
        self.reason = self.decide()
        if self.reason == GLITTER:
            action = GRAB
        elif self.reason == FIRST_STENCH:
            action = SHOOT if self.known.heading == EAST else self.towards(HOME + STEPS[EAST])
        elif self.reason == NEW_ROOM:
            action = self.towards(self.goal)
        else:
            action = self.towards(int(self.trail[self.depth - 1])) if self.depth else CLIMB
        self.known.did(action)
        return action

    def update_trail(self) -> None:
        room = self.known.room
        if self.depth and room == self.trail[self.depth - 1]:
            self.depth -= 1
        elif room != self.trail[self.depth]:
            self.depth += 1
            self.trail[self.depth] = room

    def decide(self) -> int:
        """The first rule that applies."""
        known = self.known
        if known.has_gold:
            return HAS_GOLD
        if known.room == known.gold_room:
            return GLITTER
        if known.notes[known.room] & BREEZY:
            return BREEZE
        must_shoot = known.room == HOME and known.notes[HOME] & SMELLY != 0 and known.has_arrow()
        if self.reason == TOO_FAR or not self.can_afford_more(must_shoot):
            return TOO_FAR
        if must_shoot:
            return FIRST_STENCH
        # Its only shot is the one at the start. After any shot it just avoids where the wumpus may be.
        if known.notes[known.room] & SMELLY and known.has_arrow():
            return STENCH
        self.goal = self.cheapest_new_room()
        return DEAD_END if self.goal == NOWHERE else NEW_ROOM

    def can_afford_more(self, must_shoot: bool) -> bool:
        """Whether it could get out after one more room, at a turn and a step for each room of the trail."""
        game = self.game
        actions = self.known.steps + must_shoot + LONGEST_DETOUR + 2 * (self.depth + 1)
        arrow = game.arrow_cost if must_shoot or not self.known.has_arrow() else 0
        return actions * game.step_cost + arrow <= game.most_cost

    def cheapest_new_room(self) -> int:
        known = self.known
        for left_turns in 0, 1, 3, 2:
            room = known.room + STEPS[(known.heading + left_turns) & 3]
            if known.may_exist(room) and not known.notes[room] & (VISITED | THREAT):
                return room
        return NOWHERE

    def towards(self, room: int) -> int:
        step, heading = room - self.known.room, self.known.heading
        if step == STEPS[heading]:
            return FORWARD
        return RIGHT if step == STEPS[turned(heading, RIGHT)] else LEFT

    def explain(self) -> str:
        retreat = "climbs out"
        if self.depth:
            retreat = f"follows its trail back to {named(int(self.trail[self.depth - 1]))}"
        return REASONS[self.reason].format(
            here=named(self.known.room), goal=named(self.goal), retreat=retreat
        )


def make_player(game: CaveGame) -> Player:
    if not isinstance(game, Wumpus):
        raise InputError("The agent `cautious` plays only `wumpus`. Try `logic`.")
    return Sensing(CautiousAgent(game))
