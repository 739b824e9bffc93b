"""Finding boards in text with no header: grids, and lists of one board a line.

Every board holds 0 to n-1 once each. That tells how many boards a stack of rows holds, and which numbers
on a line are tiles rather than an id or a length.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from ponder.core.files import double_spacing
from ponder.worlds.npuzzle.board import SIDES, Size, is_permutation
from ponder.worlds.npuzzle.notation import MOST_RUN_TOGETHER, ROW_END, WORD, Rows, number, split_rows

CELL_COUNTS = frozenset(rows * columns for rows in SIDES for columns in SIDES)

_COMMENT = re.compile(r"(?:#(?![0-9])|//).*")
_MILLIONS = re.compile(r"(?<=\s)[0-9]{1,3}(?:,[0-9]{3}){2,5}(?!\S)")  # node counts in published lists
_FIELD = re.compile(r'"[^"]*"|[^,;\t"]+')
_RUN_TOGETHER = re.compile(r"(?<![\w/|.-])(?:[0-9_]{4,10}|[0-9_]{2,5}(?:[/|][0-9_]{2,5}){1,4})(?![\w/|.-])")
_DIGIT_ROW = re.compile(r"[0-9_]{2,5}")


class Found(NamedTuple):
    """The place and words of one board, not yet checked."""

    line: int
    name: str
    rows: Rows
    size: Size | None = None
    doubt: str = ""  # why the words cannot be trusted to be the board


class Line(NamedTuple):
    """A line that holds tiles."""

    place: int
    text: str
    words: list[str]
    numbers: list[int | None]


class Margins(NamedTuple):
    """How many numbers stand before and after the tiles on a line: (1, 1) for an id and a length."""

    before: int
    after: int


def holds_tiles(text: str) -> bool:
    """Whether a line is a board or a row of one, even a faulty one, rather than a title."""
    return _line(0, text) is not None


def find_in_text(texts: list[str], size: Size | None) -> list[Found]:
    """Every grid and one-line board, in file order."""
    found: list[Found] = []
    listed: list[tuple[Line, Size | None]] = []
    for block, stated in _blocks(texts):
        height = _height(block)
        if height == 1:
            listed += [(line, stated) for line in block]
        elif len(block) % height:
            doubt = f"These {len(block)} rows do not split into equal boards. Put empty lines between boards."
            found.append(Found(block[0].place, "", [], doubt=doubt))
        else:
            for top in range(0, len(block), height):
                rows = [line.words for line in block[top : top + height]]
                found.append(Found(block[top].place, "", rows, stated))
    readings = [_readings(line, stated or size) for line, stated in listed]
    votes = Counter(margins for options in readings for margins in options)
    # The widest margins come last, so that a tie goes to the larger board.
    ranked = sorted(votes, key=lambda margins: (-votes[margins], sum(margins)))
    usual = {margins: votes[margins] for margins in ranked}
    for (line, stated), options in zip(listed, readings, strict=True):
        found.append((_delimited(line) or _one_line(line, options, usual))._replace(size=stated))
    return sorted(found, key=lambda board: board.line)


def _line(place: int, text: str) -> Line | None:
    text = _MILLIONS.sub(lambda count: count[0].replace(",", ""), _COMMENT.sub("", text))
    if len(WORD.findall(text)) <= SIDES[-1]:
        text = _RUN_TOGETHER.sub(_spread, text)
    words = WORD.findall(text)
    numbers = list(map(number, words))
    tiles = _small(numbers)
    is_mostly_tiles = tiles >= min(8, max(2, len(words) // 2 + 1))
    is_mistyped_row = len(words) > 1 and tiles > 0 and numbers[0] is not None and max(map(len, words)) <= 2
    return Line(place, text, words, numbers) if is_mostly_tiles or is_mistyped_row else None


def _spread(match: re.Match[str]) -> str:
    """Part run-together tiles. A year or a count is shorter, or has more repeats than a slip would make."""
    digits = [number(digit) for digit in match[0] if digit not in "/|"]
    has_one_slip = len(digits) >= 8 and len(set(digits)) >= len(digits) - 1
    is_board = len(digits) <= MOST_RUN_TOGETHER and (has_one_slip or is_permutation(digits))
    return " ".join(match[0]) if is_board else match[0]


def _small(numbers: list[int | None]) -> int:
    """How many of `numbers` could be taken for tiles."""
    return sum(value is not None and value < 100 for value in numbers)


def _blocks(texts: list[str]) -> Iterator[tuple[list[Line], Size | None]]:
    """Runs of like lines, each with the size that is stated above it."""
    texts = [text.strip() for text in texts]
    spacing = double_spacing(texts, _is_grid_row)
    kept = [(at + 1, text) for at, text in enumerate(texts) if at not in spacing]
    digit_rows = [False, *(bool(_DIGIT_ROW.fullmatch(text)) for _, text in kept), False]
    lines = [
        _line(place, " ".join(text) if digit_rows[at] and sum(digit_rows[at - 1 : at + 2]) > 1 else text)
        for at, (place, text) in enumerate(kept, 1)
        if not text or text.strip("+-=| ")  # the rules of a drawn frame do not end a grid
    ]
    runs: list[list[Line]] = []
    for is_tiles, run in groupby(lines, key=bool):
        if is_tiles:
            # A lone pair of numbers is the size of what follows, even across an empty line.
            is_size = runs and len(runs[-1]) == 1 and len(runs[-1][0].words) == 2
            runs.append([*(runs.pop() if is_size else []), *filter(None, run)])
    for joined in runs:
        for block, size in _sized(joined):
            for _, group in groupby(block, key=lambda line: len(line.words) > SIDES[-1]):
                alike = list(group)
                parts = [list(part) for _, part in groupby(alike, key=lambda line: len(line.words))]
                # A change of width starts a new grid only between whole grids; otherwise it is a slip.
                is_mixed = all(len(part) > 1 and any(0 in line.numbers for line in part) for part in parts)
                yield from ((part, size) for part in (parts if is_mixed else [alike]))


def _is_grid_row(text: str) -> bool:
    line = _line(0, " ".join(text) if len(text) > 2 and _DIGIT_ROW.fullmatch(text) else text)
    return line is not None and len(line.words) <= SIDES[-1]


def _sized(lines: list[Line]) -> Iterator[tuple[list[Line], Size | None]]:
    """Split at lines such as "3 4" that give the size of what follows."""
    start, size = 0, None
    for at, line in enumerate(lines[:-1]):
        if len(line.numbers) == 2:
            rows, columns = (value or 0 for value in line.numbers)
            below = len(lines[at + 1].words)
            # Above a grid two wide, it could be a row: only the count of rows tells.
            is_size = below > 2 or (at == 0 and len(lines) == rows + 1 and _repeats(lines))
            if rows in SIDES and columns in SIDES and below in (columns, rows * columns) and is_size:
                yield lines[start:at], size
                start, size = at + 1, (rows, columns)
    yield lines[start:], size


def _repeats(lines: list[Line]) -> bool:
    return not is_permutation([value for line in lines for value in line.numbers])


def _height(block: list[Line]) -> int:
    """How many lines each board of a block takes."""
    if len(block[0].words) > SIDES[-1]:
        return 1 if _repeats(block) else len(block)
    counts = Counter(value for line in block for value in line.numbers)
    # All boards have the tiles 0 to 3. The median of their counts survives a slip.
    boards = max(1, sorted(counts[tile] for tile in range(4))[1])
    return max(1, round(len(block) / boards))


def _label_length(line: Line) -> int:
    """How many words come before the first two numbers in a row."""
    numbers = line.numbers
    return next((at for at in range(len(numbers) - 1) if None not in numbers[at : at + 2]), 0)


def _readings(line: Line, size: Size | None) -> list[Margins]:
    """Each way to find a whole board on a line, with few enough other numbers around it."""
    numbers = line.numbers[_label_length(line) :]
    readings = []
    for before in range(3):
        seen: set[int] = set()
        highest = 0
        for cells, tile in enumerate(numbers[before:], 1):
            if tile is None or tile in seen:
                break
            seen.add(tile)
            if tile > highest:
                highest = tile
            if cells == highest + 1 and (cells == size[0] * size[1] if size else cells in CELL_COUNTS):
                rest = numbers[before + cells :]
                if max(before, _small(rest)) <= cells // 4:
                    readings.append(Margins(before, len(rest)))
    return readings


def _delimited(line: Line) -> Found | None:
    """The board on a line that gives it a field of its own, as in `7,1 2 3 0,12`."""
    fields = [field for field in _FIELD.findall(line.text) if field.strip()]
    if len(fields) < 2:
        return None
    widest = max(fields, key=lambda field: len(field.split()))
    numbers = list(map(number, WORD.findall(widest)))
    if len(numbers) == _small(numbers) >= max(4, _small(line.numbers) - 3):
        return Found(line.place, "" if fields[0] == widest else _name(fields[0]), split_rows(widest))
    return None


def _one_line(line: Line, readings: list[Margins], usual: dict[Margins, int]) -> Found:
    """The board on a line, read as the file's other lines are. `usual` counts them, commonest first."""
    commonest = next(iter(usual), Margins(0, 0))
    # A lone line with a number more or less in front is likelier a slip than a new layout.
    trusted = [way for way in readings if way.before == commonest.before or usual[way] == usual[commonest]]
    trusted.sort(key=lambda way: (-usual[way], sum(way)))
    margins = trusted[0] if trusted else commonest
    if len(trusted) > 1 and (usual[trusted[1]], sum(trusted[1])) == (usual[margins], sum(margins)):
        doubt = "Either the first number is an id or the last is a length. Put a colon after an id."
        return Found(line.place, "", [], doubt=doubt)

    start, end = _label_length(line) + margins.before, len(line.words) - margins.after
    marked = [(row, word) for row, text in enumerate(ROW_END.split(line.text)) for word in WORD.findall(text)]
    rows = [[word for _, word in row] for _, row in groupby(marked[start:end], key=lambda pair: pair[0])]
    label = line.words[: start - max(0, margins.before - 1)]
    return Found(line.place, _name(" ".join(label)), rows)


def _name(label: str) -> str:
    return label.strip(' ":.=')
