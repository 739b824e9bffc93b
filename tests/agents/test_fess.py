import heapq
import random
from dataclasses import dataclass

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ponder
from ponder.agents.heaps import EMPTY, empty_heaps


@dataclass(frozen=True)
class Jumps:
    """From 0 to a target on a ring, by jumps of many lengths. The features often mislead."""

    size: int
    stride: int
    target: int

    def start(self):
        return 0

    def actions(self, n):
        return range(1, 2 + n % 20)

    def result(self, n, jump):
        return (n + jump * jump * self.stride) % self.size

    def is_goal(self, n):
        return n == self.target

    def features(self, n):
        return abs(n - self.target) // 7, n % 3

    def advice(self, n):
        if n % 2:
            yield 1


@ponder.compiled
@dataclass(frozen=True)
class CompiledJumps(Jumps):
    pass


@given(st.integers(1, 300), st.integers(1, 12), st.integers(0, 299), st.booleans())
def test_it_finds_a_plan_exactly_if_breadth_first_search_does(size, stride, target, favours_best):
    solver = ponder.FESS(favours_best)
    plan, native = (solver.solve(kind(size, stride, target % size)) for kind in (Jumps, CompiledJumps))
    assert plan.status == ponder.BreadthFirst().solve(Jumps(size, stride, target % size)).status
    assert (native.status, native.actions, native.expanded) == (plan.status, plan.actions, plan.expanded)


class Lock:
    """Twelve dials. The features tell nothing, but the advice is right."""

    def start(self):
        return ()

    def actions(self, dials):
        return range(10 * (len(dials) < 12))

    def result(self, dials, digit):
        return (*dials, digit)

    def is_goal(self, dials):
        return dials == (7,) * 12

    def features(self, dials):
        return 0


def test_advice_is_followed_first():
    class Advised(Lock):
        def advice(self, dials):
            return [7] * (len(dials) < 12)

    assert ponder.FESS().solve(Lock(), nodes=500).status == "limit"
    assert ponder.FESS().solve(Advised()).expanded == 13


def test_dead_states_are_not_expanded():
    class Pruned(Lock):
        def is_dead(self, dials):
            return any(digit != 7 for digit in dials)

    assert ponder.FESS().solve(Pruned(), nodes=500).actions == [7] * 12


def test_a_game_without_features_is_refused():
    with pytest.raises(ponder.GameError, match=r"features\(\)"):
        list(ponder.solve("npuzzle", "1 2 3 / 4 5 6 / 7 _ 8", agent="fess"))


@given(st.integers(0, 10**6))
def test_heaps_against_heapq(seed):
    draw, heaps, names, plain = random.Random(seed), empty_heaps(0), [EMPTY] * 3, [[], [], []]
    for _ in range(200):
        at, item = draw.randrange(3), draw.randrange(50)
        if plain[at] and draw.random() < 0.4:
            assert heaps.items[names[at]] == heapq.heappop(plain[at])
            names[at] = heaps.rest(names[at])
        else:
            names[at] = heaps.push(names[at], item)
            heapq.heappush(plain[at], item)
        assert (names[at] == EMPTY) == (not plain[at])
