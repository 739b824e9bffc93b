"""The base class of a `MyAI`. It stands in for the Wumpus World course's module `Agent`."""

from abc import ABC, abstractmethod
from enum import Enum


class Agent(ABC):
    Action = Enum("Action", "TURN_LEFT TURN_RIGHT FORWARD SHOOT GRAB CLIMB", qualname="Agent.Action")

    @abstractmethod
    def getAction(self, stench: bool, breeze: bool, glitter: bool, bump: bool, scream: bool) -> Enum:  # noqa: N802
        """The next action, given what is sensed now."""
