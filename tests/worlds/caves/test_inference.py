import itertools
import math
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from worlds.caves import listing

from ponder import InputError
from ponder.worlds.caves import Wampa, Wumpus, build
from ponder.worlds.caves.inference import reasoner as reasoner_module
from ponder.worlds.caves.inference.counting import IMPOSSIBLE, PitCounter
from ponder.worlds.caves.inference.grid import STEPS, room_at
from ponder.worlds.caves.inference.reasoner import Reasoner
from ponder.worlds.caves.terms import ACTION_NAMES, FORWARD, GRAB, LEFT, RIGHT, SHOOT


def random_cave(chooser, size, is_wampa):
    rooms = list(itertools.product(*map(range, size)))
    wumpus = None if is_wampa and (len(rooms) < 3 or chooser.random() < 0.1) else chooser.choice(rooms[1:])
    gold = chooser.choice([room for room in rooms if not is_wampa or room != wumpus])
    free = [room for room in rooms[1:] if not is_wampa or room not in (wumpus, gold)]
    density = chooser.choice([0.1, 0.3, 0.5])
    return build(size, wumpus, gold, [room for room in free if chooser.random() < density])


def wander(game, cave, chooser, steps, reach):
    """A lucky walk, which takes any risk that it survives: its history, and a reasoner that followed."""
    state = game.start_on(cave)
    history = [("", 0, 0, state.heading, game.percept(state))]
    reasoner = Reasoner(game, game.percept(state))
    for _ in range(steps):
        action = chooser.choices([FORWARD, LEFT, RIGHT, SHOOT, GRAB], [30, 8, 8, 1, 1])[0]
        following = game.result(state, action)
        if not game.is_over(following) and max(following.x, following.y) < reach:
            state = following
            history.append((ACTION_NAMES[action], state.x, state.y, state.heading, game.percept(state)))
            reasoner.observe(action, game.percept(state))
    return history, reasoner


def beliefs(reasoner, room):
    report = reasoner.room(*room)
    return report.pit, report.wumpus, report.gold, report.wall


ROOMS = list(itertools.product(range(-1, 6), repeat=2))
sides = st.integers(1, 4)


@settings(max_examples=120)
@given(st.booleans(), st.booleans(), sides, sides, st.integers(0, 80), st.integers())
def test_what_is_certain_is_what_all_caves_agree_on(is_wampa, is_told, width, height, steps, seed):
    chooser, size = random.Random(seed), (width, height + (width * height == 1))
    game = Wampa() if is_wampa else Wumpus(size=size if is_told else None)
    history, reasoner = wander(game, random_cave(chooser, size, is_wampa), chooser, steps, 3)
    sizes = [size] if game.is_size_known() else itertools.product(range(1, 8), repeat=2)
    for room, expected in listing.certainties(sizes, history, is_wampa, ROOMS).items():
        assert [each.certain for each in beliefs(reasoner, room)] == expected, room
        if not is_wampa and room in reasoner.frontier():
            assert reasoner.known.is_safe(room_at(*room)) == (expected[:2] == [False, False]), room


@settings(max_examples=120)
@given(st.sampled_from(["wumpus", "sized", "wampa"]), st.integers(0, 80), st.integers())
def test_probabilities_are_those_of_the_list_of_all_caves(kind, steps, seed):
    chooser = random.Random(seed)
    size, pits = (chooser.randint(2, 4), chooser.randint(2, 4)), chooser.choice([0.1, 0.2, 0.45])
    game = {"wumpus": Wumpus(pits=pits), "sized": Wumpus(size=size, pits=pits)}.get(kind)
    game = game or Wampa(size=size, pits=pits)
    cave = random_cave(chooser, chooser.choice(game.sizes()), kind == "wampa")
    history, reasoner = wander(game, cave, chooser, steps, 4)
    expected = listing.probabilities(list(game.sizes()), history, kind == "wampa", pits, ROOMS)
    for room in ROOMS:
        found = [each.probability for each in beliefs(reasoner, room)] + [reasoner.room(*room).danger]
        assert all(0 <= each <= 1 + 1e-12 for each in found)
        if expected and not history[0][4][2]:  # the generator never puts gold on the start
            assert found == pytest.approx(expected[room], abs=1e-9), room


