"""Plays the best policy: keep the belief up to date, and look its action up."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ponder.agents.players import Player, Sensing
from ponder.core.errors import InputError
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
from ponder.worlds.caves.agents.optimal.policy import Entry, best_policy, best_policy_from
from ponder.worlds.caves.rules import CaveGame
from ponder.worlds.caves.terms import CLIMB, FORWARD, GRAB, SHOOT, room_name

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


def policy_of(entries: Table) -> Policy:
    return Policy(np.ascontiguousarray(entries["key"]), entries["action"].astype(np.uint8), entries)


@stateful
class OptimalAgent:
    """In a cave that the settings call impossible, it goes home through visited rooms once it sees that."""

    def __init__(self, game: CaveGame, floor: Floor, policy: Policy, safe: bool) -> None:
        self.game, self.floor, self.policy, self.safe = game, floor, policy, safe
        self.begin(0)

    def begin(self, seed: int) -> None:
        self.believe(before_the_start(self.floor))
        self.action, self.entry, self.is_surprised = CLIMB, MISSING, False
        self.paid = 0  # before `action`
        self.gold_pose = MISSING  # where another player left the gold lying

    def belief(self) -> Belief:
        return Belief(self.visited, self.breezy, self.lairs, self.has_arrow, self.has_gold, self.pose)

    def believe(self, belief: Belief) -> None:
        self.visited, self.breezy, self.lairs, self.has_arrow, self.has_gold, self.pose = belief

    def sense(self, percept: Any) -> None:
        """Take in the percept that followed `action`."""
        stench, breeze, glitter, bump, scream = percept
        floor, belief = self.floor, self.belief()
        shoots = self.action == SHOOT and belief.has_arrow
        if belief.visited:
            self.paid += self.game.step_cost + (self.game.arrow_cost if shoots else 0)
        if shoots:
            belief = after_shot(floor, belief, scream)
        elif bump:
            self.is_surprised = self.is_surprised or floor.after(belief.pose, FORWARD) != belief.pose
        elif self.action <= FORWARD:
            belief = moved(belief, floor.after(belief.pose, self.action))
        if not holds(belief.visited, room_of(belief.pose)):
            belief = after_sensing(floor, belief, stench, breeze, glitter)
        self.believe(belief)

    def act(self, percept: Any) -> int:
        self.sense(percept)
        floor, belief, glitter = self.floor, self.belief(), percept[2]
        if self.gold_pose != MISSING and not glitter:
            self.action = floor.first_action(belief.visited, belief.pose, self.gold_pose)
            return self.action
        self.entry = MISSING if self.is_surprised else self.policy.find(belief)
        self.is_surprised, self.gold_pose = self.entry == MISSING, MISSING
        if glitter and (room_of(belief.pose) != HOME or self.game.reward > self.game.step_cost):
            self.action = GRAB
        elif self.is_surprised:
            self.action = floor.homeward(belief.visited, belief.pose)
        else:
            self.action = int(self.policy.actions[self.entry])
        return self.action

    def follow(self, percepts: Sequence[Any], actions: Sequence[int]) -> None:
        if not actions:
            return
        gold_room = MISSING
        for percept, action in zip(percepts, actions, strict=False):
            self.sense(percept)
            self.action = action
            if percept.glitter:
                gold_room = MISSING if action == GRAB else room_of(self.pose)
        earlier, paid = self.belief(), self.paid
        self.sense(percepts[-1])  # only to look ahead: `act` will do it again
        steps, belief = 0, self.belief()
        if gold_room != MISSING:
            steps, self.gold_pose = self.floor.way_to(belief.visited, belief.pose, gold_room)
            belief = moved(belief, self.gold_pose)
        grabs = gold_room != MISSING or percepts[-1].glitter
        if self.game.pits or not belief.breezy:  # or else no random cave fits, and it will leave
            self.prepare_for(belief, self.paid + (steps + grabs) * self.game.step_cost)
        self.believe(earlier)
        self.paid = paid

    def prepare_for(self, belief: Belief, paid: int) -> None:
        """The table holds only what its own play can meet, so another's may need more entries."""
        if self.policy.find(belief) == MISSING:
            more = best_policy_from(self.game, self.floor, self.safe, belief)
            entries = np.concatenate([self.policy.entries, more])
            self.policy = policy_of(entries[np.unique(entries["key"], return_index=True)[1]])
        needed = int(self.policy.entries["most_cost"][self.policy.find(belief)])
        if paid + needed > (limit := getattr(self.game, "most_cost")):  # noqa: B009
            raise InputError(
                f"The agent `optimal` cannot take over here: it plans without a limit on cost, and may spend "
                f"{needed:,} where {max(limit - paid, 0):,} is left."
            )

    def explain(self) -> str:
        if self.gold_pose != MISSING:
            return f"Go back for the gold, which was left at {self.name_of(self.gold_pose)}."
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
        return room_name(self.floor.place_of(room_of(pose)))


def make_player(game: CaveGame, *, safe: bool = False) -> Player:
    """The player with the highest expected score. With `safe`, the highest among those that never die."""
    floor, entries = best_policy(game, safe)
    return Sensing(OptimalAgent(game, floor, policy_of(entries), safe))
