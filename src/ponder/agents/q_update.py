"""Q-learning (Watkins, 1989): the algorithm itself. This code runs both compiled and interpreted."""

from collections.abc import Sequence
from typing import Any

from ponder.agents.q_table import Numbers, Rows, key_of, situation_of
from ponder.agents.turns import NO_ACTION, UNLISTED, Turns, is_finished
from ponder.core import chance
from ponder.core.errors import GameError
from ponder.native.marks import stateful


@stateful
class Student:
    def __init__(self, rows: Rows, seed: int, discount: float, patience: float, form: int) -> None:
        self.rows, self.seed, self.form = rows, seed, form
        self.discount, self.patience, self.exploration = float(discount), float(patience), 1.0
        self.steps = self.episodes = 0

    def play_episode(
        self, turns: Turns, game: Any, actions: Sequence[Any], start: Any, legal: list[int], room: Numbers
    ) -> None:
        """After each step, move Q(s, a) toward r + discount * max Q(s', a')."""
        q, visits, seed = self.rows.values, self.rows.visits, chance.word(self.seed, self.episodes)
        seeds = chance.word(seed, -1), chance.word(seed, -2)
        state = turns.begin(game, start, self.episodes % turns.seats, seeds)
        self.episodes += 1
        if is_finished(game, state):
            return
        row = self.row_of(game, state, room)
        list_legal(game, state, actions, legal)
        for step in range(turns.most_steps):
            if chance.uniform(seed, 2 * step) < self.exploration:
                action = legal[chance.below(seed, 2 * step + 1, len(legal))]
            else:
                action = self.best(row, legal)
            state, target = turns.step(game, state, actions[action])
            self.steps += 1

            is_last, next_row = is_finished(game, state), row
            if not is_last:  # the limit on steps is no ending, so the future counts there too
                next_row = self.row_of(game, state, room)
                list_legal(game, state, actions, legal)
                target += self.discount * q[next_row, self.best(next_row, legal)]

            # The rate falls from 1, so that chance averages out, but slowly, to forget early guesses.
            rate = self.patience / (self.patience + visits[row, action])
            q[row, action] += rate * (target - q[row, action])
            visits[row, action] += 1
            if is_last:
                return
            row = next_row

    def best(self, row: int, legal: list[int]) -> int:
        best = legal[0]
        for action in legal:
            if self.rows.values[row, action] > self.rows.values[row, best]:
                best = action
        return best

    def row_of(self, game: Any, state: Any, room: Numbers) -> int:
        return self.rows.find(key_of(situation_of(game, state), self.form, room))


def list_legal(game: Any, state: Any, actions: Sequence[Any], legal: list[int]) -> None:
    """Fill `legal` with the positions of the legal actions among all `actions`."""
    legal.clear()
    for action in game.actions(state):
        at = 0
        while at < len(actions) and actions[at] != action:
            at += 1
        if at == len(actions):
            raise GameError(UNLISTED)
        legal.append(at)
    if len(legal) == 0:
        raise GameError(NO_ACTION)
