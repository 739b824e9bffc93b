"""What the viewer is given to draw."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

import ponder
from ponder.arena.picture_checks import fault_in
from ponder.arena.watching import picture_of
from ponder.core.errors import GameError
from ponder.core.game import name_of
from ponder.core.picture import Label, Picture, Piece
from ponder.view.terminal import draw_picture
from ponder.worlds import NPuzzle, Sokoban
from ponder.worlds.caves import narration
from ponder.worlds.caves.cave import build
from ponder.worlds.caves.terms import FORWARD
from ponder.worlds.caves.wumpus import Wumpus
from ponder.worlds.ship import narration as ship_narration
from ponder.worlds.ship.rules import Ship
from ponder.worlds.sokoban import Level
from ponder.worlds.tensor_wumpus.game import TensorWumpus
from ponder.worlds.tensor_wumpus.narration import CaveNarrator


def places(picture, kind):
    return {piece[:2] for piece in picture.pieces if piece.kind == kind}


def walk(game, cave, steps):
    states = [game.start_on(cave)]
    for _ in range(steps):
        states.append(game.result(states[-1], FORWARD))
    return states


def walked(cave, steps):
    """A person's picture, and a narrator's."""
    game = Wumpus()
    states = walk(game, cave, steps)
    narrator = narration.CaveNarrator(game, None)
    narrator.follow(states, [FORWARD] * steps)
    return narration.view(game, states, [FORWARD] * steps), narrator.after(states[-1]).picture


def test_only_the_truth_tells_two_caves_apart():
    caves = build((4, 4), (3, 3), (2, 2), [(2, 0)]), build((7, 5), (0, 3), (6, 1), [(1, 1), (4, 4)])
    for first, second in zip(*(walked(cave, 1) for cave in caves), strict=True):
        assert replace(first, truth=None) == replace(second, truth=None)
        assert places(first, "breeze") == places(first, "facing east") == {(4, 1)}
        assert set(first.targets) == {(4, 2, "forward"), (3, 1, "left")}
        assert places(second.truth, "pit") == {(3, 1), (0, 4)}
        assert places(second.truth, "gold") == {(3, 6)}


def test_a_death_shows_where_and_of_what():
    for picture in walked(build((4, 4), (3, 3), (2, 2), [(2, 0)]), 2):
        assert places(picture, "pit") == places(picture, "facing east") == {(4, 2)}
        assert ">P!" in draw_picture(picture).plain
        assert not picture.targets


def test_a_terminal_shows_a_window_of_the_largest_cave():
    game = Wumpus()
    picture = narration.view(game, walk(game, build((64, 64), (5, 5), (9, 9)), 64), [FORWARD] * 64)
    assert not fault_in(picture)
    assert len(picture.tiles[0]) == 65
    assert draw_picture(picture).plain.splitlines()[-2].split() == [str(x) for x in range(54, 65)]


def test_a_ship_is_whole_and_a_terminal_crops_it():
    game = Ship(size=64)
    state = game.start(1)
    picture, seen = ship_narration.view(game, [state], []), game.percept(state)
    assert np.array_equal(picture.tiles.codes, seen.open + seen.fire.astype(int))
    assert places(picture, "player") == {seen.bot}
    assert [len(line) for line in draw_picture(picture).plain.splitlines()[:-1]] == [120] * 60


@pytest.mark.parametrize("agent", ["bot2", "clairvoyant"])
def test_a_plan_is_the_way_that_is_then_taken(agent):
    (episode,) = ponder.run("ship", agent, settings={"size": 10, "q": 0}, seed=1, explain=True)
    for at, step in enumerate(episode.steps[:-1]):
        assert step.thought.facts["plan"] == [each.percept.bot for each in episode.steps[at + 1 :]]


def test_dead_squares_and_targets():
    game = Sokoban(Level.parse("######\n#@$ .#\n#    #\n######"))
    picture = game.picture(game.start())
    assert picture.tiles[1][1:5] == ("dead", "floor", "floor", "goal")
    assert set(picture.tiles[2][1:5]) == {"dead"}
    assert set(picture.targets) == {(1, 2, "right"), (2, 1, "down")}


def test_a_click_slides_that_tile():
    game = NPuzzle("1 2 3/4 _ 5/6 7 8")
    actions = {name_of(game, action): action for action in game.actions(game.start())}
    targets = game.picture(game.start()).targets
    assert len(targets) == 4
    for row, column, name in targets:
        assert game.board_of(game.result(game.start(), actions[name])).tiles[3 * row + column] == 0


def test_panels_are_the_observation_and_arrows_the_values():
    game, open_game = TensorWumpus(observe="sensed", exit=True), TensorWumpus(exit=True)
    state, player = game.start(2), SimpleNamespace(values={"up": 1.5, "left": -2.0})
    picture = CaveNarrator(game, player).before(state, 0).picture
    assert np.array_equal(
        np.array([each.tiles for each in picture.panels]) == "on", game.observation(state) == 1
    )
    assert picture.truth.pieces == open_game.picture(open_game.start(2)).pieces
    assert [piece[2:] for piece in picture.pieces[-2:]] == [("best up", "1.5"), ("arrow left", "-2")]
    assert draw_picture(picture) == draw_picture(game.picture(state))


def test_a_hidden_game_shows_its_percept():
    picture = picture_of(SimpleNamespace(percept=lambda state: "warm", show=lambda state: "secret"), 0)
    assert (picture.tiles, picture.caption, picture.truth.caption) == ((), "warm", "secret")


@pytest.mark.parametrize(
    ("picture", "wanted"),
    [
        ("text", "a ponder.Picture"),
        (Picture([[1]]), "rows of texts"),
        (Picture([["floor"] * 257]), "at most 256"),
        (Picture([["floor"]], [(0, 0, "box")]), "each a Piece"),
        (Picture([["floor"]], [Piece(0, 1, "box")]), "lie on its tiles"),
        (Picture([["floor"]], labels=[Label(0, 0, 7)]), "each a Label"),
        (Picture([["floor"]], heat=[[float("nan")]]), "from 0 to 1"),
        (Picture([["floor"]], row_names=("a", "b")), "row_names"),
        (Picture((), truth=3), "a ponder.Picture"),
    ],
)
def test_a_wrong_picture_is_named(picture, wanted):
    with pytest.raises(GameError, match=rf"picture\(\) must give .*{wanted}"):
        picture_of(SimpleNamespace(picture=lambda state: picture), 0)
