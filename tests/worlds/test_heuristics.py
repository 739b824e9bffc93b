"""Each built-in heuristic refuses the other worlds' games, however it is reached."""

import pytest

import ponder
from ponder.worlds import ConnectFour, NPuzzle
from ponder.worlds.catalog import BUILT_IN, find_world
from ponder.worlds.npuzzle import manhattan

OWNERS = {"2048": "Game2048", "connect4": "ConnectFour", "npuzzle": "NPuzzle", "sokoban": "Sokoban"}


@pytest.mark.parametrize("world", [name for name in BUILT_IN if find_world(name).heuristics])
def test_a_direct_call_is_refused(world):
    game = NPuzzle("1 2/_ 3") if world == "connect4" else ConnectFour()
    player = [0] if world in ("2048", "connect4") else []
    for heuristic in find_world(world).heuristics.values():
        with pytest.raises(ponder.GameError, match=f"is for {OWNERS[world]}, not {type(game).__name__}"):
            heuristic(game, game.start(), *player)


def doubled(game, state):
    return 2 * manhattan(game, state)


def test_a_users_heuristic_may_call_one():
    from endless import Endless

    game = NPuzzle("1 2 3/4 5 6/_ 7 8")
    assert doubled(game, game.start()) == 4
    with pytest.raises(ponder.GameError, match="manhattan is for NPuzzle, not Endless"):
        doubled(Endless(), 0)
    assert ponder.AStar(doubled).solve(game).cost == 2
