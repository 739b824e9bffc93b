"""Sliding-tile boards: what makes one valid, which goals it can reach, and seeded scrambles."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from ponder.core.errors import InputError, unknown

Size = tuple[int, int]  # (3, 4): three rows of four columns

BLANK = 0
SIDES = range(2, 9)
USUAL_GOALS = ("blank-last", "blank-first")
STEPS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}
OPPOSITE = {"U": "D", "D": "U", "L": "R", "R": "L"}


@dataclass(frozen=True)
class Board:
    """A rectangle of tiles, listed row by row, with 0 for the blank."""

    rows: int
    columns: int
    tiles: tuple[int, ...]

    def __post_init__(self) -> None:
        check_size(self.rows, self.columns)
        object.__setattr__(self, "tiles", tuple(self.tiles))
        shape, cells = f"{self.rows}x{self.columns}", self.rows * self.columns
        if len(self.tiles) != cells:
            raise InputError(f"A {shape} board has {cells} tiles with the blank, not {len(self.tiles)}.")
        if not is_permutation(self.tiles):
            raise InputError(
                f"A {shape} board holds 1 to {cells - 1} and a blank (0 or _), once each. "
                + _faults(self.tiles)
            )

    def text(self) -> str:
        """Aligned rows, with `_` for the blank."""
        width = len(str(len(self.tiles) - 1))
        cells = [str(tile or "_").rjust(width) for tile in self.tiles]
        return "\n".join(" ".join(cells[at : at + self.columns]) for at in range(0, len(cells), self.columns))


def check_size(rows: int, columns: int) -> None:
    """Refuse a rectangle that is too small or too large."""
    if rows not in SIDES or columns not in SIDES:
        raise InputError(f"A board has {SIDES[0]} to {SIDES[-1]} rows and columns, not {rows}x{columns}.")


def is_permutation(tiles: Sequence[object]) -> bool:
    """Whether the n tiles are 0 to n-1 in some order."""
    return set(tiles).issuperset(range(len(tiles)))


def usual_goal(name: str, rows: int, columns: int) -> Board:
    """The tiles in order, with the blank after them ("blank-last") or before ("blank-first")."""
    if name not in USUAL_GOALS:
        raise unknown("goal", name, USUAL_GOALS)
    check_size(rows, columns)
    numbered = range(1, rows * columns)
    return Board(rows, columns, (*numbered, BLANK) if name == "blank-last" else (BLANK, *numbered))


def can_reach(board: Board, goal: Board) -> bool:
    """Whether some sequence of moves turns `board` into `goal`."""
    if (board.rows, board.columns) != (goal.rows, goal.columns):
        raise InputError(
            f"The board is {board.rows}x{board.columns}, but the goal is {goal.rows}x{goal.columns}."
        )
    return _parity(board) == _parity(goal)


def why_unsolvable(board: Board, goal: Board) -> str:
    """The message for a board that cannot reach `goal`. It names the usual goals that are in reach."""
    usual = {name: usual_goal(name, board.rows, board.columns) for name in USUAL_GOALS}
    target = next((f"the goal {name}" for name in usual if usual[name] == goal), "the given goal")
    reachable = " or ".join(name for name in usual if can_reach(board, usual[name]))
    advice = (
        f"It can reach the goal {reachable}."
        if reachable
        else "It can reach neither usual goal; check for two swapped tiles."
    )
    return f"This board cannot reach {target}: their parities differ, and no move changes that. {advice}"


def scramble(goal: Board, seed: int, moves: int | None = None) -> Board:
    """A board drawn uniformly from all that can reach `goal`, or the end of a walk of `moves` from it.

    The walk never undoes its last move.
    """
    # Python promises the same sequence in every version for `random()` alone, not for `shuffle` or `choice`.
    draw = random.Random(seed).random
    tiles = list(goal.tiles)
    if moves is None:
        for cell in range(len(tiles) - 1, 0, -1):
            _swap(tiles, cell, int(draw() * (cell + 1)))
        if not can_reach(replace(goal, tiles=tuple(tiles)), goal):
            # This swap pairs each unsolvable board with one solvable board, so the draw stays uniform.
            _swap(tiles, tiles.index(1), tiles.index(2))
    elif moves < 0:
        raise InputError(f"A scramble takes 0 moves or more, not {moves}.")
    else:
        blank, back = tiles.index(BLANK), ""
        for _ in range(moves):
            onward = [(move, cell) for move, cell in exits(goal, blank).items() if move != back]
            move, cell = onward[int(draw() * len(onward))]
            _swap(tiles, blank, cell)
            blank, back = cell, OPPOSITE[move]
    return replace(goal, tiles=tuple(tiles))


def slide(board: Board, moves: str) -> Board:
    """The board after `moves`, each one of U, D, L and R: the way the blank goes."""
    tiles = list(board.tiles)
    blank = tiles.index(BLANK)
    for number, move in enumerate(moves, 1):
        if move not in STEPS:
            raise InputError(f"Move {number} is {move!r}, but a move is U, D, L or R.")
        cell = exits(board, blank).get(move)
        if cell is None:
            raise InputError(f"Move {number} ({move}) takes the blank off the board.")
        _swap(tiles, blank, cell)
        blank = cell
    return replace(board, tiles=tuple(tiles))


def exits(board: Board, cell: int) -> dict[str, int]:
    """The cell that each legal move leads to."""
    row, column = divmod(cell, board.columns)
    return {
        move: cell + down * board.columns + right
        for move, (down, right) in STEPS.items()
        if 0 <= row + down < board.rows and 0 <= column + right < board.columns
    }


def _parity(board: Board) -> int:
    """What no move changes: a move is one swap, and also takes the blank one step."""
    tiles, swaps = list(board.tiles), 0
    for cell in range(len(tiles)):
        while tiles[cell] != cell:
            _swap(tiles, cell, tiles[cell])
            swaps += 1
    row, column = divmod(board.tiles.index(BLANK), board.columns)
    return (swaps + row + column) % 2


def _swap(tiles: list[int], first: int, second: int) -> None:
    tiles[first], tiles[second] = tiles[second], tiles[first]


def _faults(tiles: tuple[int, ...]) -> str:
    counts, wanted = Counter(tiles), range(len(tiles))
    faults = {
        "Missing": [tile for tile in wanted if tile not in counts],
        "Repeated": [tile for tile in wanted if counts[tile] > 1],
        "Out of range": [tile for tile in counts if tile not in wanted],
    }
    return " ".join(f"{fault}: {_listed(found)}." for fault, found in faults.items() if found)


def _listed(tiles: Iterable[int]) -> str:
    return ", ".join("the blank" if tile == BLANK else repr(tile) for tile in tiles)
