import math
import random
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import ponder
from ponder.agents.expectimax import Expectimax, value_iteration
from ponder.core import user_code
from ponder.core.errors import GameError, InputError
from ponder.core.game import CHANCE
from ponder.native import shapes

EXAMPLE = user_code.load_module(Path(__file__).parents[2] / "examples" / "pig.py")
OVER = -2


@dataclass(frozen=True, eq=False)
class Drawn:
    """A game given by tables. A state is a node's number, and an action is a position among its moves."""

    movers: np.ndarray
    firsts: np.ndarray
    targets: np.ndarray
    chances: np.ndarray
    worths: np.ndarray  # to player 0: a finished game's score, or else the heuristic's guess
    players: int

    def start(self):
        return 0

    def player(self, node):
        return int(self.movers[node])

    def is_over(self, node):
        return self.player(node) == OVER

    def actions(self, node):
        return range(int(self.firsts[node + 1] - self.firsts[node]))

    def outcomes(self, node):
        for move in self.actions(node):
            yield move, float(self.chances[self.firsts[node] + move])

    def result(self, node, move):
        return int(self.targets[self.firsts[node] + move])

    def score(self, node, player):
        return (float(self.worths[node]), -float(self.worths[node]))[player]


@ponder.compiled
class CompiledDrawn(Drawn):
    pass


def guessed(game, node, player):
    return game.score(node, player)


def built(kind, nodes, players=2):
    """A node is a score, or (mover, moves) with perhaps a guess. Chance's moves are (target, probability)."""
    nodes = [(*each, 0)[:3] if isinstance(each, tuple) else (OVER, [], each) for each in nodes]
    moves = [move if mover == CHANCE else (move, 1) for mover, own, _ in nodes for move in own]
    return kind(
        np.array([mover for mover, _, _ in nodes]),
        np.cumsum([0] + [len(own) for _, own, _ in nodes]),
        np.array([target for target, _ in moves], np.int64),
        np.array([chance for _, chance in moves], float),
        np.array([worth for _, _, worth in nodes], float),
        players,
    )


def random_game(kind, seed, size=26, repeats=False):
    """Nodes are met by many paths and at many depths. Wins are worth more than any guess."""
    chooser, nodes = random.Random(seed), []
    players = 1 + seed % 2
    for node in range(size):
        if node >= size - 3 or (node and chooser.random() < 0.12):
            nodes.append(chooser.choice([-7, -2, 0, 2, 3, 9]))
            continue
        mover = chooser.choice([*range(players), *[CHANCE] * bool(node)])
        lowest = 0 if repeats and mover != CHANCE else node + 1
        moves = [chooser.randrange(lowest, min(node + 8, size)) for _ in range(chooser.randint(1, 3))]
        if mover == CHANCE:
            weights = [1] + [chooser.randrange(4) for _ in moves[1:]]
            moves = [(move, weight / sum(weights)) for move, weight in zip(moves, weights, strict=True)]
        nodes.append((mover, moves, chooser.uniform(-1, 1)))
    return built(kind, nodes, players)


def plain(game, heuristic, me):
    @cache
    def rate(node, depth):
        """The value, and whether it has no guess in it."""
        if game.is_over(node):
            return game.score(node, me), True
        if depth == 0:
            return heuristic(game, node, me) if heuristic else 0, False
        if game.player(node) == CHANCE:
            below = [(p, *rate(game.result(node, move), depth)) for move, p in game.outcomes(node) if p]
            return sum(p * value for p, value, _ in below), all(proved for _, _, proved in below)
        values, proofs = zip(
            *(rate(game.result(node, move), depth - 1) for move in game.actions(node)), strict=True
        )
        return (max if game.player(node) == me else min)(values), all(proofs)

    return rate


@pytest.fixture(params=[Drawn, CompiledDrawn])
def kind(request):
    return request.param


@pytest.fixture
def both(kind):
    """Decides at a depth, in a game of either kind. All of these share one kernel."""
    return lambda nodes, depth, players=2, **options: Expectimax(guessed, depth, **options).decide(
        built(kind, nodes, players)
    )


@pytest.mark.parametrize("repeats", [False, True])
def test_every_depth_agrees_with_a_plain_recursion(kind, repeats):
    for seed in range(60):
        game = random_game(kind, seed, repeats=repeats)
        me, heuristic = game.player(0), guessed if kind is CompiledDrawn or seed % 3 else None
        rate = plain(game, heuristic, me)
        for depth in range(1, 10):
            decision = Expectimax(heuristic, depth).decide(game)
            assert (decision.value, decision.exact) == pytest.approx(rate(0, depth)), (seed, depth)
            for option in decision.options:
                wanted = rate(game.result(0, option.action), depth - 1)
                assert (option.value, option.bound == "exact") == pytest.approx(wanted)
                assert option.visits >= 1
            node = 0
            for played, action in enumerate(decision.line, 1):
                node = game.result(node, action)
                assert rate(node, depth - played)[0] == pytest.approx(decision.value)
            assert decision.line[0] == decision.action
            assert len(decision.line) == depth or game.player(node) in (CHANCE, OVER)


