"""Tic-tac-toe. A state is the cells of the player to move and those of the other, as bits."""

import ponder
from ponder import Label, Picture, Piece, Target

LINES = (0o700, 0o070, 0o007, 0o444, 0o222, 0o111, 0o421, 0o124)


# fmt: off
@ponder.compiled
class TicTacToe:
    def start(self): return 0, 0
    def player(self, state): return (state[0] | state[1]).bit_count() % 2
    def actions(self, state): return (cell for cell in range(9) if not (state[0] | state[1]) >> cell & 1)
    def result(self, state, cell): return state[1], state[0] | 1 << cell
    def is_won(self, state): return any(state[1] & line == line for line in LINES)
    def is_over(self, state): return self.is_won(state) or state[0] | state[1] == 0o777
    def name(self, cell): return str(cell + 1)

    def score(self, state, player):
        return self.is_won(state) * (-1 if player == self.player(state) else 1)

    def marks(self, state):
        crosses, noughts = state[::-1] if self.player(state) else state
        return ["X" if crosses >> at & 1 else "O" if noughts >> at & 1 else str(at + 1) for at in range(9)]

    def show(self, state): return "\n".join(" ".join(self.marks(state)[at : at + 3]) for at in (0, 3, 6))

    def picture(self, state):
        cells = [(*divmod(at, 3), mark) for at, mark in enumerate(self.marks(state))]
        stones = [Piece(*at, "first" if mark == "X" else "second") for *at, mark in cells if mark in "XO"]
        free = [cell for cell in cells if cell[2].isdigit()]
        labels, targets = [Label(*cell) for cell in free], [Target(*cell) for cell in free]
        return Picture([["floor"] * 3] * 3, stones, labels, targets=targets)
