"""Tabular Q-learning as a learner: its options, its checkpoints, and compiling it with the game.

The algorithm is in `q_update.py`, and the table in `q_table.py`.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from ponder.agents import agreement
from ponder.agents.encoding import all_actions_of
from ponder.agents.learning import Array
from ponder.agents.q_table import Rows, Table, checked, form_of, hash_of_form, situation_of
from ponder.agents.q_update import Student
from ponder.agents.restarts import Restart, Unchanged
from ponder.agents.turns import Turns
from ponder.core import bits, chance, workers
from ponder.core.errors import InputError
from ponder.core.settings import Setting, probability, resolve, whole_number
from ponder.core.values import strict_numpy
from ponder.native.containers import like, recycle_vectors, settled_in_play, vector
from ponder.native.kernels import AsState, Call
from ponder.native.marks import is_compiled
from ponder.native.workspace import Workspace

__all__ = ["OPTIONS", "QLearning", "Table"]

STEPS_A_MOMENT, MOST_VALUES = 2000, 2**27
OPTIONS = [
    Setting("discount", "a reward's worth a step later: 1 in a puzzle, or else 0.99", None, probability()),
    Setting("exploration", "the share of random actions at the end; it starts at 1", 0.1, probability()),
    Setting("patience", "the visits after which the learning rate has halved", 10, whole_number(1, 10**9)),
    Setting("states", "the most situations that the table may hold", 10**6, whole_number(1, MOST_VALUES)),
]


def _practise(
    student: Student,
    turns: Turns,
    restart: Restart,
    game: Any,
    actions: Sequence[Any],
    given: Any,
    count: int,
) -> int:
    """The kernel: whole episodes, until `count` steps are taken."""
    recycle_vectors(0)
    first, legal, room = settled_in_play(game, given), vector(0), vector((0, 0.0))
    enough = student.steps + count
    for _ in range(count):
        seed = bits.shift_right(chance.word(~student.seed, student.episodes), 1)
        student.play_episode(turns, game, actions, like(first, restart.start(game, first, seed)), legal, room)
        if student.steps >= enough:
            break
    return student.steps


class QLearning:
    def __init__(
        self,
        starts: Callable[[int], tuple[Any, Any]],
        restart: Restart | None,
        turns: Turns,
        seed: int,
        **options: Any,
    ) -> None:
        """`starts` gives an episode's game and first state by its number. A `restart` is quicker at that."""
        self._options = resolve(OPTIONS, options, "q-learning")
        self._starts, self._restart, self._turns = starts, restart, turns
        game, state = self._first = starts(0)
        most, count = self._options["states"], len(all_actions_of(game))
        if most * count > MOST_VALUES:
            raise InputError(
                f"With {count:,} actions, the option states may be {MOST_VALUES // count:,} at most."
            )
        if (discount := self._options["discount"]) is None:
            discount = 0.99 if hasattr(game, "is_over") else 1.0
        form, own_seed = form_of(situation_of(game, state), []), chance.word(bits.word(seed), 0)
        self._student = Student(
            Rows(most, count), own_seed, discount, self._options["patience"], hash_of_form(form)
        )
        self.steps = 0
        self.is_compiled = is_compiled(game) and set(form) <= set("(#,)")
        self._call: Call | None = None
        self._game, self._workspace = None, Workspace().open()
        self._run(game, state, 0)  # compiling is no part of the time spent learning

    def learn(self, progress: float) -> None:
        student = self._student
        student.exploration = 1 + (self._options["exploration"] - 1) * min(max(float(progress), 0.0), 1.0)
        if self._restart:
            self._run(*self._first, STEPS_A_MOMENT)
        else:
            for _ in range(STEPS_A_MOMENT):
                self._run(*self._starts(student.episodes), 1)
                if student.steps >= self.steps + STEPS_A_MOMENT:
                    break
        if student.steps == self.steps:
            raise InputError("The game is over before the first move: there is nothing to learn.")
        self.steps = student.steps

    def _run(self, game: Any, state: Any, count: int) -> None:
        if not (self._call and game is self._game and self._call.rebind(5, AsState(state), count)):
            fixed = self._student, self._turns, self._restart or Unchanged(), game, list(all_actions_of(game))
            if not self.is_compiled:
                with strict_numpy():
                    _practise(*fixed, state, count)
                return
            call, title = (
                Call(_practise, *fixed, AsState(state), count),
                f"{type(game).__name__} with Q-learning",
            )
            if not call.is_loaded():
                verify = lambda: agreement.require(game, None, state, in_play=hasattr(game, "player"))  # noqa: E731
                workers.wait(workers.start(lambda: call.load(title, verify)))
            self._call, self._game = call, game
        self._call.run(self._workspace)

    def policy(self) -> Table:
        return Table.of(self._student.rows)

    def checkpoint(self) -> dict[str, Array]:
        student, rows = self._student, self._student.rows
        arrays = {name: getattr(rows, name)[: rows.count].copy() for name in ("keys", "values", "visits")}
        return {**arrays, "counts": np.array([student.steps, student.episodes], np.int64)}

    def restore(self, arrays: Mapping[str, Array]) -> None:
        most, count = self._student.rows.values.shape
        keys, counts = checked(arrays, "keys", "int64", None), checked(arrays, "counts", "int64", 2)
        values = checked(arrays, "values", "float64", len(keys), count)
        visits = checked(arrays, "visits", "int64", len(keys), count)
        if len(np.unique(keys)) < len(keys) or (visits < 0).any() or (counts < 0).any():
            raise InputError("The table is damaged: it has a key twice, or a count below 0.")
        rows = Rows(most, count)
        for key in keys.tolist():
            rows.find(key)
        rows.values[: len(keys)], rows.visits[: len(keys)] = values, visits
        self._student.rows, self._call = rows, None
        self._student.steps, self._student.episodes = counts.tolist()
        self.steps = self._student.steps
