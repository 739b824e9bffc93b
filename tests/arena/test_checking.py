import random
from dataclasses import dataclass

import numpy as np
import pytest

import ponder


@dataclass(frozen=True)
class Counting:
    """From 0 to 6, by one or by two."""

    def start(self):
        return 0

    def actions(self, n):
        return [step for step in (1, 2) if n + step <= 6]

    def result(self, n, step):
        return n + step

    def is_goal(self, n):
        return n == 6


def only_fault(game, heuristic=None):
    (fault,) = ponder.check(game, heuristic, states=200).faults
    return fault


def test_a_sound_game_passes():
    report = ponder.check(Counting(), lambda game, n: (7 - n) // 2)
    assert (report.faults, report.states, report.is_complete, report.goals) == ([], 7, True, 1)


def test_the_overestimate_nearest_the_goal_is_shown():
    fault = only_fault(Counting(), lambda game, n: 6 - n)
    assert (fault.kind, fault.state, fault.actions) == ("overestimates", 4, ["2", "2"])
    assert "gives 2, but a goal can be reached for 1" in fault.message


def test_changing_a_state_in_place():
    class InPlace(Counting):
        def start(self):
            return np.zeros(1, int)

        def actions(self, n):
            return super().actions(n[0])

        def result(self, n, step):
            n += step
            return n

        def is_goal(self, n):
            return n[0] == 6

    fault = only_fault(InPlace())
    assert (fault.kind, fault.actions) == ("changes-state", [])


def test_a_list_that_is_changed_in_place_is_two_faults():
    class Listed(Counting):
        def start(self):
            return []

        def actions(self, steps):
            return super().actions(sum(steps))

        def result(self, steps, step):
            steps.append(step)
            return steps

    assert {fault.kind for fault in ponder.check(Listed()).faults} == {"unhashable", "changes-state"}


def test_chance_costs_and_errors():
    class Dicey(Counting):
        def result(self, n, step, draw=random.Random(0).random):  # noqa: B008
            return n + step * draw()

    class Refund(Counting):
        def cost(self, n, step):
            return 3 - n

    class Broken(Counting):
        def is_goal(self, n):
            return 1 / (n - 3) == 0

    assert only_fault(Dicey()).kind == "varies"
    assert (only_fault(Refund()).kind, only_fault(Refund()).state) == ("bad-cost", 4)
    assert "test_checking.py" in only_fault(Broken()).message
    assert "ZeroDivisionError" in only_fault(Broken()).message


def test_a_game_that_differs_when_compiled():
    @ponder.compiled
    @dataclass(frozen=True)
    class Shifting(Counting):
        table: np.ndarray

        def cost(self, n, step):
            return self.table[0] << n  # NumPy's byte drops the bits that compiled code keeps

    fault = only_fault(Shifting(np.array([32], np.uint8)))
    assert (fault.kind, fault.state) == ("differs-compiled", 3)


def test_wrong_hooks():
    class Forgetful(Counting):
        def actions_after(self, n, previous):
            return self.actions(n)[:1]

    assert "actions_after" in only_fault(Forgetful()).message
    assert "update()" in only_fault(Counting(), ponder.incremental(lambda *_: 1)(lambda game, n: 0)).message


@pytest.mark.parametrize("name", ["tictactoe", "pig", "doors"])
def test_sound_games_that_are_played(ponder_, name):
    (record,) = ponder_("check", f"examples/{name}.py", "--states", 300, "--json").records
    assert (record["faults"], record["states"]) == ([], 300)


def test_a_game_that_goes_on_without_an_action():
    class Stalemate:
        def start(self):
            return 0

        def actions(self, state):
            return [1] * (state < 2)

        def result(self, state, action):
            return state + action

        def is_over(self, state):
            return False

        def score(self, state, player):
            return 0

    (fault,) = ponder.check(Stalemate()).faults
    assert (fault.state, "actions() gave nothing" in fault.message) == (2, True)


@pytest.mark.parametrize("limit", [{"states": 0}, {"seconds": -1}, {"seconds": float("nan")}])
def test_a_check_of_nothing_is_refused(limit):
    with pytest.raises(ponder.InputError, match="above 0"):
        ponder.check(Counting(), **limit)
