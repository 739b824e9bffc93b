"""Text collections (.txt, .xsb, .sok): boards, with titles, notes and solutions between them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from ponder.core.errors import InputError
from ponder.core.files import double_spacing
from ponder.worlds.sokoban.entry import Entry, Line, Source, make_entry
from ponder.worlds.sokoban.layout import find_boards, is_single_row
from ponder.worlds.sokoban.level import Level
from ponder.worlds.sokoban.lurd import decode_moves, replay
from ponder.worlds.sokoban.titles import Notes, find_titles

_QUOTE = re.compile(r"(?:[ \t]*+>)++")
_MOVES = re.compile(r"(?=.*[lurd])[lurd0-9()*\[\]{}\s]+", re.IGNORECASE)
_CAPTION = re.compile(r"(?:[\w-]+ )?(?:(solution)|save ?d? ?game|snapshot)", re.IGNORECASE)
_INLINE = re.compile(r"(?:[\w-]+ )?solution[\d\s/()]*:(.*)", re.IGNORECASE)


class _Game(NamedTuple):
    """Moves in a level's notes. `lines` covers their caption too."""

    lines: range
    moves: str
    is_solution: bool | None  # None without a caption to tell


def parse_collection(text: str, source: Source) -> list[Entry]:
    """The levels in `tidy` text."""
    texts = text.split("\n")
    lines = [Line(index + 1, _unquoted(texts, index)) for index in range(len(texts))]
    _blank_comment_blocks(lines)
    spacing = double_spacing([line.text for line in lines], is_single_row)
    lines = [line for index, line in enumerate(lines) if index not in spacing]
    boards = find_boards(lines)
    if not boards:
        return []
    edges = [range(0), *boards, range(len(lines), len(lines))]
    gaps = [[line.text.strip() for line in lines[a.stop : b.start]] for a, b in pairwise(edges)]

    # Solutions go first: they need the level, and their lines must not pass for titles.
    entries = []
    for number, board in enumerate(boards, 1):
        entry = make_entry(number, lines[board.start : board.stop], source)
        solutions = _take_solutions(gaps[number], lines[board[-1]].number + 1, entry.level, source)
        entries.append(replace(entry, solutions=solutions) if solutions else entry)
    return [entry.titled(title) for entry, title in zip(entries, find_titles(gaps), strict=True)]


def _unquoted(texts: list[str], index: int) -> str:
    """A line without its e-mail quoting. Among unquoted rows a `>` is a typo, and stays to be reported."""
    quote = _QUOTE.match(texts[index])
    if not quote:
        return texts[index]
    rows_nearby = [text for text in texts[max(index - 1, 0) : index + 2] if "#" in text]
    is_typo = len(rows_nearby) > 1 and sum(bool(_QUOTE.match(row)) for row in rows_nearby) == 1
    return texts[index] if is_typo and "|" not in texts[index] else texts[index][quote.end() :]


def _blank_comment_blocks(lines: list[Line]) -> None:
    """Between `Comment:` and `Comment-End:` even a board is only an illustration."""
    start = None
    for index, line in enumerate(lines):
        key = line.text.strip().lower()
        if key == "comment:":
            start = index
        elif start is not None and key.startswith(("comment-end", "comment_end")):
            lines[start : index + 1] = [Line(old.number, "::") for old in lines[start : index + 1]]
            start = None


def _take_solutions(notes: Notes, first_line: int, level: Level | None, source: Source) -> tuple[str, ...]:
    """The decoded solutions among a level's notes. Their lines, and saved games, are blanked."""
    solutions = []
    for game in list(_games(notes)):
        try:
            moves = decode_moves(game.moves)
        except InputError:
            moves = ""
        source.spend(len(moves), first_line + game.lines.start)
        if game.is_solution is None:
            # A title such as "Dull" spells moves too, so without a caption they must prove themselves.
            source.spend(len(level.boxes) if level else 0, first_line + game.lines.start)
            if not (moves and level and replay(level, moves).solved):
                continue
        if moves and game.is_solution is not False:
            solutions.append(moves)
        notes[game.lines.start : game.lines.stop] = [""] * len(game.lines)
    return tuple(solutions)


def _games(notes: Notes) -> Iterator[_Game]:
    texts = [note.lstrip("; ") for note in notes]
    index, previous = 0, None
    while index < len(texts):
        start, index = index, index + 1
        inline = _INLINE.match(texts[start])
        opening = inline[1] if inline else texts[start]
        if not _MOVES.fullmatch(opening):
            previous = start if texts[start] else previous
            continue
        while index < len(texts) and _MOVES.fullmatch(texts[index]):
            index += 1
        moves = "".join([opening, *texts[start + 1 : index]])
        head = start if inline or previous is None else previous
        caption = _CAPTION.match(texts[head])
        yield _Game(range(head if caption else start, index), moves, bool(caption[1]) if caption else None)
        previous = None
