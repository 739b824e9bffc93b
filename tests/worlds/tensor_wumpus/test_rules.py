import copy
import functools
import itertools
import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tensor_model import ADVENTURER, GOLD, PITS, WALLS, WUMPUS, Model, marked

import ponder
from ponder.native import kernels
from ponder.worlds import TensorWumpus
from ponder.worlds.tensor_wumpus import files, layouts, rules
from ponder.worlds.tensor_wumpus.optimal import Optimal, plan

UP, RIGHT, DOWN, LEFT = range(4)
CAVE = """
    @ . . G
    # . P .
    . W . .
    . . . .
"""


def play(actions, drawing=CAVE, **settings):
    game = TensorWumpus(**settings)
    states = [game.start_on(files.parse(drawing, "cave"))]
    for action in actions:
        assert not game.is_over(states[-1])
        states.append(game.result(states[-1], action))
    return np.diff([each.score for each in states]).tolist(), game.outcome(states[-1])


@pytest.mark.parametrize(
    ("actions", "settings", "rewards", "outcome"),
    [
        ([RIGHT], {}, [-1], ""),
        ([DOWN], {}, [-11], ""),
        ([UP, LEFT], {}, [-11, -11], ""),
        ([RIGHT, DOWN, RIGHT], {}, [-1, -1, -101], "pit"),
        ([RIGHT, DOWN, DOWN], {}, [-1, -1, -101], "wumpus"),
        ([RIGHT] * 3, {}, [-1, -1, 99], "gold"),
        ([RIGHT, LEFT, RIGHT, DOWN, LEFT], {"explore_bonus": 2}, [1, -1, -1, 1, -11], ""),
        ([RIGHT] * 3 + [LEFT] * 3, {"exit": True}, [-1, -1, 99, -1, -1, 99], "gold"),
        ([RIGHT] * 3 + [LEFT, RIGHT, RIGHT], {"exit": True}, [-1, -1, 99, -1, -1, -11], ""),
        ([RIGHT, LEFT], {"exit": True}, [-1, -1], ""),
        ([RIGHT, LEFT] * 50, {}, [-1] * 99 + [-101], "starved"),
        ([UP] + [RIGHT, LEFT] * 48 + [RIGHT] * 3, {}, [-11] + [-1] * 98 + [99], "gold"),
    ],
)
def test_each_reward(actions, settings, rewards, outcome):
    assert play(actions, **settings) == (rewards, outcome)


def test_starving_totals_minus_200():
    assert sum(play([RIGHT, LEFT] * 50)[0]) == -200


OPTIONS = st.fixed_dictionaries(
    {
        "size": st.integers(3, 8),
        "pits": st.integers(0, 3),
        "walls": st.integers(0, 3),
        "absent": st.sampled_from([-1, 0]),
        "unvisited": st.sampled_from([-1, 0]),
        "explore_bonus": st.sampled_from([0, 2, 0.5]),
        "exit": st.booleans(),
        "observe": st.sampled_from(["all", "sensed"]),
        "wumpus_moves": st.booleans(),
        "dtype": st.sampled_from(["int8", "int64", "float16", "float32"]),
    }
)


@given(OPTIONS, st.integers(0, 2**62))
def test_play_agrees_with_an_independent_model(settings, first):
    game, dice = TensorWumpus(**settings), random.Random(first)
    for seed in range(first, first + 8):
        state, model = game.start(seed), Model(files.write(game.draw(seed)), **settings)
        assert (len(model.pits), len(model.walls)) == (game.pits, game.walls)
        assert model.distance_to_gold()
        while True:
            seen = game.observation(state)
            assert (seen.dtype, seen.tolist()) == (game.dtype, model.observation().tolist())
            assert game.outcome(state) == model.outcome
            if model.outcome:
                break
            before, state = state, game.result(state, action := dice.randrange(4))
            goes = game.wumpus_moves and divmod(ponder.bits.lowest(state.cave.wumpus), game.size)
            assert state.score - before.score == model.step(action, goes)


def test_the_wumpus_may_walk_into_the_last_of_64_cells():
    drawing = "G.......\n" + "........\n" * 5 + "......#.\n.....#W@"
    assert play([RIGHT], drawing, size=8, wumpus_moves=True) == ([-111], "wumpus")


def test_the_wumpus_picks_each_free_neighbour_alike():
    game, layout = TensorWumpus(wumpus_moves=True), files.parse("@..G\n....\n.W#.\n....", "cave")
    starts = (game.start_on(game.draw_on(layout, seed)) for seed in range(3000))
    counts = Counter(ponder.bits.lowest(game.result(each, RIGHT).cave.wumpus) for each in starts)
    assert counts.keys() == {5, 8, 13}
    assert all(900 < each < 1100 for each in counts.values())


