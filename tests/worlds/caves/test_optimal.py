import functools
import itertools
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from cave_games import agree, last_state, random_games, story

from ponder.core.errors import InputError
from ponder.worlds.caves import Wampa, Wumpus, build
from ponder.worlds.caves.agents.optimal import expected_score, make_player, policy
from ponder.worlds.caves.cave import PIT
from ponder.worlds.caves.rules import EATEN, FELL, LEFT_EMPTY_HANDED, WON, State
from ponder.worlds.caves.terms import ACTIONS

CLASSIC = Wumpus(size=(4, 4))
SETTINGS = [
    {},
    {"pits": 0.0},
    {"pits": 0.9},
    {"pits": 0.05, "arrow_cost": 0},
    {"pits": 0.4, "death_cost": 100},
    {"death_cost": 0, "step_cost": 20, "arrow_cost": 3},
    {"reward": 25, "death_cost": 2},
    {"reward": 0},
]


@functools.cache
def all_caves(size):
    rooms = list(itertools.product(*map(range, size)))[1:]
    layouts = [pits for count in range(len(rooms) + 1) for pits in itertools.combinations(rooms, count)]
    return [build(size, *contents) for contents in itertools.product(rooms, rooms, layouts)]


def chances_of_caves(game):
    rooms = game.size[0] * game.size[1] - 1
    pits = np.array([np.count_nonzero(cave & PIT) for cave in all_caves(game.size)])
    return game.pits**pits * (1 - game.pits) ** (rooms - pits) / rooms**2


@functools.cache
def game_graph(size):
    """Play every action in every cave. A node is a position and the caves that its percepts leave.

    Returns the nodes, the first ones, and for each node and action the caves that go each way.
    """
    game, caves = Wumpus(size=size), all_caves(size)
    numbers, nodes, edges = {}, [], []

    def split(states):
        groups = defaultdict(list)
        for cave, state in states:
            groups[state._replace(cave=None, steps=0)].append(cave)
        for state, group in groups.items():
            node = state._replace(senses=state.senses & game.LASTING), tuple(group)
            if numbers.setdefault(node, len(nodes)) == len(nodes):
                nodes.append(node)
            yield numbers[node]

    firsts = list(split(enumerate(map(game.start_on, caves))))
    for number, (state, group) in enumerate(nodes):
        for action in () if game.is_over(state) else ACTIONS:
            results = ((cave, game.result(State(caves[cave], *state[1:]), action)) for cave in group)
            edges += [(number, action, after) for after in split(results)]
    return nodes, firsts, np.array(edges).T


def brute_force(game, safe):
    """Value iteration. Each value is a sum over a node's caves, weighted by their chances."""
    nodes, firsts, (before, action, after) = game_graph(game.size)
    chances = chances_of_caves(game)
    weights = np.array([chances[list(group)].sum() for _, group in nodes])
    is_over = np.array([game.is_over(state) for state, _ in nodes])
    scores = [-1e30 if safe and state.ending in (FELL, EATEN) else game.score(state) for state, _ in nodes]
    final = weights * scores
    values = np.where(is_over, final, -1e30 * weights)
    for _ in range(60):
        totals = np.zeros((len(nodes), len(ACTIONS)))
        np.add.at(totals, (before, action), values[after] - game.step_cost * weights[after])
        values = np.where(is_over, final, totals.max(axis=1))
    return values[firsts].sum()


@pytest.mark.parametrize("safe", [False, True])
@pytest.mark.parametrize("settings", SETTINGS, ids=str)
@pytest.mark.parametrize("size", [(2, 2), (3, 2), (1, 4)], ids=str)
def test_expected_score_equals_brute_force(size, settings, safe):
    game = Wumpus(size=size, **settings)
    assert expected_score(game, safe=safe) == pytest.approx(brute_force(game, safe), abs=1e-6)


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_real_play_earns_the_expected_score(settings):
    game = Wumpus(size=(2, 3), **settings)
    player = make_player(game)
    scores = [game.score(last_state(game, player, cave)) for cave in all_caves(game.size)]
    assert chances_of_caves(game) @ scores == pytest.approx(expected_score(game), abs=1e-6)


@pytest.mark.parametrize(("safe", "published"), [(False, 345.67), (True, 338.41)])
def test_the_classic_cave(safe, published):
    assert expected_score(CLASSIC, safe=safe) == pytest.approx(published, abs=0.005)
    scores, endings, _ = random_games(CLASSIC, make_player(CLASSIC, safe=safe), 500_000).T
    assert scores.mean() == pytest.approx(published, abs=4 * scores.std() / len(scores) ** 0.5)
    assert set(endings) - {WON, LEFT_EMPTY_HANDED} == (set() if safe else {FELL})


def test_compiled_play_agrees():
    assert agree(CLASSIC, make_player, 300)


@pytest.mark.parametrize(
    ("pits", "cave", "outcome"),
    [
        (0.2, build((3, 3), (1, 0), (0, 0), [(0, 1)]), "gold"),
        (0.0, build((3, 3), (2, 2), (2, 2), [(1, 1)]), "left"),
        (0.0, build((3, 3), (2, 2), (1, 0), [(2, 0), (0, 1)]), "left"),
        (0.2, build((3, 3), None, (2, 2)), None),
        (0.2, build((1, 1), None, (0, 0)), "gold"),
        (0.2, build((1, 5), (0, 4), (0, 4)), "left"),
        (0.2, build((6, 6), (5, 5), (4, 4)), "left"),
    ],
)
def test_it_gets_out_of_a_cave_that_the_settings_rule_out(pits, cave, outcome):
    game = Wumpus(size=(3, 3), pits=pits)
    assert game.outcome(last_state(game, make_player(game), cave)) in (
        [outcome] if outcome else ["gold", "left"]
    )
    assert all(reason for _, reason in story(game, make_player(game), cave))


def test_reasons_give_the_expected_score_and_the_risk():
    # With no pits the wumpus and the gold share the other room: 7 actions and the arrow.
    game = Wumpus(size=(2, 1), pits=0.0)
    told = story(game, make_player(game), build((2, 1), (1, 0), (1, 0)))
    assert "Shoot right from (0,0)" in told[0][1]
    assert "Enter (1,0), which is safe" in told[1][1]
    assert all("expected final score 983.00" in reason for _, reason in told)

    # A breeze at the start: 0.2 / (1 - 0.8 * 0.8) for either room.
    game = Wumpus(size=(2, 2), death_cost=0)
    told = story(game, make_player(game), build((2, 2), (1, 1), (1, 0), [(0, 1)]))
    assert "Enter (1,0), with a 55.6% chance of death" in told[0][1]


def test_threads_share_one_table_and_it_is_kept(monkeypatch):
    builds, build_table = [], policy._build
    monkeypatch.setattr(policy, "_build", lambda *arguments: builds.append(1) or build_table(*arguments))
    game = Wumpus(size=(3, 3), reward=777)
    with ThreadPoolExecutor(2) as pool:
        scores = set(pool.map(expected_score, [game] * 2))
    assert scores == {expected_score(game)}
    assert len(builds) == 1


@pytest.mark.parametrize(
    ("game", "advice"),
    [
        (Wumpus(), "--set size=4x4"),
        (Wumpus(size=(5, 4)), "--set size=4x4"),
        (Wampa(size=(4, 4)), "only `wumpus`"),
        (Wumpus(size=(2, 2), death_cost=-1), "below 0"),
        (Wumpus(size=(2, 2), most_cost=5), "--set most_cost="),
    ],
)
def test_refusals_say_what_to_change(game, advice):
    with pytest.raises(InputError, match=advice):
        make_player(game)
