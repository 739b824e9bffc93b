import numpy as np
import pytest
from cave_games import agree, last_state, random_games, story

from ponder.core.errors import InputError
from ponder.worlds.caves import Wampa, Wumpus, build
from ponder.worlds.caves.agents.cautious import make_player
from ponder.worlds.caves.rules import LEFT_EMPTY_HANDED, WON

GAME = Wumpus()


def actions_in(cave):
    return " ".join(name for name, _ in story(GAME, make_player(GAME), cave))


@pytest.mark.parametrize(
    ("wumpus", "gold", "pits", "actions"),
    [
        ((1, 0), (0, 0), [(0, 1)], "grab climb"),
        ((3, 3), (1, 0), [(0, 1)], "climb"),
        ((1, 0), (2, 0), [(0, 1)], "climb"),
        ((1, 0), (1, 0), [], "shoot forward grab left left forward climb"),
        ((0, 1), (1, 0), [], "shoot forward grab left left forward climb"),
    ],
)
def test_rules_of_the_first_room(wumpus, gold, pits, actions):
    assert actions_in(build((4, 4), wumpus, gold, pits)) == actions


@pytest.mark.parametrize(("wumpus", "pits"), [((2, 0), []), ((3, 3), [(2, 0)])])
def test_a_warning_sends_it_one_room_back(wumpus, pits):
    assert actions_in(build((4, 4), wumpus, (0, 1), pits)) == (
        "forward left left forward right forward grab left left forward climb"
    )


def test_it_goes_home_by_its_trail_though_home_is_next_door():
    rooms = [
        reason[-6:-1]
        for name, reason in story(GAME, make_player(GAME), build((2, 2), None, (0, 1)))
        if name == "forward" and "trail" in reason
    ]
    assert rooms == ["(1,1)", "(1,0)", "(0,0)"]


def test_reasons_name_the_warning_and_the_rooms():
    told = story(GAME, make_player(GAME), build((4, 4), (3, 3), (0, 1), [(2, 0)]))
    assert "(1,0)" in told[0][1]
    assert "breeze at (1,0)" in told[1][1]
    assert "back to (0,0)" in told[1][1]


def test_mean_score_on_random_caves():
    scores, endings, _ = random_games(GAME, make_player(GAME), 300_000).T
    assert set(endings) == {WON, LEFT_EMPTY_HANDED}
    assert scores.mean() == pytest.approx(214, abs=5)


@pytest.mark.parametrize("size", [(1, 2), (2, 1), (1, 64), (64, 1), (2, 64), (7, 5), (64, 64)])
@pytest.mark.parametrize("pits", [0.0, 0.02, 0.2])
def test_it_gets_out_of_any_cave(size, pits):
    for costs in {}, {"step_cost": 7, "most_cost": 100}, {"most_cost": 20}, {"most_cost": 0}:
        game = Wumpus(size=size, pits=pits, **costs)
        assert np.isin(random_games(game, make_player(game), 200)[:, 1], (WON, LEFT_EMPTY_HANDED)).all()


@pytest.mark.parametrize("most_cost", [1000, 10**5])
def test_it_leaves_a_vast_cave_in_time(most_cost):
    game = Wumpus(most_cost=most_cost)
    state = last_state(game, make_player(game), build((64, 64), (40, 40), (40, 40)))
    assert game.outcome(state) == "left"


def test_compiled_play_agrees():
    assert agree(GAME, make_player, 300)


def test_wampa_is_refused():
    with pytest.raises(InputError, match="only `wumpus`"):
        make_player(Wampa())
