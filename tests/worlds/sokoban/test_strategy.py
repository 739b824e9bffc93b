"""Pushes into steps, the final replay, and hints."""

import random

import pytest

import ponder
from ponder.arena.sessions import sessions
from ponder.core.values import same
from ponder.worlds.sokoban import Level, Sokoban, replay, strategy
from ponder.worlds.sokoban.floor import walk
from ponder.worlds.sokoban.steps import Trail, moves_of, pushes_of
from ponder.worlds.sokoban.stuck import why_stuck
from ponder.worlds.sokoban.world import WORLD

GAMES = [problem.game for problem in WORLD.problems(None, {"level": None})]
PAIR = "########\n#      #\n# $ $  #\n#   @..#\n########\n"


@pytest.mark.parametrize("seed", range(20))
def test_steps_make_the_same_pushes_by_shortest_walks(seed):
    game, draw = GAMES[seed % len(GAMES)], random.Random(seed)
    positions, letters = [game.start()], ""
    for _ in range(200):
        direction = draw.choice(list(game.actions(positions[-1])))
        positions.append(game.result(positions[-1], direction))
        letters += "udlr"[direction]
    wandering = replay(game.level, letters).lurd
    pushes = pushes_of(game, game.start(), wandering)
    moves = moves_of(game, game.start(), pushes)
    assert replay(game.level, moves).lurd == moves
    assert pushes_of(game, game.start(), moves) == pushes

    fewest, player = 0, game.start().player
    for at in (at for at, letter in enumerate(wandering) if letter.isupper()):
        fewest += walk(game.floor, positions[at].boxes, player)[0][positions[at].player] + 1
        player = positions[at + 1].player
    assert len(moves) == fewest

    trail = Trail(game, game.start(), wandering)
    assert all(same(*pair) for pair in zip(trail, positions, strict=True))
    assert all(same(trail[at], positions[at]) for at in (5, 90, 3, -1, 0))


def test_a_wrong_solution_is_never_returned(monkeypatch):
    monkeypatch.setattr(strategy, "moves_of", lambda *given: moves_of(*given)[:-1])
    with pytest.raises(ponder.PonderError, match="fails when it is played"):
        list(ponder.solve("sokoban", settings={"level": 1}))


def test_small_levels_never_reach_the_portfolio(monkeypatch):
    monkeypatch.delattr(strategy.portfolio, "solve")
    assert all(each.plan.optimal for each in ponder.solve("sokoban"))


def test_no_position_on_a_solution_is_stuck():
    for problem in WORLD.problems(None, {"level": None}):
        game = problem.game
        assert not any(why_stuck(game, each) for each in Trail(game, game.start(), problem.solutions[0]))


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        (
            "U d l",
            "row 2, column 5 is on a dead square: no pushes lead from there to a goal. Undo at least 3",
        ),
        (
            "l l l u u r D u r r D l l l d R u",
            "is frozen off a goal: walls and other boxes hold it for good. Undo at least 2",
        ),
    ],
)
def test_a_hint_says_why_a_position_is_dead(tmp_path, moves, reason):
    (tmp_path / "level.xsb").write_text(PAIR)
    session = sessions("sokoban", str(tmp_path / "level.xsb"))[0][1]()
    assert session.hint().startswith("Hint:")
    for move in moves.split():
        session.move(move)
    assert reason in session.hint()


def test_only_a_frozen_box_off_its_goal_is_named():
    game = Sokoban(Level.parse(["########", "# *$  .#", "#  @   #", "########"]))
    assert "row 2, column 4 is frozen" in why_stuck(game, game.start())
