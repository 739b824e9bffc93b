"""A Sokoban level, and the checks that make a board one."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from ponder.core.errors import InputError
from ponder.core.files import tidy
from ponder.view.text import count

Square = tuple[int, int]  # (row, column), from (0, 0) at the top left

MAX_SIDE = 200
_STANDARD = str.maketrans("-_\N{NO-BREAK SPACE}pPbB", "   @+$*")
_UNKNOWN = re.compile(r"[^ #@+$*.]")


class BoardError(InputError):
    """A board that is no level. `row` indexes the rows as given, so a reader can name the line."""

    def __init__(self, cause: str, row: int | None = None) -> None:
        super().__init__(f"Invalid board: {cause}." if row is None else f"Board row {row + 1}: {cause}.")
        self.cause, self.row = cause, row


@dataclass(frozen=True)
class Level:
    """A starting position, cropped to what is drawn. Make one with `parse`, which checks it."""

    title: str
    height: int
    width: int
    walls: frozenset[Square]
    boxes: frozenset[Square]
    goals: frozenset[Square]
    player: Square

    @classmethod
    def parse(cls, text_or_rows: str | Iterable[str], title: str = "") -> "Level":
        """The level that one plain board shows, or an `InputError` that says what is wrong with it."""
        given = tidy(text_or_rows).split("\n") if isinstance(text_or_rows, str) else text_or_rows
        top, rows = _crop(given)
        found: dict[str, list[Square]] = {symbol: [] for symbol in "#@+$*."}
        for row, line in enumerate(rows):
            for column, symbol in enumerate(line):
                if symbol != " ":
                    found[symbol].append((row, column))

        players = sorted(found["@"] + found["+"])
        if not players:
            raise BoardError("there is no player (@ or +)")
        if len(players) > 1:
            raise BoardError(f"there are {len(players)} players, and a level needs one", top + players[1][0])
        boxes = frozenset(found["$"] + found["*"])
        goals = frozenset(found["."] + found["*"] + found["+"])
        level = cls(title, len(rows), max(map(len, rows)), frozenset(found["#"]), boxes, goals, players[0])

        # A row's two ends touch the outside, so the walk stops right at the gap in the wall.
        spans = [range(len(line) - len(line.lstrip()) + 1, len(line) - 1) for line in rows]
        for row, column in level._walk():
            if not 0 < row < level.height - 1 or column not in spans[row]:
                raise BoardError("the wall has a gap here, so the player can walk off the board", top + row)
        if len(boxes) != len(goals):
            raise BoardError(f"it has {count(len(boxes), 'box')} but {count(len(goals), 'goal')}")
        return level

    @cached_property
    def floor(self) -> frozenset[Square]:
        """The squares that the player could reach if there were no boxes."""
        return frozenset(self._walk())

    def text(self) -> str:
        """The board in standard XSB symbols, with no title and no final line end."""
        rows = ("".join(self._symbol((row, c)) for c in range(self.width)) for row in range(self.height))
        return "\n".join(row.rstrip() or "-" for row in rows)  # A blank line would end the board.

    def _symbol(self, square: Square) -> str:
        if square in self.walls:
            return "#"
        off_or_on_goal = "@+" if square == self.player else "$*" if square in self.boxes else " ."
        return off_or_on_goal[square in self.goals]

    def _walk(self) -> Iterable[Square]:
        queue, seen = [self.player], {self.player, *self.walls}
        for row, column in queue:
            yield row, column
            for square in (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1):
                if square not in seen and 0 <= square[0] < self.height and 0 <= square[1] < self.width:
                    seen.add(square)
                    queue.append(square)


def _crop(given: Iterable[str]) -> tuple[int, list[str]]:
    """The index of the first drawn row, and the rows from there in standard symbols, without margins."""
    rows = [row.translate(_STANDARD).rstrip() for row in given]
    drawn = [index for index, row in enumerate(rows) if row]
    if not drawn:
        raise BoardError("it is empty")
    margin = 0
    while {rows[index][margin] for index in drawn} in ({" "}, {"\t"}):
        margin += 1
    for index in drawn:
        if unknown := _UNKNOWN.search(rows[index], margin):
            what = "a tab of unknown width" if unknown[0] == "\t" else f"the unknown symbol {unknown[0]!r}"
            raise BoardError(f"column {unknown.start() + 1} holds {what}", index)
    rows = [row[margin:] for row in rows[drawn[0] : drawn[-1] + 1]]
    height, width = len(rows), max(map(len, rows))
    if max(height, width) > MAX_SIDE:
        raise BoardError(f"it is {width} wide and {height} high, and the limit is {MAX_SIDE} each way")
    return drawn[0], rows