@pytest.fixture(scope="module")
def one_pit():
    """The distance to the gold in each layout, by places: adventurer, wumpus, gold, pit, wall."""
    near = [
        [other for other in range(16) if abs(cell // 4 - other // 4) + abs(cell % 4 - other % 4) == 1]
        for cell in range(16)
    ]

    @functools.cache
    def distances(start, blocked):
        found = {start: 0}
        for cell in (queue := [start]):
            for other in near[cell]:
                if other not in found and other not in blocked:
                    found[other] = found[cell] + 1
                    queue.append(other)
        return found

    return {
        (here, wumpus, gold, pit, wall): distances(here, frozenset([wumpus, pit, wall])).get(gold)
        for here, wumpus, gold, pit, wall in itertools.permutations(range(16), 5)
    }


def _plan_all(game, places, worths, returns):
    for at in range(len(places)):
        here, wumpus, gold, pit, wall = places[at]
        cave = rules.begin(game.rules, 1 << here, 1 << wumpus, 1 << gold, 1 << pit, 1 << wall, 0)
        if layouts.can_reach_gold(game.rules, cave):
            plan(game.rules, cave, worths)
            returns[at] = worths.max()


def test_the_exact_mean_with_one_pit(one_pit):
    returns = np.zeros(len(one_pit))
    kernels.run("a test", _plan_all, TensorWumpus(pits=1), np.array(list(one_pit)), np.zeros(4), returns)
    assert returns.tolist() == [100 - each if each else 0 for each in one_pit.values()]
    assert (np.count_nonzero(returns), len(returns)) == (511_968, 524_160)
    assert round(returns[returns > 0].mean(), 4) == 97.1258


def test_layouts_are_uniform_over_those_that_can_be_won(one_pit):
    seen = TensorWumpus(pits=1).environments(2_000_000).reset(5).observations.reshape(-1, 9, 16)
    places = [seen[:, plane].argmax(axis=1) for plane in (ADVENTURER, WUMPUS, GOLD, PITS, WALLS)]
    counts = np.bincount(np.ravel_multi_index(places, [16] * 5), minlength=16**5).reshape([16] * 5)
    found = counts[tuple(np.array([each for each in one_pit if one_pit[each]]).T)]
    assert found.sum() == len(seen)
    assert found.var() / found.mean() == pytest.approx(1, abs=0.01)  # chi-squared over its freedom: 5 sd


def test_training_never_meets_a_test_layout():
    def drawn(use):
        seen = TensorWumpus(size=3, pits=1, layouts=use).environments(300_000).reset(1).observations
        return {each.tobytes() for each in seen}

    train, test = drawn("train"), drawn("test")
    assert not train & test
    assert len(test) / len(train | test) == pytest.approx(1 / 8, abs=0.01)


def best_return(model, moves, memo):
    """By trying everything, over the last few steps of an episode."""
    key = model.here, model.wumpus, model.carrying, frozenset(model.visited), model.steps
    if model.outcome or key in memo:
        return 0 if model.outcome else memo[key]
    worths = []
    for action in range(4):
        afters = {goes: copy.deepcopy(model) for goes in (model.haunts() if moves else [None])}
        totals = [each.step(action, goes) + best_return(each, moves, memo) for goes, each in afters.items()]
        worths.append(sum(totals) / len(totals))
    return memo.setdefault(key, max(worths))


@pytest.mark.parametrize("moves", [False, True])
@pytest.mark.parametrize(("bonus", "exit"), [(0, False), (2, False), (2, True)])
def test_the_planner_equals_brute_force(moves, bonus, exit):
    settings = {"size": 3, "pits": 1, "explore_bonus": bonus, "exit": exit, "wumpus_moves": moves}
    game, planner = TensorWumpus(**settings), Optimal()
    for seed in range(5):
        state, model = game.start(seed), Model(files.write(game.draw(seed)), **settings)
        model.steps = 94
        planner.choose(game, state._replace(cave=state.cave._replace(steps=94)))
        assert max(planner.values.values()) == pytest.approx(best_return(model, moves, {}))


def test_the_published_means():
    done = ponder.compare("tensor-wumpus", ["optimal", "random"], trials=50_000, seed=1)
    assert done["optimal"]["mean"] == pytest.approx(97.26, abs=0.03)
    assert done["random"]["mean"] == pytest.approx(-76, abs=1.5)


def test_a_users_agent_gets_planes_with_names():
    class Reader:
        def act(self, percept):
            assert marked(percept.adventurer) == marked(percept[ADVENTURER]) != set()
            return "up"

    (episode,) = ponder.run("tensor-wumpus", Reader, seed=1)
    assert set(episode.actions) == {"up"}


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"size": 9}, "from 3 to 8"),
        ({"size": 4.5}, "whole number"),
        ({"pits": 13}, "room for 13"),
        ({"unvisited": 1}, "-1 or 0"),
        ({"explore_bonus": float("nan")}, "a number from"),
        ({"observe": "some"}, "all or sensed"),
        ({"exit": "maybe"}, "true or false"),
        ({"dtype": np.uint8}, "int8"),
    ],
)
def test_a_wrong_setting_says_what_would_do(settings, cause):
    with pytest.raises(ponder.InputError, match=cause):
        TensorWumpus(**settings)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("@.G\n.W.", "square"),
        ("@.G\n.W.\n..G", r"one heap of gold \(G\), but this has 2"),
        ("@.G\n.Wx\n...", "line 2, cell 3"),
    ],
)
def test_a_bad_map_names_its_fault(text, cause):
    with pytest.raises(ponder.InputError, match=f"cave.*{cause}"):
        files.parse(text, "cave")


def test_a_map_as_a_spreadsheet_saves_it():
    saved = "My first cave\r\n\r\n@;.;.;g\r\n#;.;p;.\r\n.;w;.;.\r\n.;.;.;.\r\n"
    assert files.write(files.parse(saved, "cave")) == files.write(files.parse(CAVE, "cave"))
