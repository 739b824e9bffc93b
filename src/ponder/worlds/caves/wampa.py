"""The rules of `wampa`: rescue Luke without taking a risk."""

from dataclasses import dataclass

from ponder.native.marks import compiled
from ponder.worlds.caves.cave import BREEZE, GOLD, NORTH, Cave, Size
from ponder.worlds.caves.rules import (
    BUMP,
    IN_THE_ROOM,
    KILLED,
    RAN_OUT,
    SCREAM,
    CaveGame,
    State,
    Words,
    all_percepts,
)
from ponder.worlds.caves.terms import WampaPercept
from ponder.worlds.caves.winnable import draw_winnable


@compiled
@dataclass(frozen=True, kw_only=True)
class Wampa(CaveGame):
    size: Size = (6, 6)
    """Width and height of random caves. Agents take it as likely, and never as certain."""
    pits: float = 0.15
    arrow_cost: int = 0
    actions_a_room: int = 500
    """The game ends after this many actions for each room."""

    FIRST_HEADING = NORTH
    ONE_FEATURE_A_ROOM = True
    STENCH_STAYS = False
    LASTING = IN_THE_ROOM | BUMP | SCREAM
    PERCEPTS = all_percepts(WampaPercept)
    ENDINGS = ("rescued", "left", "pit", "wampa", "stuck")
    WORDS = Words("the Wampa", "Luke", "gasp")

    def draw(self, seed: int) -> Cave:
        return draw_winnable(self.size, self.pits, seed)

    def sensed(self, room: int, deeds: int) -> int:
        return room & (BREEZE | GOLD if deeds & KILLED else IN_THE_ROOM)

    def sizes(self) -> tuple[Size, ...]:
        return (self.size,)

    def ends_on_climbing(self, has_gold: bool) -> bool:
        return has_gold

    def sure_steps(self) -> int:
        return 2**62  # leaving without Luke is no option, so there is nothing to save steps for

    def most_steps(self, cave: Cave, deeds: int) -> int:
        return self.actions_a_room * cave.size

    def give_up(self, state: State) -> State:
        """What comes of an agent's returning None."""
        return state._replace(ending=RAN_OUT)
