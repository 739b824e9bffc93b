import dataclasses
import gc
import math
import pickle
from collections import Counter
from dataclasses import dataclass

import pytest

import ponder
from benchmarks.mcts import CompiledTicTacToe, TicTacToe
from ponder.agents.deciding_players import Deciding, DecidingInPlace
from ponder.agents.mcts import MCTS, sessions
from ponder.arena.episode import play
from ponder.core import chance
from ponder.core.errors import GameError, InputError
from ponder.core.game import CHANCE
from ponder.native import kernels
from ponder.worlds.connect4 import ConnectFour

C4 = ConnectFour()


class SlowConnectFour(ConnectFour):
    pass


@dataclass(frozen=True)
class RandomTree:
    """A state is a random word and a depth. Anyone may move next, so some move twice, and so does chance."""

    seed: int
    seats: int = 3
    luck: float = 0.3
    depth: int = 5
    scale: float = 1.0
    offset: float = 0.0

    def start(self):
        return self.seed, 0

    def player(self, state):
        is_chance = state[1] > 0 and chance.uniform(state[0], 10) < self.luck
        return CHANCE if is_chance else chance.below(state[0], 11, self.seats)

    def actions(self, state):
        for position, name in enumerate(("left", "middle", "right")):
            if position <= chance.below(state[0], 12, 3) or state[1] == 0:
                yield name

    def outcomes(self, state):
        share = chance.uniform(state[0], 13)
        yield "left", share
        yield "never", 0.0
        yield "right", 1 - share

    def result(self, state, action):
        return chance.word(state[0], len(action)), state[1] + 1

    def is_over(self, state):
        return state[1] == self.depth or (state[1] > 0 and chance.uniform(state[0], 14) < 0.15)

    def score(self, state, player):
        return self.offset + self.scale * chance.uniform(state[0], 20 + player)


@ponder.compiled
class FastTree(RandomTree):
    pass


class WinOrLose(RandomTree):
    def score(self, state, player):
        return (chance.below(state[0], 20, 3) - 1) * (1 - 2 * player)


class WithPoints(WinOrLose):
    def points(self, state, player):
        return (self.score(state, player) + 1) / 2


def recursion(game, state):
    """Each player's value."""
    if game.is_over(state):
        return [getattr(game, "points", game.score)(state, player) for player in range(game.seats)]
    if game.player(state) == CHANCE:
        below = [(recursion(game, game.result(state, each)), share) for each, share in game.outcomes(state)]
        return [sum(values[player] * share for values, share in below) for player in range(game.seats)]
    children = (recursion(game, game.result(state, action)) for action in game.actions(state))
    return max(children, key=lambda values: values[game.player(state)])


@dataclass
class Sketch:
    """A state is an ending's scores, or a player (or CHANCE) with a dict of what each move leads to."""

    root: tuple

    def at(self, moves):
        node = self.root
        for move in moves:
            node = node[1][move]
        return node

    def start(self):
        return ()

    def player(self, moves):
        return self.at(moves)[0]

    def actions(self, moves):
        return self.at(moves)[1]

    def outcomes(self, moves):
        return [(share, share) for share in self.at(moves)[1]]

    def result(self, moves, move):
        return (*moves, move)

    def is_over(self, moves):
        return isinstance(self.at(moves), list)

    def score(self, moves, player):
        return self.at(moves)[player]


@dataclass(frozen=True)
class Endless:
    """One player adds 0, 1 or 2 to a total."""

    width: int = 3

    def start(self):
        return 0

    def player(self, total):
        return 0

    def actions(self, total):
        return range(self.width)

    def result(self, total, added):
        return total + added

    def is_over(self, total):
        return False

    def score(self, total, player):
        return total


@ponder.compiled
class FastEndless(Endless):
    pass


GUIDES = {"heuristic": Endless.score, "rollout": lambda game, total, random: 2}


def board(text):
    return tuple(".XO".index(mark) for mark in text.replace(" ", ""))


def timeless(decision):
    return dataclasses.replace(decision, seconds=0)


def visits(decision):
    return sum(option.visits for option in decision.options)


