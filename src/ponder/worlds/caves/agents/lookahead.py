"""Expected utility by rollouts: it draws caves that fit its percepts, and plays each close call out in them.

This code runs both compiled and interpreted.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ponder.native.kernels import always_compiled
from ponder.native.marks import stateful
from ponder.worlds.caves.agents.logic import RISKING, Logic
from ponder.worlds.caves.agents.routes import room_ahead
from ponder.worlds.caves.agents.utility import ExpectedUtility, Gamble
from ponder.worlds.caves.cave import PIT, WUMPUS, Cave, is_inside
from ponder.worlds.caves.inference.grid import place_of
from ponder.worlds.caves.inference.sampling import sample_caves
from ponder.worlds.caves.rules import State
from ponder.worlds.caves.wumpus import Wumpus

CLOSE_CALL = 0.08  # of the reward: an estimate that is further from 0 is trusted
STEPS_TO_LEAVE = 4  # besides the distance: to grab, turn round and climb


@stateful
class Lookahead(ExpectedUtility):
    ROLLOUTS = 256

    def __init__(self, game: Wumpus, rollouts: int = ROLLOUTS) -> None:
        super().__init__(game)
        self.rollouts, self.seed, self.stand_in = rollouts, 0, ExpectedUtility(game)
        self.history = np.zeros(game.most_cost // game.step_cost + 2, np.uint8)
        self.mean_score = self.mean_prospect = 0.0

    def begin(self, seed: int) -> None:
        Logic.begin(self, seed)
        self.seed = seed

    def follow(self, percepts: Sequence[Any], actions: Sequence[int]) -> None:
        Logic.follow(self, percepts, actions)
        self.history[: len(actions)] = actions

    def act(self, percept: Any) -> int | None:
        action = Logic.act(self, percept)
        if action is not None:
            self.history[self.known.steps - 1] = action
        return action

    def weigh(self, pose: int, cost: int) -> Gamble:
        game, estimate = self.known.game, ExpectedUtility.weigh(self, pose, cost)
        if abs(estimate.gain) > CLOSE_CALL * game.reward:
            return estimate
        self.play_out(pose)
        leaving = (1 + self.stand_in.routes.way_home(self.known)[1]) * game.step_cost
        dying = (
            game.death_cost
            + (cost + 1) * game.step_cost
            + game.arrow_cost * self.would_shoot(room_ahead(pose))
        )
        gain = (1 - estimate.risk) * self.mean_score - estimate.risk * dying + leaving
        return Gamble(estimate.risk, self.mean_prospect, gain)

    @always_compiled("the rollouts")
    def play_out(self, pose: int) -> None:
        """Average over caves in which the risk is survived, since the chance of death is known exactly."""
        room, count, score, prospect = room_ahead(pose), 0, 0.0, 0.0
        (x, y), deadly = (
            place_of(room),
            PIT if self.would_shoot(room) or self.known.is_killed else PIT | WUMPUS,
        )
        for cave in sample_caves(self.known, self.odds, self.rollouts, self.seed):
            if not (is_inside(cave, x, y) and cave[y, x] & deadly):
                points, found = self.rollout(cave, pose)
                count, score, prospect = count + 1, score + points, prospect + found
        self.mean_score, self.mean_prospect = score / max(count, 1), prospect / max(count, 1)

    def rollout(self, cave: Cave, pose: int) -> tuple[float, float]:
        """The points to come, and the chance of the gold. One game stands for all its places."""
        game, agent, state = self.known.game, self.stand_in, self.catch_up(cave)
        for reached, _ in agent.routes.spread(agent.known):
            if reached == pose:
                break
        agent.approach(pose, RISKING)
        before, hiding_places = game.score(state), cave.size - self.known.visited_count
        points, searched = 0.0, 0
        while not game.is_over(state):
            action = agent.act(game.percept(state))
            if agent.known.visited_count > self.known.visited_count + searched:
                searched += 1
                points += (
                    game.score(state) + game.reward - (state.x + state.y + STEPS_TO_LEAVE) * game.step_cost
                )
            if action is not None:
                state = game.result(state, action)
        prospect = searched / max(hiding_places, 1)
        return points / max(hiding_places, 1) + (1 - prospect) * game.score(state) - before, prospect

    def catch_up(self, cave: Cave) -> State:
        """Take the stand-in through this episode's actions, which give the same percepts in this cave."""
        game, known = self.known.game, self.stand_in.known
        state = game.start_on(cave)
        known.forget()
        known.sense(game.percept(state))
        for step in range(self.known.steps):
            known.did(int(self.history[step]))
            state = game.result(state, int(self.history[step]))
            known.sense(game.percept(state))
        return state
