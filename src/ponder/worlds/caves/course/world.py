"""The course's `WampaWorld`, as a front for the rules in `wampa.Wampa`."""

from collections.abc import Callable, Mapping
from typing import Any

from ponder.core.errors import GameError, unknown
from ponder.worlds.caves.cave import contents
from ponder.worlds.caves.course.model_checking import Agent
from ponder.worlds.caves.course.pilot import Pilot
from ponder.worlds.caves.rules import GRABBED, KILLED
from ponder.worlds.caves.scenario_files import scenario_to_cave
from ponder.worlds.caves.terms import ACTION_NAMES, Room
from ponder.worlds.caves.wampa import Wampa

ARROWS = ">^<v"  # by heading


class WampaWorld:
    """One game, played an action at a time. Scripts may look at the whole cave; the agent cannot."""

    def __init__(self, scenario: Mapping[str, Any], agent_class: Callable[[Any], Any] = Agent) -> None:
        cave = scenario_to_cave(scenario)
        self._contents = contents(cave)
        self.gridsize = list(self._contents.size)
        self.X, self.Y = self.gridsize
        self.pits = [list(pit) for pit in self._contents.pits]
        self.game = Wampa()
        self.state = self.game.start_on(cave)
        self.pilot = Pilot(agent_class, self.game)
        self.pilot.follow(None, self.game.percept(self.state))
        self.agent = self.pilot.agent

    @property
    def is_playing(self) -> bool:
        return not self.game.is_over(self.state)

    @property
    def wampaAlive(self) -> bool:  # noqa: N802
        return not self.state.deeds & KILLED

    @property
    def wampa(self) -> list[int] | None:
        return list(self._contents.wumpus) if self._contents.wumpus and self.wampaAlive else None

    @property
    def luke(self) -> list[int] | None:
        return None if self.state.deeds & GRABBED else list(self._contents.gold)

    def get_percepts(self) -> list[str | None]:
        return self.pilot.world.get_percepts()

    def get_location(self) -> list[int]:
        return [self.state.x, self.state.y]

    def take_action(self, action: str | None) -> None:
        """Play an action, by its name. None gives up."""
        if not self.is_playing:
            raise GameError(f"The game is over ({self.game.outcome(self.state)}). Start a new WampaWorld.")
        if action is None:
            self.state = self.game.give_up(self.state)
            return
        if action not in ACTION_NAMES:
            raise unknown("action", str(action), ACTION_NAMES)
        number = ACTION_NAMES.index(action)
        self.state = self.game.result(self.state, number)
        self.pilot.follow(number, self.game.percept(self.state))
        self.agent.score = self.game.score(self.state)


def visualize_world(world: WampaWorld) -> None:
    """Print the whole cave, with (0, 0) at the bottom left."""
    marks = {tuple(pit): "P" for pit in world.pits}
    marks |= {tuple(room): mark for room, mark in ((world.wampa, "W"), (world.luke, "L")) if room}
    marks[world.state.x, world.state.y] = ARROWS[world.state.heading]
    for y in reversed(range(world.Y)):
        print(*(marks.get((x, y), ".") for x in range(world.X)))
    print()


def run_game(
    scenario: Mapping[str, Any], agent_class: Callable[[Any], Any] = Agent, *, show: bool = True
) -> tuple[int, bool, Room]:
    """Play to the end, printing the cave each turn if `show`. Returns `(score, has_luke, loc)`."""
    world = WampaWorld(scenario, agent_class)
    while world.is_playing:
        if show:
            visualize_world(world)
        action = world.pilot.ask()
        world.take_action(None if action is None else ACTION_NAMES[action])
    return world.game.score(world.state), world.luke is None, (world.state.x, world.state.y)
