"""Does for a Wampa World agent what the course's world does, from percepts alone."""

import reprlib
from collections.abc import Callable
from typing import Any, NoReturn

from ponder.core.errors import IllegalActionError
from ponder.worlds.caves.course.utils import room_ahead
from ponder.worlds.caves.terms import (
    ACTION_NAMES,
    FORWARD,
    GRAB,
    LEFT,
    RIGHT,
    SHOOT,
    START,
    Room,
    WampaPercept,
)

HIDDEN = ("X", "Y", "grid", "gridsize", "luke", "pits", "wampa")
"""The secrets that the course's world leaves in the open."""


class SensedWorld:
    """What an agent gets as its `world`. It holds nothing of the cave but the last percept."""

    def __init__(self) -> None:
        self.agent: Any = None
        self.is_playing = True
        self.room: Room = START
        self.percept = WampaPercept(False, False, False, False, False)

    def get_percepts(self) -> list[str | None]:
        """Such as `[None, "breeze", None, "bump", None]`."""
        return [
            name if sensed else None for name, sensed in zip(WampaPercept._fields, self.percept, strict=True)
        ]

    def get_location(self) -> list[int]:
        return list(self.room)

    @property
    def wampaAlive(self) -> bool:  # noqa: N802
        return not self.percept.scream

    def __getattr__(self, name: str) -> NoReturn:
        why = "is hidden from agents" if name in HIDDEN else "does not exist"
        raise AttributeError(f"world.{name} {why}. An agent learns of the cave through its percepts.")


class Pilot:
    """One episode of a course's `Agent`, behind `act(percept)`."""

    def __init__(self, agent_class: Callable[[Any], Any], settings: Any) -> None:
        """`settings` is the game, or anything else with its costs."""
        self.step_cost, self.arrow_cost = settings.step_cost, settings.arrow_cost
        self.degrees, self.has_shot = 0, False
        self.last_action: int | None = None
        self.world = SensedWorld()
        self.agent = self.world.agent = agent_class(self.world)

    def act(self, percept: WampaPercept) -> int | None:
        self.follow(self.last_action, percept)
        self.last_action = self.ask()
        return self.last_action

    def inform(self) -> None:
        self.agent.record_percepts(self.world.get_percepts())
        self.agent.inference_algorithm()

    def ask(self) -> int | None:
        """The course's three calls of a turn. None means that the agent gives up."""
        self.inform()
        action = self.agent.choose_next_action()
        if action is None:
            return None
        if not isinstance(action, str) or action not in ACTION_NAMES:
            raise IllegalActionError(
                f"choose_next_action() returned {reprlib.repr(action)}, which is no action. "
                f"Choose from: {', '.join(ACTION_NAMES)}."
            )
        return ACTION_NAMES.index(action)

    def follow(self, action: int | None, percept: WampaPercept) -> None:
        """Update the agent by dead reckoning, given an action and the percept after it. Its KB is its own."""
        agent, world = self.agent, self.world
        world.percept = percept
        if action is None:
            return
        agent.score -= self.step_cost
        if action == FORWARD and not percept.bump:
            agent.loc = world.room = room_ahead(world.room, self.degrees)
        elif action == LEFT:
            self.degrees -= 90
            agent.turn_left()
        elif action == RIGHT:
            self.degrees += 90
            agent.turn_right()
        elif action == SHOOT and not self.has_shot:
            self.has_shot, agent.blaster = True, False
            agent.score -= self.arrow_cost
        elif action == GRAB and percept.gasp:
            agent.has_luke = True
