"""Expectimax over beliefs, each solved once, with bounds that skip moves which cannot be the best.

Walking among visited rooms teaches nothing. So a move is a cheapest walk and then one action that matters:
a step into a new room, the shot, or the climb. Each uses something up, so no belief can come back.
This code runs both compiled and interpreted.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ponder.worlds.caves.agents.optimal.beliefs import Belief, Odds, key_of, moved, pitless
from ponder.worlds.caves.agents.optimal.floor import Floor, Table, room_of
from ponder.worlds.caves.agents.optimal.memo import Memo
from ponder.worlds.caves.terms import CLIMB, FORWARD, SHOOT
from ponder.worlds.caves.wumpus import Wumpus

TIE = 1e-9  # points; a smaller gain is rounding

# Moves are tried in this order, since a good move found early rules out more of the others.
SAFE_STEP, SHOT, RISKY_STEP = range(3)
# Ways to value a belief. The first two are upper bounds, and each is far quicker than the next.
LUCKY, TAMED, EXACT = range(3)


class Choice(NamedTuple):
    value: float
    """The points still to come, on average."""
    pose: int
    """Where to walk."""
    action: int
    """What to do there."""


BLANK = Choice(0.0, 0, CLIMB)


@dataclass(frozen=True)
class Expectimax:
    game: Wumpus
    floor: Floor
    odds: Odds
    safe: bool
    """Whether to leave out every move that could kill."""
    shortest_way_home: Table
    """By pose: the actions that it would take if every room were open."""
    choices: Memo[Choice]

    def best(self, belief: Belief) -> Choice:
        """Start from going home, and drop each other move at the first look that shows it is no better."""
        at, is_known = self.choices.find(key_of(belief), BLANK)
        if is_known:
            return self.choices.values[at]
        game = self.game
        steps, pose = self.floor.way_home(belief.visited, belief.pose)
        best = Choice(float(game.reward * belief.has_gold - game.step_cost * (steps + 1)), pose, CLIMB)
        if best.value < self.if_lucky(belief):
            for steps, pose, action in self.moves(belief):
                cost = game.step_cost * steps + self.cost_of(action)
                for look in range(EXACT + 1):
                    if look == TAMED and not belief.lairs:
                        continue
                    value = float(-cost - game.death_cost)  # as if it died: each survival undoes that
                    for chance, after in self.odds.outcomes(moved(belief, pose), action):
                        if look == LUCKY:
                            rest = self.if_lucky(after)
                        elif look == TAMED:
                            rest = self.best(tamed(after)).value + self.saved_by_dying()
                        else:
                            rest = self.best(after).value
                        value += chance * (game.death_cost + rest - self.cost_of_grab(belief, after))
                    if value <= best.value + TIE:
                        break
                    if look == EXACT:
                        best = Choice(value, pose, action)
        self.choices.values[at] = best
        return best

    def moves(self, belief: Belief) -> Iterator[tuple[int, int, int]]:
        """The length of a walk, the pose in which it ends, and the step or shot that follows."""
        floor = self.floor
        fringe = floor.around(belief.visited) & ~belief.visited
        harmless = pitless(floor, belief.visited, belief.breezy) & ~belief.lairs
        for kind in range(RISKY_STEP if self.safe else RISKY_STEP + 1):
            if kind == SHOT:
                targets = belief.lairs if belief.has_arrow else 0
            else:
                targets = fringe & (harmless if kind == SAFE_STEP else ~harmless)
            if targets:
                for steps, pose in floor.walks(belief.visited, belief.pose):
                    reached = (
                        int(floor.in_line[pose]) if kind == SHOT else 1 << room_of(floor.after(pose, FORWARD))
                    )
                    if reached & targets:
                        yield steps, pose, SHOOT if kind == SHOT else FORWARD

    def cost_of(self, action: int) -> int:
        return self.game.step_cost + (self.game.arrow_cost if action == SHOOT else 0)

    def cost_of_grab(self, belief: Belief, after: Belief) -> int:
        return self.game.step_cost if after.has_gold != belief.has_gold else 0

    def if_lucky(self, belief: Belief) -> float:
        """An upper bound: the gold is in hand, and nothing bars the way home."""
        game = self.game
        walk = game.step_cost * (int(self.shortest_way_home[belief.pose]) + 1)
        return float(max(game.reward - walk, -game.death_cost))

    def saved_by_dying(self) -> int:
        """The most that a living wumpus can be worth, under settings that make death cheaper than walking."""
        longest_walk = 2 * self.floor.width * self.floor.height + 1
        return max(self.game.step_cost * longest_walk - self.game.death_cost, 0)


def tamed(belief: Belief) -> Belief:
    """The same belief with the wumpus dead. There are few of these, and their values are close bounds."""
    return Belief(belief.visited, belief.breezy, 0, False, belief.has_gold, belief.pose)
