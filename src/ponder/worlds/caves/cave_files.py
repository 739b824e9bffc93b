"""The cave files of `wumpus`.

4 4     columns and rows
0 2     the wumpus's x and y
1 2     the gold's
1       the number of pits
2 0     x and y of each
"""

import io
import re
import reprlib
from collections.abc import Iterator
from pathlib import Path

from ponder.core.errors import InputError
from ponder.core.files import read_rows
from ponder.worlds.caves.cave import LONGEST_SIDE, Cave, build, contents
from ponder.worlds.caves.terms import START, Room
from ponder.worlds.episodes import Map

MOST_PITS = LONGEST_SIDE**2
COMMENT = re.compile("#|//|```")
FIELD = re.compile(r"""[^\s,;|"'()\[\]]+""")
TIMES = re.compile(r"(?<=\d)\s?[xX\u00d7]\s?(?=\d)")  # as in 4x4
WHOLE_NUMBER = re.compile(r"[-+]?\d{1,18}")
DIGIT = re.compile(r"\d")
LETTER = re.compile(r"[^\W\d_]")
SCENARIO_KEY = re.compile(r"""\b(grid|luke|wampa)["']?\s*[:=]\s*[\[(]""", re.IGNORECASE)


def read(reference: str) -> list[Map]:
    """The one cave in a file."""
    path = Path(reference)
    return [Map(path.stem, parse(read_rows(path), reference))]


def write(cave: Cave) -> str:
    size, wumpus, gold, pits = contents(cave)
    if wumpus is None:
        raise InputError("A cave file cannot hold a cave that has no wumpus.")
    rows = [size, wumpus, gold, (len(pits),), *pits]
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def parse(text: str, source: str) -> Cave:
    """The cave in a file's text. Errors call the file `source`."""
    if "{" in text and SCENARIO_KEY.search(text):
        raise InputError(f"{source}: this is a scenario of the world `wampa`, not a cave of `wumpus`.")
    lines = _Lines(text, source)
    width, height = lines.pair("the size (columns rows)")
    if not (1 <= width <= LONGEST_SIDE and 1 <= height <= LONGEST_SIDE):
        raise lines.error(f"a cave has 1 to {LONGEST_SIDE} rooms a side, not {width}x{height}.")

    def is_inside(room: Room) -> bool:
        return 0 <= room[0] < width and 0 <= room[1] < height

    def room_of(feature: str, *, is_hazard: bool, may_be_outside: bool = False) -> Room:
        x, y = room = lines.pair(f"{feature} (x y)")
        if is_hazard and room == START:
            raise lines.error(f"{feature} is on the start, (0,0), which cannot hold a hazard.")
        if not (may_be_outside or is_inside(room)):
            raise lines.error(f"{feature} at ({x},{y}) is outside the {width}x{height} cave. Count from 0.")
        return room

    wumpus, gold = room_of("the wumpus", is_hazard=True), room_of("the gold", is_hazard=False)
    (count,) = lines.numbers("the number of pits", 1)
    if not 0 <= count <= MOST_PITS:
        raise lines.error(f"the number of pits must be 0 to {MOST_PITS}, not {count}.")
    # The course's generator swaps x and y, and its program ignores the pits that then miss the board.
    pits = [room_of(f"pit {n + 1} of {count}", is_hazard=True, may_be_outside=True) for n in range(count)]
    if any(DIGIT.search(fields[0]) for fields in lines.rows):  # any other line is a remark
        raise lines.error(f"extra data: the number of pits is {count}, and a file holds one cave.")
    return build((width, height), wumpus, gold, filter(is_inside, pits))


def is_cave_file(text: str) -> bool:
    """Whether the text starts as a cave file does."""
    lines = _Lines(text, "")
    try:
        for count in 2, 2, 2, 1:
            lines.numbers("", count)
    except InputError:
        return False
    return True


class _Lines:
    """Hands out the lines that hold data, and knows where the last one stood."""

    def __init__(self, text: str, source: str) -> None:
        self.source, self.number, self.rows_read = source, 0, 0
        self.doubt = ""
        self.rows = self._rows(text)

    def _rows(self, text: str) -> Iterator[list[str]]:
        has_begun = False
        for number, whole_line in enumerate(io.StringIO(text, newline=None), 1):
            line = COMMENT.split(whole_line, maxsplit=1)[0]
            if not has_begun:
                line = TIMES.sub(" ", line)
                is_title = LETTER.search(line) or not DIGIT.search(line)
                if is_title:
                    fields = FIELD.findall(whole_line)
                    if len(fields) == 2 and DIGIT.search(whole_line):  # perhaps a mistyped size
                        self.doubt = f" Line {number}, {reprlib.repr(' '.join(fields))}, was read as a title."
                    continue
            if fields := FIELD.findall(line):
                has_begun, self.number = True, number
                self.rows_read += 1
                yield fields

    def numbers(self, what: str, count: int) -> list[int]:
        fields = next(self.rows, [])
        if not fields and not self.number:
            raise InputError(f"{self.source}: no cave here. One starts with its columns and rows, as in 4 4.")
        if not fields:
            raise self.error(f"the file ends here, without {what}.")
        if len(fields) != count or not all(map(WHOLE_NUMBER.fullmatch, fields)):
            wanted = "one whole number" if count == 1 else "two whole numbers"
            raise self.error(f"expected {wanted} for {what}, not {reprlib.repr(' '.join(fields))}.")
        return [int(field) for field in fields]

    def pair(self, what: str) -> tuple[int, int]:
        first, second = self.numbers(what, 2)
        return first, second

    def error(self, cause: str) -> InputError:
        doubt = self.doubt if self.rows_read <= 3 else ""  # a lost first line shows by the third
        return InputError(f"{self.source}:{self.number}: {cause}{doubt}")
