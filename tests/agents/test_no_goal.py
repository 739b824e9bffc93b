"""A game with no goal and no end, in which a player can only improve its score."""

import pytest

import ponder


class Hill:
    has_running_score = True

    def start(self):
        return 0

    def actions(self, place):
        return -1, 1

    def result(self, place, step):
        return place + step

    def player(self, place):
        return 0

    def is_over(self, place):
        return False

    def score(self, place, player):
        return -abs(place - 20)


@pytest.mark.parametrize(
    "decider",
    [
        ponder.Minimax(Hill.score, depth=3),
        ponder.Expectimax(Hill.score, depth=3),
        ponder.MCTS(simulations=100, seed=1, rollout_moves=4),
    ],
)
def test_a_decider_climbs_from_either_side(decider):
    below, above = decider.decide(Hill(), 0), decider.decide(Hill(), 40)
    assert (below.action, above.action) == (1, -1)
    assert -20 < below.value < 0
    assert not below.exact
