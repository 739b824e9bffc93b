import functools
import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import ponder
from ponder import Minimax
from ponder.agents import transpositions
from ponder.core.user_code import load

TicTacToe = load(Path(__file__).parents[2] / "examples" / "tictactoe.py", "TicTacToe", "game")


class PlainTicTacToe(TicTacToe):
    pass


@dataclass(frozen=True)
class Table:
    """A game as arrays. A row of `moves` is padded with -1, and a state with no move is an ending."""

    moves: np.ndarray
    movers: np.ndarray
    worths: np.ndarray
    total: float

    def start(self):
        return 0

    def actions(self, state):
        return [at for at in range(self.moves.shape[1]) if self.moves[state, at] >= 0]

    def result(self, state, action):
        return int(self.moves[state, action])

    def player(self, state):
        return int(self.movers[state])

    def is_over(self, state):
        return self.moves[state, 0] < 0

    def score(self, state, player):
        return float(self.total - self.worths[state] if player else self.worths[state])


@ponder.compiled
class CompiledTable(Table):
    pass


def guess(game, state, player):
    return 1000 * game.score(state, player)


def random_game(kind, seed, has_cycles=False):
    """With transpositions at different depths, double moves, draws, and scores of several sizes."""
    chooser, count = random.Random(seed), 24
    moves, total = np.full((count, 3), -1), chooser.choice([0.0, 1.0])
    for state in range(count - 1):
        targets = range(count) if has_cycles else range(state + 1, min(state + 7, count))
        for at in range(chooser.choice([0, 1, 2, 2, 3, 3]) or not state):
            moves[state, at] = chooser.choice(targets)
    worths = np.array([total / 2 + chooser.choice([-2.5, -1, -1, 0, 1, 1, 3]) for _ in range(count)])
    return kind(moves, np.array([chooser.randrange(2) for _ in range(count)]), worths, total)


def plain_ranks(game, me, heuristic=None):
    """A recursion that gives (won, even or lost; the value; a number that favours quick wins)."""

    @functools.cache
    def rank(state, depth):
        if game.is_over(state):
            mine, theirs = game.score(state, me), game.score(state, 1 - me)
            return (mine > theirs) - (mine < theirs), mine, 0
        if depth == 0:
            return 0, heuristic(game, state, me) if heuristic else 0, 0
        ranks = [rank(game.result(state, action), depth - 1) for action in game.actions(state)]
        tier, value, speed = (max if game.player(state) == me else min)(ranks)
        return tier, value, speed - tier

    return rank


@pytest.mark.parametrize("kind", [Table, CompiledTable])
@given(seed=st.integers(0, 10**6), depth=st.sampled_from([1, 2, 3, 4, 6, 9, None]))
def test_random_games_against_a_plain_recursion(kind, seed, depth):
    game = random_game(kind, seed)
    rank, decision = plain_ranks(game, game.player(0), guess), Minimax(guess, depth).decide(game)
    best, after = (
        rank(0, depth or 99),
        [rank(game.result(0, each), (depth or 99) - 1) for each in game.actions(0)],
    )
    assert decision.value == best[1]
    assert after[decision.action][:2] == best[:2]
    assert best[0] <= 0 or after[decision.action][2] - 1 == best[2], "a quicker win was missed"
    assert decision.exact or depth
    assert not decision.exact or decision.value == rank(0, 99)[1]
    for option, (_, value, _) in zip(decision.options, after, strict=True):
        assert option.value == value or option.bound == "at most"
    state = functools.reduce(game.result, decision.line, 0)
    assert decision.line[0] == decision.action
    assert (game.score if game.is_over(state) else functools.partial(guess, game))(
        state, game.player(0)
    ) == best[1]


def can_end(game):
    reached = {0}
    for _ in game.moves:
        reached |= {game.result(state, action) for state in reached for action in game.actions(state)}
    return any(game.is_over(state) for state in reached)


@pytest.mark.parametrize("kind", [Table, CompiledTable])
@given(seed=st.integers(0, 10**6))
@example(seed=34792)  # no ending can be reached
def test_games_whose_positions_repeat(kind, seed):
    game = random_game(kind, seed, has_cycles=True)
    draw = game.total / 2 if can_end(game) else 0  # only an ending shows what the scores add up to
    decision, rank = Minimax().decide(game), plain_ranks(game, game.player(0), lambda *_: draw)
    assert (decision.value, decision.exact) == (rank(0, 60)[1], True)
    state, session = 0, Minimax().session(game)
    for _ in range(abs(rank(0, 60)[2]) and 80):  # a win is brought home, by either side
        if game.is_over(state):
            break
        state = game.result(state, session.decide(state).action)
    assert rank(0, 60)[0] == 0 or game.score(state, game.player(0)) == decision.value