@given(st.integers(), st.sampled_from([0.05, 0.2, 0.7]))
def test_the_count_of_tangled_breezes_equals_the_sum_over_all_layouts(seed, prior):
    chooser = random.Random(seed)
    squares = [room_at(x, y) for x in range(5) for y in range(5)]
    suspects = [room for room in squares[1::2] if chooser.random() < 0.85]
    breezes = [room for room in squares[::2] if chooser.random() < 0.7]
    layouts = np.array(list(itertools.product([0, 1], repeat=len(suspects))))
    weights = prior ** layouts.sum(1) * (1 - prior) ** (1 - layouts).sum(1)
    for breeze in breezes:
        weights = weights * layouts[:, [room - breeze in STEPS for room in suspects]].any(1)

    counter = PitCounter(prior)
    log_total = counter.count(breezes, suspects.__contains__)
    if not weights.any():
        assert log_total == IMPOSSIBLE
        return
    assert math.exp(log_total) == pytest.approx(weights.sum())
    counter.spread()
    weights /= weights.sum()
    crowding = (weights * (layouts.sum(1) - weights @ layouts.sum(1))) @ layouts
    assert [counter.chance_at(room) for room in suspects] == pytest.approx(weights @ layouts)
    assert [counter.crowding_at(room) for room in suspects] == pytest.approx(crowding, abs=1e-9)


def test_sampled_layouts_follow_the_counted_chances():
    breezes = [room_at(x, x) for x in range(4)]
    suspects = [room_at(x + dx, x + dy) for x in range(4) for dx, dy in [(1, 0), (0, 1)]]
    counter = PitCounter(0.2)
    counter.count(breezes, suspects.__contains__)
    counter.spread()
    layouts = [set(counter.sample(seed)) for seed in range(4000)]
    assert all(any(breeze + step in pits for step in STEPS) for breeze in breezes for pits in layouts)
    for room in suspects:
        assert np.mean([room in pits for pits in layouts]) == pytest.approx(counter.chance_at(room), abs=0.03)


def test_a_long_frontier_does_not_underflow():
    """A staircase of 60 breezes is a path whose count has a recurrence."""
    prior, counter = 1e-9, PitCounter(1e-9)
    breezes = [room_at(x, 61 - x) for x in range(1, 61)]
    suspects = {room + step for room in breezes for step in STEPS[:2]}
    assert counter.count(breezes, suspects.__contains__) == pytest.approx(30 * math.log(prior))


@pytest.mark.parametrize("game", [Wumpus(), Wampa()], ids=["wumpus", "wampa"])
def test_compiled_inference_equals_interpreted(game, monkeypatch):
    def reports(limit):
        monkeypatch.setattr(reasoner_module, "SMALL_CAVE", limit)
        for seed in range(8):
            chooser = random.Random(seed)
            _, reasoner = wander(
                game, random_cave(chooser, (12, 9), isinstance(game, Wampa)), chooser, 400, 64
            )
            yield [reasoner.room(x, y) for x in range(16) for y in range(13)]

    assert list(reports(0)) == list(reports(10**6))


def test_the_prior_widens_for_a_cave_that_the_generator_never_draws():
    game = Wumpus()
    state = game.start_on(build((12, 1), (11, 0), (11, 0)))
    reasoner = Reasoner(game, game.percept(state))
    for x in range(1, 9):
        state = game.result(state, FORWARD)
        reasoner.observe("forward", game.percept(state))
        wall = reasoner.room(x + 1, 0).wall
        assert wall.certain is None
        assert (0 < wall.probability < 1) == (x >= 3 and x != 6)


def test_impossible_percepts_and_unknown_actions_are_refused():
    reasoner = Reasoner(Wumpus(size=(2, 1)), (False, False, False, False, False))
    with pytest.raises(InputError, match="No cave"):
        reasoner.room(1, 0)
    with pytest.raises(InputError, match="'jump' is not an action"):
        reasoner.observe("jump", ())
