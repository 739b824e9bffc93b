"""Minimax: Connect Four solved beside Pascal Pons' C++, and a game with no hooks beside easyAI."""

import subprocess
from dataclasses import dataclass

import ponder
from benchmarks.harness import Row, best_of, timed
from ponder.worlds.connect4 import ConnectFour

SETS = {"L2_R2": 1000, "L1_R2": 200}
DEPTH, PEERS_DEPTH = 13, 8


def exact(options):
    game = ConnectFour()
    session = ponder.Minimax().session(game)
    session.decide(game.after("4433"))
    for name, count in SETS.items():
        lines = (options.data / "connect4" / f"Test_{name}").read_text("utf-8").splitlines()[:count]
        moves, scores = zip(*map(str.split, lines), strict=True)
        found, seconds = timed(
            lambda moves=moves: [session.decide(game.after(each), wants_line=False) for each in moves]
        )
        assert [each.value for each in found] == [*map(int, scores)]
        work, measured = (
            f"exact Connect Four, the first {count:,} of {name}",
            f"{seconds / count * 1000:.2f} ms each",
        )
        if not options.connect4_peer:
            yield Row(work, measured)
            continue
        theirs = _peer(options.connect4_peer, moves) - _peer(options.connect4_peer, [])
        peer = f"C++ {theirs / count * 1000:.2f} ms; Ponder is {theirs / seconds:.2f}x"
        yield Row(work, measured, "2x the C++", theirs >= 2 * seconds, peer)


def _peer(program, positions):
    text = "".join(f"{each}\n" for each in positions)
    return timed(lambda: subprocess.run([program], input=text, text=True, capture_output=True, check=True))[1]


def has_four(stones):
    for step in 1, 6, 7, 8:
        pairs = stones & stones >> step
        if pairs & pairs >> 2 * step:
            return True
    return False


@ponder.compiled
@dataclass(frozen=True)
class PlainFour:
    """As a user would write it: the stones of the player to move, all stones, and their number."""

    def start(self):
        return 0, 0, 0

    def actions(self, state):
        for column in range(7):
            if not state[1] >> 7 * column + 5 & 1:
                yield column

    def result(self, state, column):
        mine, taken, count = state
        return taken ^ mine, taken | taken + (1 << 7 * column), count + 1

    def player(self, state):
        return state[2] & 1

    def is_over(self, state):
        return state[2] == 42 or has_four(state[0] ^ state[1])

    def score(self, state, player):
        return has_four(state[0] ^ state[1]) * (-1 if player == self.player(state) else 1)


def centre(game, state, player):
    lead = (state[0] >> 21 & 63).bit_count() - ((state[0] ^ state[1]) >> 21 & 63).bit_count()
    return (lead if player == game.player(state) else -lead) / 10


def no_hooks(options):
    from easyAI import Negamax, TwoPlayerGame

    rules = PlainFour()

    class Peer(TwoPlayerGame):
        def __init__(self):
            self.states, self.current_player, self.nodes = [rules.start()], 1, 0

        def possible_moves(self):
            return list(rules.actions(self.states[-1]))

        def make_move(self, column):
            self.nodes += 1
            self.states.append(rules.result(self.states[-1], column))

        def unmake_move(self, column):
            self.states.pop()

        def is_over(self):
            return rules.is_over(self.states[-1])

        def scoring(self):
            state = self.states[-1]
            return -100 if has_four(state[0] ^ state[1]) else centre(rules, state, rules.player(state))

    def peer():
        game = Peer()
        Negamax(PEERS_DEPTH)(game)
        return game.nodes

    decision = min(
        (ponder.Minimax(centre, DEPTH).decide(rules) for _ in range(3)), key=lambda each: each.seconds
    )
    (nodes, seconds), rate = best_of(peer), decision.nodes / decision.seconds
    ratio, work = rate * seconds / nodes, "alpha-beta on a user's Connect Four, no hooks"
    peers = f"easyAI {nodes / seconds / 1000:.0f} k/s; Ponder is {ratio:.0f}x"
    yield Row(work, f"{rate / 1e6:.1f} M nodes/s", "20x easyAI", ratio >= 20, peers)