@pytest.mark.parametrize(
    ("kind", "seats", "luck"),
    [
        *((FastTree, seats, luck) for seats in (1, 2, 3) for luck in (0.0, 0.4)),
        *((kind, 2, luck) for kind in (WinOrLose, WithPoints) for luck in (0.0, 0.3)),
    ],
)
def test_small_trees_are_proved_as_by_recursion(kind, seats, luck):
    for seed in range(30):
        game = kind(seed, seats, luck)
        start, decision = game.start(), MCTS(5000, seed=seed).decide(game)
        true = {
            each: recursion(game, game.result(start, each))[game.player(start)]
            for each in game.actions(start)
        }
        assert decision.exact
        assert decision.nodes < 400
        assert decision.value == pytest.approx(max(true.values())) == true[decision.action]
        assert all(
            each.value == pytest.approx(true[each.action])
            for each in decision.options
            if each.bound == "exact"
        )


@pytest.mark.parametrize("kind", [FastTree, WinOrLose, WithPoints])
def test_a_search_cut_short_claims_only_what_is_true(kind):
    claims = Counter()
    for seed in range(100):
        game = kind(seed, 2, seed % 2 * 0.3)
        start, decision = game.start(), MCTS(1 + seed % 30, seed=seed).decide(game)
        claims[decision.exact] += 1
        if decision.exact:
            assert decision.value == pytest.approx(recursion(game, start)[game.player(start)])
        for option in decision.options:
            if option.bound == "exact":
                true = recursion(game, game.result(start, option.action))[game.player(start)]
                assert option.value == pytest.approx(true)
    assert min(claims[True], claims[False]) > 5


def test_compiled_and_interpreted_searches_agree():
    for seed in range(5):
        fast, slow = (
            MCTS(300, seed=seed, trees=1 + seed % 3).decide(kind(seed, depth=14))
            for kind in (FastTree, RandomTree)
        )
        assert timeless(fast) == timeless(slow)
    fast, slow = MCTS(500, seed=1), MCTS(500, seed=1)
    twin = SlowConnectFour()
    for moves in "", "44", "4434":
        assert timeless(fast.decide(C4, C4.after(moves))) == timeless(slow.decide(twin, C4.after(moves)))


@pytest.mark.parametrize(("scale", "offset"), [(1e-6, 0.0), (1e6, 0.0), (1.0, 1e6), (3.0, -50.0)])
def test_the_scale_of_scores_does_not_matter(scale, offset):
    for seed in range(10):
        plain = MCTS(1000, seed=seed).decide(FastTree(seed, depth=20))
        scaled = MCTS(1000, seed=seed).decide(FastTree(seed, depth=20, scale=scale, offset=offset))
        assert scaled.action == plain.action
        assert (scaled.value - offset) / scale == pytest.approx(plain.value, abs=0.02)


@pytest.mark.parametrize("seed", range(10))
def test_it_takes_a_win_and_blocks_a_loss_with_few_simulations(seed):
    won = MCTS(1, seed=seed).decide(C4, C4.after("121212"))
    assert (won.action, won.value, won.exact, won.line) == (0, 1, True, [0])
    assert MCTS(8, seed=seed).decide(C4, C4.after("12121")).action == 0
    assert MCTS(1, seed=seed).decide(TicTacToe(), board("XX. OO. ...")).action == 2
    assert MCTS(7, seed=seed).decide(TicTacToe(), board("XX. .O. ...")).action == 2


@pytest.mark.parametrize("simulations", [6, 30, 1000])
def test_it_does_not_assume_that_the_opponent_helps(simulations):
    for seed in range(10):
        assert MCTS(simulations, seed=seed).decide(TicTacToe(), board("XO. .O. ..X")).action == 7


def test_a_lost_game_is_drawn_out():
    for seed in range(10):
        decision = MCTS(seed=seed).decide(TicTacToe(), board("XO. .X. ..."))
        assert (decision.action, decision.value, decision.exact) == (8, -1, True)


def test_tic_tac_toe_is_proved_a_draw():
    decision = MCTS(900_000, seed=0).decide(CompiledTicTacToe())
    assert (decision.value, decision.exact, len(decision.line)) == (0, True, 9)
    assert decision.nodes < 900_000


def test_an_unseen_ending_may_beat_a_win():
    prize = [10, -10]
    for _ in range(8):
        prize = (0, {"on": prize, "stop": [-1, 1]})
    game = Sketch((0, {"win": [1, -1], "on": prize}))
    hasty, patient = MCTS(1, seed=0).decide(game), MCTS(100, seed=0).decide(game)
    assert (hasty.action, hasty.exact) == ("win", False)
    assert (patient.action, patient.value, patient.exact) == ("on", 10, True)


