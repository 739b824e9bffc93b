"""The example games, against published figures and brute force."""

import functools
import itertools
from pathlib import Path

import pytest

import ponder
from ponder.agents import agreement
from ponder.core import user_code
from ponder.native.compiler import linking

RUSH_HOUR, KALAH, THREES = (
    user_code.load_module(Path(__file__).parents[1] / "examples" / f"{name}.py")
    for name in ("rush_hour", "kalah", "threes")
)


def interpreted(cls):
    return type(cls.__name__, (cls,), {})


def test_the_hardest_rush_hour_takes_the_51_moves_of_foglemans_database():
    game = interpreted(RUSH_HOUR.RushHour)()
    assert game.show(game.start()).split() == game.board.split()
    plan = ponder.AStar(RUSH_HOUR.blockers).solve(game)
    assert (plan.cost, plan.optimal) == (51, True)
    assert all(RUSH_HOUR.blockers(game, state) <= 51 - at for at, state in enumerate(plan.states))
    assert [(each.row, each.column) for each in game.picture(plan.states[-1]).pieces] == [(2, 4), (2, 5)]


@pytest.mark.parametrize("board", ["AA", ".....A A" + "." * 29, "A.A" + "." * 33, "BB" + "." * 34])
def test_a_bad_rush_hour_board_is_refused(board):
    with pytest.raises(ponder.InputError):
        RUSH_HOUR.RushHour(board).start()


@functools.cache
def kalah_gain(mine, theirs):
    """By how much the mover outscores the other from here on, with the two sides' pits."""
    if not any(mine) or not any(theirs):
        return sum(mine) - sum(theirs)
    gains, count = [], len(mine)
    for pit in (pit for pit in range(count) if mine[pit]):
        own, store, other = [*mine], [0], [*theirs]
        ring = [(side, at) for side in (own, store, other) for at in range(len(side))]
        own[pit] = 0
        for side, at in itertools.islice(itertools.cycle(ring), pit + 1, pit + 1 + mine[pit]):
            side[at] += 1
        if side is own and own[at] == 1 and other[-1 - at]:
            store[0] += own[at] + other[-1 - at]
            own[at] = other[-1 - at] = 0
        later = kalah_gain((*own,), (*other,)) if side is store else -kalah_gain((*other,), (*own,))
        gains.append(store[0] + later)
    return max(gains)


@pytest.mark.parametrize(("pits", "seeds"), [(2, 5), (3, 2), (3, 3)])
def test_kalah_is_worth_what_brute_force_finds(pits, seeds):
    decision = ponder.Minimax().decide(interpreted(KALAH.Kalah)(pits, seeds))
    assert (decision.value, decision.exact) == (kalah_gain((seeds,) * pits, (seeds,) * pits), True)


def test_minimax_takes_a_dataclass_with_a_tuple_that_is_made_from_a_list(monkeypatch):
    """Types decide this, so the slow making of machine code is left out."""

    def stop(program, entry):
        raise InterruptedError

    monkeypatch.setattr(linking, "link", stop)
    with pytest.raises(InterruptedError):
        ponder.Minimax().decide(KALAH.Kalah(1, 1))


def test_the_odds_at_threes():
    for count, odds in THREES.ODDS.items():
        assert sum(odds.values()) == pytest.approx(1)
        assert sum(chance * sum(roll[:count]) for roll, chance in odds.items()) == pytest.approx(3 * count)
    assert THREES.ODDS[2][0, 6, -1, -1, -1] == 2 / 36


@pytest.mark.parametrize(("roll", "best"), [((0, 2), "keep 2"), ((0, 5), "keep 1")])
def test_the_last_player_at_threes_rolls_again_only_if_behind(roll, best):
    game, table = interpreted(THREES.Threes)(), THREES.Table((9, 7, 4), 2, 2, (*roll, -1, -1, -1))
    assert game.name(ponder.MCTS(300, seed=1).decide(game, table).action) == best


@pytest.mark.parametrize("game", [KALAH.Kalah(3, 2), THREES.Threes()], ids=["kalah", "threes"])
def test_a_whole_game_is_the_same_compiled(game):
    """In Threes, actions and outcomes are of two types."""
    for state, _ in agreement.walks(game, game.start(), 1, 40, in_play=True):
        assert not agreement.difference(game, None, state, in_play=True)
    assert game.is_over(state)
