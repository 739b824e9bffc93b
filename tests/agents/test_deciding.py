"""What all deciders share: the top of the tree, cancelling, and positions in any order."""

import functools
import json
import random
import threading
from concurrent.futures import CancelledError
from dataclasses import dataclass
from pathlib import Path

import pytest

from ponder import CHANCE, MCTS, Expectimax, Minimax
from ponder.agents import deciding
from ponder.core import workers
from ponder.core.user_code import load_module
from ponder.native import kernels
from ponder.view.decisions import facts_of
from ponder.worlds.connect4 import ConnectFour
from ponder.worlds.game2048.rules import Game2048

EXAMPLES = Path(__file__).parents[2] / "examples"
PIG = load_module(EXAMPLES / "pig.py")


class TicTacToe(load_module(EXAMPLES / "tictactoe.py").TicTacToe):
    pass


class SlowConnectFour(ConnectFour):
    pass


class SlowPig(PIG.Pig):
    pass


@dataclass(frozen=True)
class Tangle:
    """Positions are numbers. It has double moves, transpositions, and wins of several sizes."""

    seed: int
    luck: float = 0.0
    players = 2

    def _random(self, state, purpose):
        return random.Random(self.seed * 1000 + state * 4 + purpose)

    def start(self):
        return 0

    def player(self, state):
        chooser = self._random(state, 0)
        return CHANCE if state and chooser.random() < self.luck else chooser.randrange(2)

    def actions(self, state):
        return self._random(state, 1).sample(range(1, 6), 3)

    def outcomes(self, state):
        return zip(self.actions(state), (0.25, 0.0, 0.75), strict=True)

    def result(self, state, step):
        return state + step

    def is_over(self, state):
        return state > 15 or (state > 2 and self._random(state, 2).random() < 0.2)

    def score(self, state, player):
        return self._random(state, 3).choice([-3, -1, 0, 1, 2]) * (1 - 2 * player)


GAME = TicTacToe()


@functools.cache
def true_value(game, state, me):
    if game.is_over(state):
        return game.score(state, me)
    if game.player(state) == CHANCE:
        return sum(
            odds * true_value(game, game.result(state, each), me) for each, odds in game.outcomes(state)
        )
    best = max if game.player(state) == me else min
    return best(true_value(game, game.result(state, each), me) for each in game.actions(state))


def positions(game, seed):
    """Those of one random game."""
    chooser, states = random.Random(seed), [game.start()]
    while not game.is_over(states[-1]):
        states.append(game.result(states[-1], chooser.choice(list(game.actions(states[-1])))))
    return states[:-1]


def walk(game, state, branches, ply=1):
    for branch in branches:
        child = game.result(state, branch.action)
        yield ply, state, branch, child
        yield from walk(game, child, branch.children, ply + 1)


def checked_bounds(game, state, decision):
    """Checks the tree against brute force, and gives the kinds of bound that it has below the first ply."""
    found = list(walk(game, state, decision.tree))
    assert len(found) <= 120
    assert decision.tree[0].action == decision.action
    for ply, before, branch, child in found:
        truth = true_value(game, child, game.player(state))
        assert ply <= 3
        assert len(branch.children) <= 8
        assert (branch.value is None) == (branch.bound == "unknown")
        is_drawn = game.player(before) == CHANCE
        assert branch.probability == (dict(game.outcomes(before))[branch.action] if is_drawn else None)
        if branch.bound == "exact":
            assert branch.value == pytest.approx(truth)
        elif decision.exact and ply > 1 and branch.bound in ("at least", "at most"):
            assert truth >= branch.value if branch.bound == "at least" else truth <= branch.value
    branches = decision.tree
    for action in decision.line[:3]:
        if branches or decision.depth == 0:
            assert branches[0].action == action
            branches = branches[0].children
    return {branch.bound for ply, _, branch, _ in found if ply > 1}


def test_minimaxs_bounds_hold():
    cases = [(GAME, state) for seed in range(4) for state in positions(GAME, seed)[1:]]
    cases += [
        (Tangle(seed), 0) for seed in (*range(40), 164, 174)
    ]  # in those two, the line hides a larger win
    kinds = set().union(*(checked_bounds(*case, Minimax().decide(*case)) for case in cases))
    assert kinds >= {"exact", "at least", "at most"}


def test_minimaxs_tree_has_the_line_even_where_the_table_has_nothing():
    decision = Minimax(depth=3).decide(GAME)
    reply = decision.tree[0].children[0]
    assert [reply.action, reply.children[0].action] == decision.line[1:]
    assert reply.value == reply.children[0].value == decision.value


@pytest.mark.parametrize(
    "decider", [Expectimax(), Expectimax(depth=2), MCTS(200, seed=1)], ids=lambda each: type(each).__name__
)
def test_values_and_probabilities_with_chance(decider):
    games = [Tangle(seed, 0.4) for seed in range(10)]
    assert "exact" in set().union(*(checked_bounds(game, 0, decider.decide(game)) for game in games))


def test_expectimaxs_outcomes_average_to_their_moves_value():
    for depth in 2, 3:
        roll = Expectimax(PIG.lead, depth).decide(SlowPig()).tree[0]
        assert sum(each.value * each.probability for each in roll.children) == pytest.approx(roll.value)
    roll = Expectimax(PIG.lead, 1).decide(SlowPig()).tree[0]
    assert [(each.value, each.probability) for each in roll.children] == [(None, 1 / 6)] * 6