def test_a_rare_outcome_is_not_waited_for():
    gamble = (CHANCE, {0.999999: [1], 0.000001: (0, {"a": [-3e6], "b": [-2e6]})})
    decision = MCTS(20, seed=0).decide(Sketch((0, {"gamble": gamble, "safe": [0]})))
    assert (decision.action, decision.exact, decision.line) == ("safe", True, ["safe"])


def test_a_decision_explains_itself():
    decision = MCTS(seed=0).decide(C4)
    assert (decision.action, decision.exact, decision.nodes, visits(decision)) == (3, False, 10_000, 10_000)
    assert decision.options[3][1:3] == (decision.value, "estimate")
    assert 0.5 < decision.value < 0.7
    assert decision.line[0] == 3
    assert len(decision.line) > 3


def test_one_simulation_and_a_finished_game():
    decision = MCTS(1).decide(C4)
    assert decision.nodes == decision.options[decision.action].visits == 1
    assert [option.bound for option in decision.options].count("unknown") == 6
    assert MCTS().decide(C4, C4.after("1212121")).action is None


def test_seeds():
    decider = MCTS(200)
    assert len({decider.decide(C4).value for _ in range(5)}) > 1
    assert len({MCTS(200, seed=seed).decide(C4).value for seed in (0, 1, -1, 2**80 + 5)}) > 2
    player, values = Deciding(decider, C4), []
    for seed in 1, 2, 1:
        player.begin(C4, C4.start(), seed)
        player.choose(C4, C4.start())
        values.append(player.decision.value)
    assert values[0] == values[2] != values[1]


@pytest.mark.parametrize("game", [C4, SlowConnectFour()])
def test_the_tree_is_reused_below_its_root(game):
    decider = MCTS(400, seed=3)
    first = decider.decide(game)
    later = game.result(game.result(game.start(), first.line[0]), first.line[1])
    second = decider.decide(game, later)
    assert visits(second) > second.nodes == 400
    assert timeless(decider.decide(game, later)) == timeless(second)
    assert timeless(decider.decide(game)) == timeless(first)
    assert visits(decider.decide(type(game)(), later)) == 400
    assert pickle.loads(pickle.dumps(decider)) == decider


def test_a_reused_tree_keeps_its_proofs_true():
    for seed in range(20):
        game, decider = FastTree(seed, depth=8), MCTS(40, seed=seed)
        state = game.start()
        while not game.is_over(state):
            action = "left"
            if game.player(state) != CHANCE:
                decision = decider.decide(game, state)
                action = decision.action
                if decision.exact:
                    assert decision.value == pytest.approx(recursion(game, state)[game.player(state)])
            state = game.result(state, action)


PRIZES = {"a": 1, "b": 2}


def test_a_changed_game_never_meets_an_old_tree(monkeypatch):
    decider, game = MCTS(50, seed=0), Sketch((0, {"on": (0, {"a": [1], "b": [2]})}))
    assert decider.decide(game).value == 2
    game.root[1]["on"][1]["a"][0] = 3
    assert decider.decide(game, ("on",)).value == 3
    monkeypatch.setattr(Sketch, "score", lambda self, moves, player: PRIZES[moves[-1]])
    assert decider.decide(game, ("on",)).value == 2
    monkeypatch.setitem(PRIZES, "a", 4)
    assert decider.decide(game, ("on",)).value == 4


def test_trees_go_with_their_decider():
    decider = MCTS(10)
    decider.decide(C4)
    key = id(decider)
    del decider
    gc.collect()
    assert key not in sessions._last_calls


def test_memory_is_bounded():
    session = MCTS(2000, seed=0, megabytes=0.05).session(SlowConnectFour())
    assert session.decide().nodes == 2000
    assert 100 < len(session._memory[0][0].states) < 200
    session = MCTS(300_000, seed=0, megabytes=1).session(C4)
    decision = session.decide()
    assert (decision.action, decision.nodes) == (3, 300_000)
    assert sum(block.size for block in session._memory._blocks.values()) < 4 * 2**20


@pytest.mark.parametrize(("simulations", "trees"), [(3000, None), (3001, 5), (1_000_000, None)])
def test_any_number_of_threads_gives_one_answer(simulations, trees):
    games = []
    for threads in (1, "all") if simulations > 10_000 else (1, 2, 3, 0):
        decider = MCTS(simulations, seed=7, threads=threads, trees=trees)
        games.append([timeless(decider.decide(C4, C4.after(moves))) for moves in ("", "44", "4433")])
    assert all(game == games[0] for game in games)
    assert games[0][0].nodes == visits(games[0][0]) == simulations
    assert games[0][2].exact


