"""Kalah: sow a pit's seeds. Ending in your store earns a turn, and in your empty pit a capture."""

from dataclasses import dataclass

import ponder


@dataclass(frozen=True)
class Board:
    holes: tuple[int, ...]  # the mover's pits and store, then the other's
    mover: int = 0


@ponder.compiled
@dataclass(frozen=True)
class Kalah:
    """Sow seeds, and gather the most in your store."""

    pits: int = 6
    seeds: int = 4

    def start(self):
        return Board(((self.seeds,) * self.pits + (0,)) * 2)

    def player(self, board):
        return board.mover

    def actions(self, board):
        return [pit for pit in range(self.pits) if board.holes[pit]]

    def result(self, board, pit):
        holes, store = list(board.holes), self.pits
        hand, holes[pit] = holes[pit], 0
        for _ in range(hand):
            pit = (pit + 1) % (len(holes) - 1)  # the last hole is the other's store, which is passed over
            holes[pit] += 1
        if pit == store:
            return Board(tuple(holes), board.mover)
        facing = 2 * store - pit
        if pit < store and holes[pit] == 1 and holes[facing]:
            holes[store] += 1 + holes[facing]
            holes[pit] = holes[facing] = 0
        return Board(tuple(holes[store + 1 :] + holes[: store + 1]), 1 - board.mover)

    def is_over(self, board):
        return not any(board.holes[: self.pits]) or not any(board.holes[self.pits + 1 : -1])

    def score(self, board, player):
        """The lead in seeds. At the end each player keeps those that are on their own side."""
        margin = sum(board.holes[: self.pits + 1]) - sum(board.holes[self.pits + 1 :])
        return margin if player == board.mover else -margin

    def name(self, pit):
        return f"pit {pit + 1}"

    def show(self, board):
        """The mover's side is below, with its store on the right."""
        mine, theirs = board.holes[: self.pits + 1], board.holes[: self.pits : -1]
        return "".join(f"{n:3}" for n in theirs) + "\n   " + "".join(f"{n:3}" for n in mine)

    def picture(self, board):
        """Player 0 has the bottom row, and the store on the right."""
        bottom = [(1, 1 + at) for at in range(self.pits + 1)]
        top = [(0, self.pits - at) for at in range(self.pits + 1)]
        cells = top + bottom if board.mover else bottom + top
        row = ["floor"] * self.pits
        return ponder.Picture(
            tiles=[["goal", *row, ""], ["", *row, "goal"]],
            pieces=tuple(ponder.Piece(*cells[at], "tile", str(n)) for at, n in enumerate(board.holes) if n),
            targets=tuple(ponder.Target(*cells[pit], self.name(pit)) for pit in self.actions(board)),
            caption="" if self.is_over(board) else f"The {('bottom', 'top')[board.mover]} row is to move",
        )


def stores(game, board, player):
    """The lead in the stores alone."""
    lead = board.holes[game.pits] - board.holes[-1]
    return lead if player == board.mover else -lead