def test_no_limit_searches_to_the_end(kind):
    for seed in range(60):
        game = random_game(kind, seed)
        decision = Expectimax(guessed).decide(game)
        assert (decision.value, decision.exact) == pytest.approx(plain(game, None, game.player(0))(0, 99))


def test_what_value_iteration_proves_is_what_a_deep_search_tends_to(kind):
    proved = 0
    for seed in range(80):
        game = random_game(kind, seed, size=14, repeats=True)
        decision, rate = Expectimax(guessed).decide(game), plain(game, None, game.player(0))
        if decision.exact:
            proved += 1
            deep = [rate(0, depth)[0] for depth in range(0, 600, 20)][-1]
            assert decision.value == pytest.approx(deep, abs=1e-4), seed
    assert 20 < proved < 80


@pytest.mark.parametrize("limit", [{"seconds": 600}, {"nodes": 10**9}])
def test_deepening_stops_once_it_is_exact(limit):
    for seed in range(20):
        game = random_game(Drawn, seed)
        decision, rate = Expectimax(guessed, **limit).decide(game), plain(game, None, game.player(0))
        assert (decision.value, decision.exact) == pytest.approx(rate(0, 99))
        assert [rate(0, decision.depth - less)[1] for less in (0, 1)] == [True, False]


@pytest.mark.parametrize("limit", [{"seconds": 0.02}, {"seconds": 1e-9}, {"nodes": 300}, {"nodes": 1}])
def test_a_search_that_is_cut_short_reports_its_last_whole_depth(limit):
    game = InterpretedPig(100)
    decision = Expectimax(EXAMPLE.lead, **limit).decide(game)
    assert decision.depth >= 1
    assert (decision.value, decision.exact) == pytest.approx(
        plain(game, EXAMPLE.lead, 0)(game.start(), decision.depth)
    )


class InterpretedPig(EXAMPLE.Pig):
    pass


def chances_at_pig(target):
    """The mover's chance to win, by the points kept, the other's, and those at stake."""
    wins = {(a, b, c): 0.0 for a in range(target) for b in range(target) for c in range(target - a)}
    change = 1
    while change > 1e-13:
        change = 0
        for a, b, c in reversed(wins):
            roll = (1 - wins[b, a, 0] + sum(wins.get((a, b, c + face), 1) for face in range(2, 7))) / 6
            best = max(roll, 1 - wins[b, a + c, 0]) if c else roll
            change, wins[a, b, c] = max(change, abs(best - wins[a, b, c])), best
    return wins


@pytest.mark.parametrize("pig", [InterpretedPig(10), EXAMPLE.Pig(24)])
def test_pig_agrees_with_value_iteration(pig):
    wins, session = chances_at_pig(pig.target), Expectimax().session(pig)
    for mover, points in enumerate([(0, 0, 0), (2, 7, 4), (0, 0, pig.target - 2), (5, 9, 0)]):
        decision = session.decide(EXAMPLE.Table(mover % 2, *points, False))
        assert decision.exact
        assert decision.value == pytest.approx(2 * wins[points] - 1, abs=1e-9)
        assert decision.value == pytest.approx(max(each.value for each in decision.options))


def test_one_kernel_serves_every_limit():
    options = [{}, {"seconds": 1}, {"seconds": 0.5}, {"depth": 2}, {"nodes": 9}, {"cutoff": 0.1}]
    assert len({shapes.shape_of(Expectimax(**each)) for each in options}) == 1


@pytest.mark.parametrize("pig", [InterpretedPig(6), EXAMPLE.Pig(6)])
def test_a_whole_game_is_solved_once(pig):
    wins, session = chances_at_pig(pig.target), Expectimax().session(pig)
    assert session.decide().nodes > 100
    later = session.decide(EXAMPLE.Table(0, 2, 3, 2, False))
    assert (later.nodes, later.exact) == (1, True)
    assert later.value == pytest.approx(2 * wins[2, 3, 2] - 1, abs=1e-9)
    session.begin(1)
    assert session.decide().nodes > 100


@pytest.mark.parametrize("depth", [None, 2, 5])
@pytest.mark.parametrize("players", [1, 2])
def test_a_win_is_not_put_off(both, depth, players):
    wait_or_walk = [(0, [0, 1]), (0, [0, 1, 2]), 1]
    decision = both(wait_or_walk, depth, players)
    assert (decision.line, decision.value) == ([1, 2], 1)


def test_a_loss_is_put_off(both):
    assert both([(0, [2, 1]), (1, [2]), -1], 4).action == 1


def test_a_certain_win_outranks_the_heuristic(both):
    by_either_face = [(0, [1, 2]), (1, [1], 1e9), (CHANCE, [(3, 0.5), (4, 0.5)]), (0, [1, 4]), 1]
    decision = both(by_either_face, 2)
    assert (decision.action, decision.value, decision.exact) == (1, 1, False)


def test_a_certain_loss_ranks_below_the_heuristic(both):
    assert both([(0, [1, 2, 3]), -1, (1, [1], -900), (1, [1], -500)], 1).action == 2


