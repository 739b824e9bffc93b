"""Solutions in LURD notation. `replay` checks answers, so it shares nothing with the solvers."""

import re
from dataclasses import dataclass

from ponder.core.errors import InputError
from ponder.view.text import count
from ponder.worlds.sokoban.level import Level
from ponder.worlds.sokoban.runlength import expand

MAX_MOVES = 10_000_000

_STEPS = {"l": (0, -1, "left"), "u": (-1, 0, "up"), "r": (0, 1, "right"), "d": (1, 0, "down")}
_NO_MOVE = re.compile(r"[^lurdLURD0-9()*\s]")
_UNSUPPORTED = {
    **dict.fromkeys("[]", "marks a jump of reverse play, and only forward solutions can be read"),
    **dict.fromkeys("{}", "marks a change of player, and a level has only one"),
}


@dataclass(frozen=True)
class Replay:
    """What came of playing some moves. After an illegal move, the fields cover those before it."""

    solved: bool
    moves: int
    pushes: int
    lurd: str  # upper case exactly where a box was pushed
    message: str  # why it is no solution; empty if it is one


def decode_moves(text: str) -> str:
    """One letter for each move in `text`, in the case it was written in.

    The `*` that marks where a saved game stood is dropped, and the moves after it are kept.
    """
    if stray := _NO_MOVE.search(text):
        line = text.count("\n", 0, stray.start()) + 1
        column = stray.start() - text.rfind("\n", 0, stray.start())
        cause = _UNSUPPORTED.get(stray[0], "is not a move (l, u, r or d)")
        raise InputError(f"Line {line}, column {column} of the moves: {stray[0]!r} {cause}.")
    try:
        # Lines wrap even in the middle of a count, so they are joined first.
        return expand("".join(text.replace("*", "").split()), MAX_MOVES)
    except InputError as error:
        raise InputError(f"Cannot read the list of moves: {error}.") from None


def replay(level: Level, moves: str) -> Replay:
    """Play `moves` (any text that `decode_moves` reads, in any case) and judge the final position."""
    boxes, (row, column) = set(level.boxes), level.player
    played: list[str] = []
    pushes, message = 0, ""
    for letter in decode_moves(moves).lower():
        down, right, direction = _STEPS[letter]
        ahead, beyond = (row + down, column + right), (row + 2 * down, column + 2 * right)
        pushing = ahead in boxes
        if ahead in level.walls or (pushing and (beyond in level.walls or beyond in boxes)):
            obstacle = "another box" if pushing and beyond in boxes else "a wall"
            message = (
                f"Move {len(played) + 1} ({direction}, from row {row + 1}, column {column + 1}) "
                f"{'pushes a box' if pushing else 'walks'} into {obstacle}."
            )
            break
        if pushing:
            boxes.remove(ahead)
            boxes.add(beyond)
            pushes += 1
        played.append(letter.upper() if pushing else letter)
        row, column = ahead
    if not message and (astray := len(boxes - level.goals)):
        verb = "is" if astray == 1 else "are"
        message = f"{count(astray, 'box')} {verb} still off goal after {count(len(played), 'move')}."
    return Replay(not message, len(played), pushes, "".join(played), message)
