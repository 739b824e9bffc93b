from dataclasses import dataclass

import pytest

import ponder
from ponder.grading import results
from ponder.grading.grade import set_assignment
from ponder.grading.marks import Marks
from ponder.grading.rubric import Rubric


@dataclass(frozen=True)
class Pick:
    prize: int

    def start(self):
        return None

    def actions(self, state):
        return "take", "leave"

    def result(self, state, action):
        return action

    def is_over(self, state):
        return state is not None

    def score(self, state, player):
        return self.prize * (state == "take")


class Taker:
    def act(self, state):
        return "take"


class Leaver:
    def act(self, state):
        return "leave"


@pytest.mark.parametrize(
    ("prize", "agents", "is_rate"),
    [(1, [Leaver], False), (1, [Leaver, Taker], True), (5, [Leaver, Taker], False)],
)
def test_zeros_are_failures_only_beside_ones(prize, agents, is_rate):
    record = ponder.compare(Pick(prize), agents, trials=3).records[0]
    assert (record["mean"], record["is_rate"], record["ci"][1] > 0) == (0, is_rate, is_rate)


@pytest.mark.parametrize(("world", "is_rate"), [("2048", False), ("ship", True), ("npuzzle", True)])
def test_a_world_may_say_that_zeros_are_failures(world, is_rate):
    assignment = set_assignment(world, trials=2, settings={"size": 5} if world == "ship" else {})
    marks = Marks("a.py", "", [None, None], ["error", "error"], [0, 0])
    assert results.records_of(assignment, [marks], Rubric(), 0.0)[0]["is_rate"] == is_rate
