"""The rules, case by case, and the generators."""

from collections import Counter

import numpy as np
import pytest
from cave_games import random_games

from ponder.agents.players import Sensing
from ponder.worlds.caves import Wampa, Wumpus, build
from ponder.worlds.caves.agents.logic import Logic
from ponder.worlds.caves.cave import contents
from ponder.worlds.caves.rules import WON
from ponder.worlds.caves.terms import ACTION_NAMES


def after(game, cave, actions):
    """The outcome, the score and what is sensed."""
    state = game.start_on(cave)
    for name in actions.split():
        state = game.result(state, ACTION_NAMES.index(name))
    sensed = " ".join(name for name, value in game.percept(state)._asdict().items() if value)
    return game.outcome(state), game.score(state, 0), sensed


@pytest.mark.parametrize(
    ("wumpus", "gold", "pits", "actions", "expected"),
    [
        ((1, 0), (2, 2), [(0, 1)], "", ("", 0, "stench breeze")),
        ((1, 0), (2, 2), [], "shoot", ("", -11, "stench scream")),
        ((1, 0), (2, 2), [], "shoot left", ("", -12, "stench")),
        ((1, 0), (1, 0), [], "shoot forward", ("", -12, "stench glitter")),
        ((1, 0), (1, 0), [], "shoot forward grab left left forward climb", ("gold", 983, "stench")),
        ((0, 1), (2, 2), [], "shoot left shoot", ("", -13, "stench")),
        ((2, 0), (2, 2), [(1, 0)], "shoot", ("", -11, "breeze scream")),
        ((1, 0), (2, 2), [(1, 0)], "shoot forward", ("pit", -1012, "stench")),
        ((2, 2), (1, 0), [(1, 0)], "forward", ("pit", -1001, "glitter")),
        ((1, 0), (2, 2), [], "forward", ("wumpus", -1001, "stench")),
        ((2, 2), (0, 0), [], "grab", ("", -1, "")),
        ((2, 2), (0, 0), [], "grab climb", ("gold", 998, "")),
        ((2, 2), (0, 0), [], "climb", ("left", -1, "glitter")),
        ((2, 2), (1, 1), [], "forward grab climb", ("", -3, "")),
        ((2, 2), (1, 1), [], "right", ("", -1, "")),
        ((2, 2), (1, 1), [], "right forward", ("", -2, "bump")),
        ((2, 2), (1, 1), [], "right forward grab", ("", -3, "")),
        ((2, 2), (1, 1), [], "left " * 1000, ("", -1000, "")),
        ((2, 2), (1, 1), [], "left " * 1001, ("exhausted", -1001, "")),
        ((2, 2), (1, 1), [], "left " * 995 + "shoot", ("exhausted", -1006, "")),
    ],
)
def test_wumpus(wumpus, gold, pits, actions, expected):
    assert after(Wumpus(), build((3, 3), wumpus, gold, pits), actions) == expected


@pytest.mark.parametrize(
    ("wampa", "actions", "expected"),
    [
        ((0, 1), "shoot", ("", -1, "scream")),
        ((0, 1), "shoot forward right", ("", -3, "scream")),
        ((0, 1), "right shoot left shoot", ("", -4, "stench")),
        ((0, 1), "forward", ("wampa", -1001, "")),
        (None, "shoot climb", ("", -2, "")),
        (None, "right forward grab", ("", -3, "gasp")),
        (None, "right forward grab left left forward climb", ("rescued", 993, "")),
        (None, "left forward grab shoot climb", ("", -5, "bump")),
        (None, "left forward right", ("", -3, "")),
        (None, "left " * 2000, ("stuck", -2000, "")),
    ],
)
def test_wampa(wampa, actions, expected):
    assert after(Wampa(), build((2, 2), wampa, (1, 0)), actions) == expected


def test_random_wumpus_caves_have_the_stated_shares():
    caves = [contents(Wumpus().draw(seed)) for seed in range(4000)]
    sizes = Counter(cave.size for cave in caves)
    assert sizes.pop((4, 4)) / 4000 == pytest.approx(0.25, abs=0.025)
    assert [count / 4000 for count in sizes.values()] == pytest.approx([0.05] * 15, abs=0.015)
    rooms = sum(cave.size[0] * cave.size[1] - 1 for cave in caves)
    assert sum(len(cave.pits) for cave in caves) / rooms == pytest.approx(0.2, abs=0.005)
    assert not any((0, 0) in (cave.wumpus, cave.gold, *cave.pits) for cave in caves)
    assert np.mean([cave.gold in cave.pits for cave in caves]) == pytest.approx(0.2, abs=0.025)


@pytest.mark.parametrize("size", [(6, 6), (1, 3), (2, 2), (9, 2), (20, 20)])
@pytest.mark.parametrize("pits", [0.0, 0.15, 0.6])
def test_random_wampa_caves_are_lawful_and_won_without_risk(size, pits):
    game = Wampa(size=size, pits=pits)
    for cave in map(contents, map(game.draw, range(5))):
        assert len({(0, 0), cave.wumpus, cave.gold, *cave.pits}) == 3 + len(cave.pits)
    assert set(random_games(game, Sensing(Logic(game)), 300)[:, 1]) == {WON}
