"""The knowledge bases on which a student's methods are tested, from walks in random caves."""

import copy
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from ponder.worlds.caves.course import method_calls
from ponder.worlds.caves.course.model_checking import Agent, World, worlds_over
from ponder.worlds.caves.course.pilot import Pilot
from ponder.worlds.caves.course.utils import room_ahead
from ponder.worlds.caves.terms import ACTION_NAMES, Room
from ponder.worlds.caves.wampa import Wampa

SIZES = ((3, 3), (4, 3), (3, 4), (4, 4), (5, 4))
LARGEST_FRONTIER, LONGEST_WALK = 6, 60
FINDING_THE_CORNER = ("left", "forward", "left", "forward")  # with fewer rooms in doubt, more can be proved
WANDERING = 0.15
"""How often a walk takes any safe action, in place of the best."""


@dataclass(frozen=True)
class Situation:
    """A copy of the reference agent at one moment, with what it senses then."""

    agent: Agent
    percepts: list[str | None]

    @cached_property
    def data(self) -> dict[str, Any]:
        agent = self.agent
        fields = {name: getattr(agent.KB, name) for name in method_calls.KB_FIELDS}
        fields |= {name: sorted(fields[name]) for name in method_calls.ROOM_SETS}
        fields |= {name: getattr(agent, name) for name in ("loc", "degrees", "blaster", "has_luke")}
        return {name: method_calls.plain(each) for name, each in fields.items()} | {"percepts": self.percepts}

    def copy(self) -> "Situation":
        agent = copy.copy(self.agent)
        agent.KB = copy.copy(agent.KB)
        vars(agent.KB).update({name: copy.copy(each) for name, each in vars(agent.KB).items()})
        return replace(self, agent=agent)

    def without_hazards(self) -> "Situation":
        """With no pit or Wampa concluded, which a method might or might not take into account."""
        other = self.copy()
        other.agent.KB.pits, other.agent.KB.wampa = set(), None
        return other

    def size(self) -> tuple[int, ...]:
        return len(self.agent.KB.visited_rooms), len(self.agent.frontier()), -self.percepts.count(None)

    # All that follows from the KB, by more than the assignment asks: (0, 0) is a corner, a bump shows a
    # whole side, and every breeze has a cause. Whatever a student concludes must be among it.

    def is_wall(self, room: Room) -> bool:
        bumps = self.agent.KB.bump.items()
        walls = [(direction, room_ahead(at, DEGREES[direction])) for at, direction in bumps]
        walls += self.agent.KB.edges.items()
        return min(room) < 0 or any(
            (direction == "right" and room[0] >= x) or (direction == "up" and room[1] >= y)
            for direction, (x, y) in walls
        )

    @cached_property
    def true_worlds(self) -> list[World]:
        agent, kb = self.agent, self.agent.KB
        rooms = {room for room in agent.frontier() if not self.is_wall(room)}

        def around(hazards: Any) -> set[Room]:
            near = {near for room in hazards if room for near in agent.adjacent_locs(room)}
            return near & kb.visited_rooms

        return [
            (pits, wampa)
            for pits, wampa in worlds_over(rooms, rooms)
            if around(pits) == kb.breeze and around([wampa]) == kb.stench
            if kb.pits <= pits and kb.wampa in (None, wampa)
        ]

    def is_harmless(self, room: Room) -> bool:
        kb = self.agent.KB
        if room in kb.safe_rooms or self.is_wall(room):
            return True
        return room in kb.all_locs and not any(
            room in pits or (room == wampa and not kb.scream) for pits, wampa in self.true_worlds
        )


DEGREES = {"up": 0, "right": 90, "down": 180, "left": 270}


class Turn(NamedTuple):
    arrived: Situation
    recorded: Situation
    inferred: Situation


class Walk:
    """A game in a random cave, in which the reference agent keeps the KB, whoever chooses the actions."""

    def __init__(self, chance: random.Random) -> None:
        self.game = Wampa(size=chance.choice(SIZES))
        self.state = self.game.start(chance.getrandbits(62))
        self.pilot = Pilot(Agent, self.game)
        self.pilot.follow(None, self.game.percept(self.state))
        self.agent: Agent = self.pilot.agent

    def turns(self) -> Iterator[Turn]:
        """Call `take` after each. They end when the frontier grows too large to enumerate quickly."""
        while not self.game.is_over(self.state) and self.state.steps < LONGEST_WALK:
            now = Situation(self.agent, self.pilot.world.get_percepts())
            arrived = now.copy()
            self.agent.record_percepts(now.percepts)
            if len(self.agent.frontier()) > LARGEST_FRONTIER:
                return
            recorded = now.copy()
            self.agent.inference_algorithm()
            yield Turn(arrived, recorded, now.copy())

    def take(self, action: str) -> None:
        number = ACTION_NAMES.index(action)
        self.state = self.game.result(self.state, number)
        self.pilot.follow(number, self.game.percept(self.state))


def random_turns(chance: random.Random) -> Iterator[Turn]:
    """Those of one walk."""
    walk, opening = Walk(chance), iter(chance.choice([(), FINDING_THE_CORNER]))
    for turn in walk.turns():
        yield turn
        action = walk.agent.choose_next_action()
        if action is None or walk.agent.KB.target:  # what a shot in the dark teaches is in no field
            return
        if action != "grab" and chance.random() < WANDERING:
            action = chance.choice(walk.agent.all_safe_next_actions())
        walk.take(next(opening, action))
