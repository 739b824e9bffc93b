"""Plays the best policy: keep the belief up to date, and look its action up."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ponder.agents.players import Player, Sensing
from ponder.native.marks import PYTHON_ONLY, stateful
from ponder.worlds.caves.agents.optimal.beliefs import (
    Belief,
    after_sensing,
    after_shot,
    before_the_start,
    key_of,
    moved,
)
from ponder.worlds.caves.agents.optimal.floor import HOME, Floor, Table, holds, room_of
from ponder.worlds.caves.agents.optimal.policy import Entry, best_policy
from ponder.worlds.caves.rules import CLIMB, FORWARD, GRAB, SHOOT, CaveGame

HEADINGS = ("right", "up", "left", "down")
MISSING = -1
ROUNDING = 1e-12


@dataclass(frozen=True)
class Policy:
    keys: Table
    actions: Table
    entries: Table = field(metadata=PYTHON_ONLY)

    def find(self, belief: Belief) -> int:
        """The position of a belief's entry, by halving."""
        key, first, count = key_of(belief), 0, len(self.keys)
        while count > 1:
            half = count >> 1
            first += half if self.keys[first + half] <= key else 0
            count -= half
        return first if self.keys[first] == key else MISSING


@stateful
class OptimalAgent:
    """In a cave that the settings call impossible, it goes home through visited rooms once it sees that."""

    def __init__(self, game: CaveGame, floor: Floor, policy: Policy) -> None:
        self.game, self.floor, self.policy = game, floor, policy
        self.begin(0)

    def begin(self, seed: int) -> None:
        self.believe(before_the_start(self.floor))
        self.action, self.entry, self.is_surprised = CLIMB, MISSING, False
        self.paid = 0  # before `action`

    def belief(self) -> Belief:
        return Belief(self.visited, self.breezy, self.lairs, self.has_arrow, self.has_gold, self.pose)

    def believe(self, belief: Belief) -> None:
        self.visited, self.breezy, self.lairs, self.has_arrow, self.has_gold, self.pose = belief

    def act(self, percept: Any) -> int:
        stench, breeze, glitter, bump, scream = percept
        floor, belief = self.floor, self.belief()
        if belief.visited:
            self.paid += self.game.step_cost + (self.game.arrow_cost if self.action == SHOOT else 0)
        if self.action == SHOOT:
            belief = after_shot(floor, belief, scream)
        elif self.action <= FORWARD and not bump:
            belief = moved(belief, floor.after(belief.pose, self.action))
        if not holds(belief.visited, room_of(belief.pose)):
            belief = after_sensing(floor, belief, stench, breeze, glitter)
        self.believe(belief)

        self.entry = MISSING if self.is_surprised or bump else self.policy.find(belief)
        self.is_surprised = self.entry == MISSING
        if glitter and (room_of(belief.pose) != HOME or self.game.reward > self.game.step_cost):
            self.action = GRAB
        elif self.is_surprised:
            self.action = floor.homeward(belief.visited, belief.pose)
        else:
            self.action = int(self.policy.actions[self.entry])
        return self.action

    def explain(self) -> str:
        if self.is_surprised:
            deed = "take the gold and leave" if self.action == GRAB else "leave by rooms already visited"
            return f"No random cave with these settings fits what was sensed, so {deed}."
        entry = Entry(*self.policy.entries[self.entry].item())
        score = entry.value - self.paid - (self.game.step_cost if self.action == GRAB else 0)
        aim = "Take the gold" if self.action == GRAB else self.aim_of(entry)
        return f"{aim}: expected final score {score:.2f}, the best of its choices."

    def aim_of(self, entry: Entry) -> str:
        if entry.goal_action == CLIMB:
            deed = "Climb out" if self.action == CLIMB else "Go to (0,0) and climb out"
            return f"{deed} {'with' if self.has_gold else 'without'} the gold"
        if entry.goal_action == SHOOT:
            targets = self.lairs & int(self.floor.in_line[entry.goal])
            return (
                f"Shoot {HEADINGS[entry.goal & 3]} from {self.name_of(entry.goal)}, which covers "
                f"{targets.bit_count()} of the {self.lairs.bit_count()} places left for the wumpus"
            )
        danger = f"with a {entry.risk:.1%} chance of death" if entry.risk > ROUNDING else "which is safe"
        return f"Enter {self.name_of(self.floor.after(entry.goal, FORWARD))}, {danger}"

    def name_of(self, pose: int) -> str:
        return "({},{})".format(*self.floor.place_of(room_of(pose)))


def make_player(game: CaveGame, *, safe: bool = False) -> Player:
    """The player with the highest expected score. With `safe`, the highest among those that never die."""
    floor, entries = best_policy(game, safe)
    policy = Policy(np.ascontiguousarray(entries["key"]), entries["action"].astype(np.uint8), entries)
    return Sensing(OptimalAgent(game, floor, policy))