@given(seed=st.integers(0, 10**6))
def test_collisions_in_the_table_change_no_value(seed):
    game = random_game(Table, seed)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(transpositions, "slot_of", lambda key, count: 0)
        assert Minimax().decide(game).value == plain_ranks(game, game.player(0))(0, 99)[1]


def test_tic_tac_toe_has_255168_games():
    game = TicTacToe()

    @functools.cache
    def games(state):
        return game.is_over(state) or sum(games(game.result(state, each)) for each in game.actions(state))

    assert games(game.start()) == 255_168


@pytest.mark.parametrize("game", [TicTacToe(), PlainTicTacToe()], ids=["compiled", "interpreted"])
def test_tic_tac_toe(game):
    def after(*cells):
        return functools.reduce(game.result, cells, game.start())

    draw = Minimax().decide(game)
    assert (draw.value, draw.exact, len(draw.line)) == (0, True, 9)
    win = Minimax(depth=1).decide(game, after(0, 3, 1, 4))
    assert (win.action, win.value, win.exact, win.line) == (2, 1, True, [2])
    assert Minimax(depth=2).decide(game, after(0, 4, 8, 1)).action == 7
    assert not Minimax(depth=2).decide(game).exact
    assert Minimax(seconds=60).decide(game).exact
    finished = Minimax().decide(game, after(3, 0, 4, 1, 8, 2))
    assert (finished.action, finished.value, finished.exact) == (None, -1, True)


@dataclass(frozen=True)
class Nim:
    """Take one to three; the last to take wins. Its states and actions are text."""

    heap: int

    def start(self):
        return f"{self.heap} 0"

    def actions(self, state):
        return ["one", "two", "three"][: int(state.split()[0])]

    def result(self, state, action):
        return f"{int(state.split()[0]) - 1 - self.actions(state).index(action)} {1 - self.player(state)}"

    def player(self, state):
        return int(state[-1])

    def is_over(self, state):
        return state.startswith("0")

    def score(self, state, player):
        return int(player != self.player(state))


@pytest.mark.parametrize(("heap", "action", "value"), [(7, "three", 1), (8, "one", 0), (5002, "two", 1)])
def test_a_long_game_of_any_objects(heap, action, value):
    decision = Minimax().decide(Nim(heap))
    assert (decision.value, decision.exact) == (value, True)
    assert decision.action == action or not value


class Endless(Nim):
    def actions(self, state):
        return ["a", "b", "c"]

    def result(self, state, action):
        return f"1{action}{state[:-1]}{1 - self.player(state)}"


def test_a_time_limit_ends_a_game_that_does_not():
    decision = Minimax(seconds=0.1).decide(Endless(1))
    assert (decision.action in "abc", decision.exact, decision.depth > 2) == (True, False, True)


def test_a_heuristic_may_carry_the_hooks():
    def even(game, state, player):
        return 0

    even.key = lambda game, state: min(state, tuple(int(f"{each:09b}"[::-1], 2) for each in state))
    even.candidates = lambda game, state: ((cell, cell == 4) for cell in game.actions(state))
    even.bounds = lambda game, state: (-1, 1)
    hooked, plain = Minimax(even).decide(PlainTicTacToe()), Minimax().decide(PlainTicTacToe())
    assert (hooked.value, hooked.exact, hooked.action) == (0, True, 4)
    assert hooked.nodes < plain.nodes / 2


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"player": lambda self, state: int(state[0]) % 3}, "two players and no chance.*MCTS"),
        (
            {"player": lambda self, state: -(state[0] == "3"), "outcomes": lambda self, state: [("one", 1)]},
            "Expectimax",
        ),
        ({"score": lambda self, state, player: self.player(state) + 1}, "opposed scores.*MCTS"),
        ({"score": lambda self, state, player: [1][player]}, "Expectimax plays a game for one"),
        ({"actions": lambda self, state: []}, "actions\\(\\) gave nothing"),
        ({"score": None}, "has no method score"),
    ],
)
def test_refusals_name_what_fits(changes, expected):
    with pytest.raises(ponder.GameError, match=expected):
        Minimax().decide(type("Odd", (Nim,), changes)(9))


@pytest.mark.parametrize("options", [{"depth": 0}, {"depth": 2.5}, {"seconds": -1}, {"seconds": "soon"}])
def test_bad_options(options):
    with pytest.raises(ponder.InputError, match="must be a"):
        Minimax(**options)
