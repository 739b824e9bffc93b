"""The player `omniscient`: it sees the whole cave, so its score is an upper bound for every agent.

This code runs both compiled and interpreted.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ponder.agents.astar import AStar
from ponder.agents.players import Player
from ponder.native.marks import stateful
from ponder.worlds.caves.cave import GOLD, LONGEST_SIDE, PIT, Cave
from ponder.worlds.caves.rules import (
    EATEN,
    FELL,
    GRABBED,
    PLAYING,
    SHOT,
    WON,
    CaveGame,
    State,
    is_wumpus_ahead,
)
from ponder.worlds.caves.terms import CLIMB, FORWARD, GRAB, LEFT, RIGHT, SHOOT

# A cheapest plan repeats no pose, unless it has shot or grabbed since.
LONGEST_PLAN = 3 * 4 * LONGEST_SIDE**2 + 1


class Progress(NamedTuple):
    """The part of a `State` that matters to a plan."""

    x: int
    y: int
    heading: int
    deeds: int


@dataclass(frozen=True)
class Errand:
    """The puzzle of getting back to the start, with the gold if it is wanted, by the game's own rules."""

    game: CaveGame
    cave: Cave
    gold_x: int
    gold_y: int
    first: Progress
    wants_gold: bool

    def start(self) -> Progress:
        return self.first

    def can_reach_goal(self, at: Progress) -> bool:
        return not (self.wants_gold and self.cave[self.gold_y, self.gold_x] & PIT != 0)

    def actions(self, at: Progress) -> Iterator[int]:
        state = self.state_of(at)
        for action in LEFT, RIGHT, FORWARD, SHOOT, GRAB:
            if action == FORWARD:
                ending = self.game.result(state, FORWARD).ending
                is_useful = ending != FELL and ending != EATEN
            elif action == SHOOT:
                is_useful = not at.deeds & SHOT and is_wumpus_ahead(state)
            else:
                is_useful = action != GRAB or state.senses & GOLD != 0
            if is_useful:
                yield action

    def result(self, at: Progress, action: int) -> Progress:
        state = self.game.result(self.state_of(at), action)
        return Progress(state.x, state.y, state.heading, state.deeds)

    def cost(self, at: Progress, action: int) -> int:
        return self.game.step_cost + (self.game.arrow_cost if action == SHOOT else 0)

    def is_goal(self, at: Progress) -> bool:
        return at.x == 0 and at.y == 0 and (at.deeds & GRABBED != 0 or not self.wants_gold)

    def state_of(self, at: Progress) -> State:
        senses = self.game.sensed(int(self.cave[at.y, at.x]), at.deeds)
        return State(self.cave, at.x, at.y, at.heading, senses, at.deeds, 0, PLAYING)


def cost_in_the_open(errand: Errand, at: Progress) -> int:
    """A lower bound: the rest of the errand with no hazard, and one turn for each leg that bends."""
    if at.deeds & GRABBED != 0 or not errand.wants_gold:
        return errand.game.step_cost * _leg(at.x, at.y)
    there, back = _leg(errand.gold_x - at.x, errand.gold_y - at.y), _leg(errand.gold_x, errand.gold_y)
    return errand.game.step_cost * (there + 1 + back)


def _leg(across: int, up: int) -> int:
    return abs(across) + abs(up) + (1 if across and up else 0)


def errand_in(game: CaveGame, state: State, wants_gold: bool) -> Errand:
    cave, first = state.cave, Progress(state.x, state.y, state.heading, state.deeds)
    height, width = cave.shape
    room = next(room for room in range(width * height) if cave[room // width, room % width] & GOLD)
    return Errand(game, cave, room % width, room // width, first, wants_gold)


@stateful
class OmniscientPlayer:
    def __init__(self, game: CaveGame) -> None:
        self.words = game.WORDS
        self.solver = AStar(cost_in_the_open, weight=1)
        self.plan, self.length = np.zeros(LONGEST_PLAN, np.uint8), 0
        self.done = self.score = self.gold_x = self.gold_y = 0
        self.can_win = self.fetches = False

    def begin(self, game: CaveGame, state: State, seed: int) -> None:
        """The state may be one in the middle of a game."""
        may_leave = game.ends_on_climbing(state.deeds & GRABBED != 0)
        must_walk = may_leave and state.x + state.y > 0
        leaving = game.score(state) - (game.step_cost if may_leave else 0)
        if must_walk:
            leaving = game.score(self.make_plan(game, state, False))
        end = self.make_plan(game, state, True)
        self.can_win, self.score = end.ending == WON, game.score(end)
        self.fetches = self.can_win and (self.score > leaving or state.deeds & GRABBED != 0)
        if not self.fetches:
            self.length = 0
            if must_walk:
                self.make_plan(game, state, False)

    def make_plan(self, game: CaveGame, state: State, wants_gold: bool) -> State:
        """Returns the state in which the plan ends."""
        errand = errand_in(game, state, wants_gold)
        self.gold_x, self.gold_y, self.length, self.done = errand.gold_x, errand.gold_y, 0, 0
        for action in self.solver.solve(errand).actions:
            self.plan[self.length] = action
            self.length += 1
        self.plan[self.length] = CLIMB
        self.length += 1

        # Only playing it shows whether the game ends before the plan does.
        for at in range(self.length):
            if not game.is_over(state):
                state = game.result(state, int(self.plan[at]))
        return state

    def choose(self, game: CaveGame, state: State) -> int | None:
        if self.length:
            self.done += 1
            return int(self.plan[self.done - 1])
        return CLIMB if game.ends_on_climbing(False) else None

    def explain(self) -> str:
        gold = f"{self.words.gold} at ({self.gold_x},{self.gold_y})"
        if self.fetches:
            place = f"Action {self.done} of {self.length}"
            return f"{place} in the cheapest plan to fetch {gold}, which scores {self.score}."
        if self.can_win:
            return f"The cheapest plan to fetch {gold} scores {self.score}, no more than stopping now."
        return f"No plan fetches {gold} and gets out before the game ends."


def make_player(game: CaveGame) -> Player:
    return OmniscientPlayer(game)
