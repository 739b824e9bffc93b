"""MCTS: its speed and its play beside OpenSpiel's C++, and a user's game with no hooks."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import ponder
from benchmarks.harness import REPEATS, Row
from ponder.agents.mcts import MCTS
from ponder.worlds.connect4 import ConnectFour

GAMES, MOVE_SECONDS = 200, 0.01
PEER_EXPLORATION, PEER_MEGABYTES = 2.0, 1000  # as in OpenSpiel's examples
LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))
FIRST_DECISION = """
import time
from benchmarks.mcts import MCTS, CompiledTicTacToe
started = time.process_time(); MCTS(1).decide(CompiledTicTacToe()); print(time.process_time() - started)
"""


@dataclass(frozen=True)
class TicTacToe:
    def start(self):
        return (0,) * 9

    def actions(self, board):
        for cell in range(9):
            if board[cell] == 0:
                yield cell

    def player(self, board):
        return (9 - board.count(0)) % 2

    def result(self, board, cell):
        return ponder.replace(board, cell, self.player(board) + 1)

    def winner(self, board):
        for a, b, c in LINES:
            if board[a] != 0 and board[a] == board[b] == board[c]:
                return board[a]
        return 0

    def is_over(self, board):
        return self.winner(board) != 0 or 0 not in board

    def score(self, board, player):
        winner = self.winner(board)
        return 0 if winner == 0 else 1 if winner == player + 1 else -1


@ponder.compiled
class CompiledTicTacToe(TicTacToe):
    pass


def cpu_timed(work):
    started = time.process_time()
    return work(), time.process_time() - started


def rate(game, simulations):
    """Simulations a second, each time in a new tree."""
    session, rates = MCTS(simulations).session(game), []
    for seed in range(1 + REPEATS):
        session.begin(seed)
        decision, seconds = cpu_timed(session.decide)
        rates.append(decision.nodes / seconds)
    return max(rates)


def peer(simulations, seed):
    import pyspiel

    game, evaluator = pyspiel.load_game("connect_four"), pyspiel.RandomRolloutEvaluator(1, seed)
    bot = pyspiel.MCTSBot(game, evaluator, PEER_EXPLORATION, simulations, PEER_MEGABYTES, True, seed, False)
    return bot, game.new_initial_state()


def peer_rate(simulations):
    bot, start = peer(simulations, 0)
    return simulations / min(cpu_timed(lambda: bot.step(start))[1] for _ in range(REPEATS))


def speed(options):
    for simulations in 20_000, 100_000, 500_000:
        ours, theirs = rate(ConnectFour(), simulations), peer_rate(simulations)
        yield Row(
            f"MCTS: Connect Four from the start, {simulations:,} simulations",
            f"{ours / 1e6:.2f} M/s, {ours / theirs:.1f}x",
            "2 M/s, 12x",
            ours >= max(2e6, 12 * theirs),
            f"OpenSpiel's C++: {theirs / 1e3:.0f} k/s",
        )


def match(decider, peer_simulations, games):
    """Our points in each game, and each side's CPU seconds a move."""
    game, points, clocks = ConnectFour(), [], ([], [])
    session = decider.session(game)
    for number in range(games):
        (bot, twin), position, seat = peer(peer_simulations, number), game.start(), number % 2
        session.begin(number)
        while not game.is_over(position):
            is_peers = game.player(position) != seat
            started = time.process_time()
            column = bot.step(twin) if is_peers else session.decide(position).action
            clocks[is_peers].append(time.process_time() - started)
            position = game.result(position, column)
            twin.apply_action(column)
        points.append(game.points(position, seat))
    return points, [sum(clock) / len(clock) for clock in clocks]


def strength(options):
    """Each side runs as many simulations a move as it can from the start in MOVE_SECONDS of CPU time."""
    ours, theirs = int(rate(ConnectFour(), 20_000) * MOVE_SECONDS), int(peer_rate(1000) * MOVE_SECONDS)
    points, seconds = match(MCTS(ours), theirs, GAMES)
    share, results = sum(points) / GAMES, "/".join(str(points.count(each)) for each in (1, 0.5, 0))
    yield Row(
        f"its points against that peer with its solver, in {GAMES} games at equal time",
        f"{share:.1%} (won/drawn/lost {results}); {ours:,} simulations, {seconds[0] * 1000:.1f} ms a move",
        "80%",
        share >= 0.8,
        f"{theirs:,} simulations, {seconds[1] * 1000:.1f} ms a move",
    )


def users_game(options):
    fast, slow = rate(CompiledTicTacToe(), 10_000), rate(TicTacToe(), 10_000)
    measured = f"{fast / 1e6:.2f} M/s compiled, {slow / 1e3:.1f} k/s interpreted"
    yield Row("MCTS: tic-tac-toe on a tuple, with no hooks, 10,000 simulations", measured)
    with tempfile.TemporaryDirectory() as cache:
        ran = subprocess.run(
            [sys.executable, "-c", FIRST_DECISION],
            capture_output=True,
            check=True,
            cwd=Path(__file__).parents[1],
            env=os.environ | {"PONDER_CACHE": cache},
        )
    yield Row("its first compile", f"{float(ran.stdout):.1f} s")