def test_alone_a_finished_game_is_only_its_score(both):
    assert both([(0, [1, 2]), 5, (0, [1], 50)], 1, players=1).action == 1


def test_endless_play_is_worth_nothing_and_is_not_proved(both):
    win_or_stand_off = [(0, [1]), (CHANCE, [(2, 0.5), (4, 0.5)]), (0, [5, 3]), (1, [4, 2]), 1, -1]
    decision = both(win_or_stand_off, None)
    assert (decision.value, decision.exact) == (0.5, False)


def test_chance_may_go_round_in_circles(both):
    roll_again = [(0, [1]), (CHANCE, [(1, 0.5), (2, 0.25), (3, 0.25)]), 2, 6]
    for depth in None, 2:
        decision = both(roll_again, depth, players=1)
        assert (decision.value, decision.exact) == (pytest.approx(4), depth is None)


def test_a_long_game_is_solved_whole(both):
    corridor = [(node % 2, [node + 1]) for node in range(20_000)] + [3]
    decision = both(corridor, None)
    assert (decision.value, decision.exact, len(decision.line)) == (3, True, 20_000)
    with pytest.raises(GameError, match="too long for that depth"):
        both(corridor, 10**6)


def test_an_endless_game_needs_a_limit(monkeypatch):
    class Counting(Drawn):
        def result(self, node, move):
            return node + 1

        def player(self, node):
            return 0

        def actions(self, node):
            return [0]

    monkeypatch.setattr(value_iteration, "MOST_BYTES", 10**6)
    with pytest.raises(GameError, match="Give Expectimax a depth"):
        Expectimax().decide(built(Counting, [0], players=1))


def test_unlikely_branches_are_cut_off(both):
    long_shot = [(0, [1]), (CHANCE, [(2, 0.01), (3, 0.99)]), (0, [4], 100), 0, 700]
    for cutoff, value, exact in (0.01, 7, True), (0.02, 1, False):
        decision = both(long_shot, 2, players=1, cutoff=cutoff)
        assert (decision.value, decision.exact) == (pytest.approx(value), exact)


def test_a_finished_game_has_no_action_and_chance_has_no_choice(both):
    decision = both([4], 3)
    assert (decision.action, decision.value, decision.exact) == (None, 4, True)
    with pytest.raises(GameError, match="Chance is to move"):
        both([(CHANCE, [(1, 1.0)]), 4], 3)


@pytest.mark.parametrize("depth", [None, 2, 3])
@pytest.mark.parametrize(
    ("nodes", "message"),
    [
        ([(0, [0, 1]), (CHANCE, [(2, 0.5), (2, 0.4)]), 1], "add up to 1"),
        ([(0, [0, 1]), (CHANCE, [(2, 1.5), (2, -0.5)]), 1], "0 or more"),
        ([(0, [0, 1]), (CHANCE, [(2, math.nan)]), 1], "add up to 1"),
        ([(0, [0, 1]), (1, [])], "gave nothing"),
        ([(0, [1]), (CHANCE, [(2, 1.0)]), (1, [])], "gave nothing"),
        ([(0, [])], "gave nothing"),
        ([(0, [1]), (2, [2]), 1], "MCTS plays any number"),
    ],
)
def test_a_faulty_game_is_a_clear_error(both, nodes, message, depth):
    with pytest.raises(GameError, match=message):
        both(nodes, depth)


def test_scores_and_guesses_must_be_numbers(both):
    with pytest.raises(GameError, match="finite"):
        both([(0, [1]), -math.inf], 1, players=1)
    with pytest.raises(GameError, match="NaN"):
        both([(0, [1]), (1, [0], math.nan)], 1)


def test_scores_must_be_opposed_but_need_not_cancel():
    class Points(Drawn):
        def score(self, node, player):
            return super().score(node, player) + 10

    class Shared(Drawn):
        def score(self, node, player):
            return super().score(node, 0)

    nodes = [(0, [1, 2]), (1, [2, 3]), 1, 2]
    assert Expectimax().decide(built(Points, nodes)).value == 11
    with pytest.raises(GameError, match=r"opposed.*MCTS"):
        Expectimax().decide(built(Shared, nodes))


def test_any_states_and_actions_will_do_with_a_score_for_one_player_alone():
    class Bet:
        def start(self):
            return "deciding"

        def player(self, state):
            return CHANCE if state == "bet" else 0

        def actions(self, state):
            return ["keep", "bet"]

        def outcomes(self, state):
            return {"win": 0.25, "lose": 0.75}.items()

        def result(self, state, action):
            return action

        def is_over(self, state):
            return state in ("keep", "win", "lose")

        def score(self, state, player):
            return [{"keep": 1, "win": 8, "lose": 0}[state]][player]

    decision = Expectimax().decide(Bet())
    assert (decision.line, decision.value, decision.exact, decision.depth) == (["bet"], 2, True, 2)


@pytest.mark.parametrize(
    "options", [{"depth": 0}, {"depth": 1.5}, {"seconds": -1}, {"nodes": 0}, {"cutoff": 2}, {"cutoff": None}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        Expectimax(**options)