def test_many_outcomes_make_a_small_tree():
    game = type("Slow2048", (Game2048,), {})()
    state = game.position([[0] * 4, [0, 2, 0, 0], [0] * 4, [0] * 4])
    decision = Expectimax(depth=2).decide(game, state)
    assert len(list(walk(game, state, decision.tree))) <= 20
    assert facts_of(game, decision)["tree"][0]["children"][0]["action"].startswith("2 in row")


@pytest.mark.parametrize("trees", [1, 3])
def test_mctss_visits_fit_within_their_parents(trees):
    session = MCTS(300, seed=2, trees=trees).session(GAME)
    for state in positions(GAME, 5):
        decision = session.decide(state)
        checked_bounds(GAME, state, decision)
        assert {each[:1] + each[3:4] for each in decision.tree} <= {each[::3] for each in decision.options}
        for _, _, branch, _ in walk(GAME, state, decision.tree):
            assert sum(child.visits for child in branch.children) <= branch.visits


def test_mctss_replies_are_valued_for_the_player_who_decides():
    move = MCTS(1000, seed=1).decide(GAME).tree[0]
    assert move.value > 0.2
    mean = sum(each.value * each.visits for each in move.children) / sum(
        each.visits for each in move.children
    )
    assert mean == pytest.approx(move.value, abs=0.1)


PAIRS = [
    (Minimax(depth=4), ConnectFour(), SlowConnectFour()),
    (MCTS(200, seed=1), ConnectFour(), SlowConnectFour()),
    (Expectimax(PIG.lead, depth=3), PIG.Pig(), SlowPig()),
]


@pytest.mark.parametrize(("decider", "fast", "slow"), PAIRS, ids=lambda each: type(each).__name__)
def test_the_tree_is_the_same_compiled_and_changes_no_decision(decider, fast, slow):
    facts = facts_of(fast, decision := decider.session(fast).decide())
    assert json.loads(json.dumps(facts["tree"])) == facts_of(slow, decider.session(slow).decide())["tree"]
    assert facts["tree"][0]["children"][0]["children"]
    bare = decider.session(fast).decide(wants_line=False)
    assert (bare.action, bare.options, bare.tree) == (decision.action, decision.options, [])


@pytest.mark.parametrize(
    "decider", [Minimax(), Expectimax(), MCTS(10**6, seed=1)], ids=lambda each: type(each).__name__
)
def test_a_session_takes_positions_in_any_order(decider):
    session, states = decider.session(GAME), positions(GAME, 1)[3:]
    for state in [*states, *states[::-1], *positions(GAME, 2)[:2:-1]]:
        decision, me = session.decide(state), GAME.player(state)
        assert decision.value == true_value(GAME, state, me)
        assert decision.value == true_value(GAME, GAME.result(state, decision.action), me)


def test_expectimax_knows_of_the_rival_though_it_is_first_asked_about_the_last_move():
    last = next(states[8] for seed in range(99) if len(states := positions(GAME, seed)) == 9)
    decider, threatening = Expectimax(lambda game, state, player: 100, depth=1), (0b11, 0b11000)
    session = decider.session(GAME)
    session.decide(last)
    assert session.decide(threatening).action == 2  # the win, and not the heuristic's 100


ENDLESS = [
    (Minimax(), ConnectFour(), SlowConnectFour()),
    (MCTS(10**12, trees=1), ConnectFour(), SlowConnectFour()),
    (MCTS(10**12, trees=4, threads=2), ConnectFour(), SlowConnectFour()),
    (Expectimax(PIG.lead, nodes=10**12), PIG.Pig(10**6), SlowPig(10**6)),
]


@pytest.mark.parametrize("is_compiled", [True, False])
@pytest.mark.parametrize(("decider", "fast", "slow"), ENDLESS, ids=lambda each: type(each).__name__)
def test_leaving_a_pool_ends_a_decision_and_the_session_goes_on(decider, fast, slow, is_compiled):
    game = fast if is_compiled else slow
    session, others = decider.session(game), set(threading.enumerate())
    with workers.pool(1) as submit:
        future = submit(session.decide)
        while session.searched() < 20:
            assert not workers.is_done(future, 0.005)
    assert isinstance(future.exception(60), CancelledError)
    for thread in set(threading.enumerate()) - others:
        thread.join(60)
        assert not thread.is_alive()
    assert session.decide(seconds=0.02).action in game.actions(game.start())


def test_a_session_goes_on_after_its_compiling_is_cancelled(monkeypatch):
    def cancel(*arguments):
        raise CancelledError

    session = Minimax(depth=2).session(ConnectFour())
    with monkeypatch.context() as patch:
        patch.setattr(deciding.Call, "is_loaded", lambda call: False)
        patch.setattr(deciding.Call, "load", cancel)
        with pytest.raises(CancelledError):
            session.decide()
    assert session.decide().depth == 2


@pytest.mark.parametrize(
    ("game", "deciders"),
    [
        (ConnectFour(), [Minimax(depth=1, seconds=1), Minimax(seconds=0.01), Minimax(depth=2)]),
        (
            ConnectFour(),
            [MCTS(9, 1, exploration=1, megabytes=1), MCTS(seconds=0.01, seed=1, rollout_moves=3)],
        ),
        (PIG.Pig(), [Expectimax(PIG.lead, 1, 1, 0), Expectimax(PIG.lead, None, 0.01, 0.1, nodes=9)]),
    ],
)
def test_one_kernel_serves_every_kind_of_limit(game, deciders):
    deciders[0].decide(game)
    loaded = kernels.loaded_count()
    for decider in deciders[1:]:
        decider.decide(game)
    assert kernels.loaded_count() == loaded