@pytest.mark.parametrize(("game", "threads"), [(Endless(), 1), (FastEndless(), 1), (FastEndless(), 2)])
def test_time_cuts_even_a_rollout(game, threads):
    decision = MCTS(seconds=0.05, rollout_moves=10**12, threads=threads, **GUIDES).decide(game)
    assert decision.action in range(3)
    assert decision.nodes == 0


def episode(game, player, seed):
    return play(game, player, game.start(), (seed, seed), 100)[0]


@pytest.mark.parametrize("trees", [1, 3])
def test_a_compiled_episode_chooses_as_a_session_does(trees):
    decider = MCTS(300, trees=trees)
    for seed in range(3):
        ending = kernels.run("an episode", episode, C4, DecidingInPlace(decider), seed)
        assert tuple(ending) == episode(C4, Deciding(decider, C4), seed)


def test_a_rollout_that_is_cut_is_worth_nothing():
    assert MCTS(20, seed=0).decide(Endless()).value == 0


def test_a_heuristic_takes_the_place_of_rollouts():
    decision = MCTS(100, seed=0, heuristic=Endless.score).decide(Endless(), 10**6)
    assert decision.action == 2
    assert 2 < decision.value - 10**6 < 20


@pytest.mark.parametrize("game", [Endless(), FastEndless()])
def test_a_rollout_policy_and_then_a_heuristic(game):
    assert 100 <= MCTS(1, seed=0, rollout_moves=50, **GUIDES).decide(game).value <= 104


def test_a_win_outranks_any_estimate():
    for estimate in -1000, 1000:
        decider = MCTS(50, seed=0, heuristic=lambda game, state, player, estimate=estimate: estimate)
        assert decider.decide(TicTacToe(), board("XX. OO. ...")).action == 2
        assert decider.decide(TicTacToe(), board("XX. .O. ...")).action == 2


def test_connect_fours_rollout_is_uniform():
    position = C4.after("111111444444")
    counts = Counter(C4.rollout(position, (step + 0.5) / 3500) for step in range(3500))
    assert counts == dict.fromkeys(C4.actions(position), 700)


@dataclass(frozen=True)
class Faulty:
    """A fault lies `at` some depth: in the tree, or where only rollouts go."""

    at: int
    width: int = 2
    shares: tuple = (0.5, 0.5)
    prize: float = 1.0

    def start(self):
        return 0

    def player(self, depth):
        return CHANCE if depth == self.at + 1 else 0

    def actions(self, depth):
        return range(self.width if depth == self.at else 2)

    def outcomes(self, depth):
        yield 0, self.shares[0]
        yield 1, self.shares[1]

    def result(self, depth, action):
        return depth + 1

    def is_over(self, depth):
        return depth > self.at + 1

    def score(self, depth, player):
        return self.prize


@ponder.compiled
class FastFaulty(Faulty):
    pass


@pytest.mark.parametrize("kind", [Faulty, FastFaulty])
@pytest.mark.parametrize("at", [0, 30])
@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"width": 0}, "gave nothing"),
        ({"shares": (0.5, 0.4)}, "add up to 1"),
        ({"shares": (1.5, -0.5)}, "0 or more"),
        ({"shares": (math.nan, 0.5)}, "add up to 1"),
        ({"prize": math.inf}, "finite"),
    ],
)
def test_faults_in_a_game(kind, at, fault, message):
    with pytest.raises(GameError, match=message):
        MCTS(5).decide(kind(at, **fault))


@pytest.mark.parametrize("game", [Endless(2), FastEndless(2)])
def test_an_illegal_rollout_is_an_error(game):
    with pytest.raises(GameError, match="rollout policy"):
        MCTS(5, **GUIDES).decide(game)


@pytest.mark.parametrize(
    ("option", "value"),
    [
        *(("simulations", 0), ("simulations", 1.5), ("seconds", -1), ("seed", "a"), ("rollout", 3)),
        *(("rollout_moves", -1), ("exploration", None), ("megabytes", 0), ("threads", "many"), ("trees", 99)),
    ],
)
def test_bad_options(option, value):
    with pytest.raises(InputError, match=option):
        MCTS(**{option: value})
