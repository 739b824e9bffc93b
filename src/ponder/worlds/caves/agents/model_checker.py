"""The agent `model-checking`: it lets the course's textbook `Agent` play Ponder's episodes."""

from collections.abc import Sequence

from ponder.agents.players import Player, Sensing
from ponder.core.errors import InputError, PonderError
from ponder.worlds.caves.course.model_checking import Agent
from ponder.worlds.caves.course.pilot import Pilot
from ponder.worlds.caves.course.utils import room_ahead
from ponder.worlds.caves.rules import CaveGame
from ponder.worlds.caves.terms import SHOOT, WampaPercept


class ModelChecker:
    """Each episode gets a new `Agent`."""

    def __init__(self, game: CaveGame) -> None:
        self.game = game
        self.begin(0)

    def begin(self, seed: int) -> None:
        self.pilot = Pilot(Agent, self.game)

    def follow(self, percepts: Sequence[WampaPercept], actions: Sequence[int]) -> None:
        pilot, agent = self.pilot, self.pilot.agent
        for percept, action, after in zip(percepts, actions, percepts[1:], strict=False):
            pilot.follow(pilot.last_action, percept)
            try:
                pilot.inform()
            except PonderError as error:
                raise InputError(f"The agent `model-checking` cannot take over here. {error}") from None
            # A hit from afar does not tell which room the Wampa was in.
            if action == SHOOT and agent.blaster and (percept.stench or not after.scream):
                agent.KB.target = room_ahead(agent.loc, agent.degrees)
            pilot.last_action = action

    def act(self, percept: WampaPercept) -> int | None:
        return self.pilot.act(percept)

    def explain(self) -> str:
        return str(self.pilot.agent.explain())


def make_player(game: CaveGame) -> Player:
    return Sensing(ModelChecker(game))
