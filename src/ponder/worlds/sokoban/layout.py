"""Telling the boards of a text collection from the notes around them."""

import re
from enum import Enum, auto
from itertools import groupby

from ponder.worlds.sokoban.entry import Line


class Kind(Enum):
    NOTE = auto()
    ROW = auto()
    DAMAGED = auto()  # a row but for a symbol or two; it stays in its board, so that the typo is reported
    INNER = auto()  # a row between rows, but a note anywhere else: `-`, `...`, `# text #`


_PLAIN = re.compile(r"[-_ \t#@+$*.pPbB]+")
_WALL_LESS = re.compile(r"[-_ @+$*.]+|(?:\d*[-_*]\|?)+")
_DAMAGED_DECORATION = re.compile(r"(?=.*\*.*\*)[* ]*+[^* \d][* ]*")
_NUMBERED_TITLE = re.compile(r"[^#|]*(?:#|#+ )\d[^#|]*")  # `#5`, `## 5`, `-- #5 --`
_FRAMED = re.compile(r"#++[^#]++#")
_MARK = re.compile(r"[-_#@+$*.]|  +")
_FOREIGN = re.compile(r"[^-_ \t#@+$*.pPbB0-9()|]")
_PIECE = re.compile(r"[@+$*.pPbB]")


def find_boards(lines: list[Line]) -> list[range]:
    """Where in `lines` each board stands, broken boards included."""
    texts = [line.text.strip() for line in lines]
    kinds = [_kind(text) for text in texts]
    boards = []
    for is_note, group in groupby(range(len(lines)), lambda index: kinds[index] is Kind.NOTE):
        if is_note:
            continue
        run = list(group)
        solid = [index for index in run if kinds[index] is not Kind.INNER]
        if not solid:
            continue
        first, last = solid[0], solid[-1]
        # Goals drawn outside the walls look like a line of dots, but only they even out the boxes.
        if _spare_boxes(texts[first : last + 1]) and not _spare_boxes(texts[run[0] : run[-1] + 1]):
            first, last = run[0], run[-1]
        if _is_board(texts[first : last + 1], kinds[first : last + 1]):
            boards.append(range(first, last + 1))
    return boards


def is_single_row(text: str) -> bool:
    """Not a whole encoded board, nor a note."""
    return "|" not in text and "#" in text and _kind(text.strip()) is Kind.ROW


def _kind(text: str) -> Kind:
    if "#" not in text:
        if _WALL_LESS.fullmatch(text):
            return Kind.ROW if "*" in text or "$" in text else Kind.INNER
        return Kind.DAMAGED if _DAMAGED_DECORATION.fullmatch(text) else Kind.NOTE
    if _PLAIN.fullmatch(text):
        return Kind.ROW
    if text.startswith("::") or _NUMBERED_TITLE.fullmatch(text):
        return Kind.NOTE
    foreign, marks = len(_FOREIGN.findall(text)), len(_MARK.findall(text))
    if foreign == 0:
        return Kind.ROW
    if foreign < marks and foreign <= 2 + text.count("|"):
        return Kind.INNER if text.startswith("; ") else Kind.DAMAGED
    return Kind.INNER if _FRAMED.match(text) else Kind.NOTE


def _is_board(texts: list[str], kinds: list[Kind]) -> bool:
    """Rules, banners and commented-out boards are drawn with the same symbols as levels."""
    drawing = "".join(texts)
    if "#" not in drawing:
        return False
    if len(texts) == 1:
        return any(symbol in drawing for symbol in "@+$|") and not drawing.startswith(";")
    has_typo = Kind.DAMAGED in kinds and len(texts) > 2
    has_piece = any(_PIECE.search(t) for t, kind in zip(texts, kinds, strict=True) if kind is not Kind.INNER)
    return Kind.ROW in kinds and (has_typo or has_piece or "$" in drawing)


def _spare_boxes(texts: list[str]) -> int:
    drawing = "".join(texts)
    return drawing.count("$") - drawing.count(".") - drawing.count("+")
