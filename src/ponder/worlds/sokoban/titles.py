"""Which note is each board's title. Files put titles above or below, so the whole file decides."""

import re
from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

Notes = list[str]  # the stripped lines between two boards; "" is a blank line

_TITLE_KEY = re.compile(r"[; ]*title\s*:(.*)", re.IGNORECASE)
_OTHER_KEY = re.compile(
    r"[; ]*+(?:title|author|collection|comment|copyright|date|difficulty|e-?mail|homepage|id|move|optim"
    r"|push|set|solution|solver|time|url|view|website)[-' a-z]{0,24}:",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"[; ]*+[^\W\d]*+[ .#]*+\d+")  # `; 7`, `Level 7`, `;screen.07`
_RULE = re.compile(r"[-=_.*#~:;+/ ]+|```\w*|::.*")


class Title(NamedTuple):
    text: str = ""
    touches_board: bool = False


def find_titles(gaps: list[Notes]) -> list[str]:
    """A title, or "", for the board between each two `gaps`. A `Title:` key beats a plain caption."""
    keys_above, keys_below = _both_sides(gaps, _key)
    if len(keys_above) > 1 and not keys_above[0].touches_board and not any(k.text for k in keys_above[1:]):
        keys_above[0] = Title()  # A lone key in the header names the collection.
    captions_above, captions_below = _both_sides(gaps, _caption)
    # In a tie the first listed wins, which is the usual place.
    keys = max(keys_below, keys_above, key=_evidence)
    captions = max(captions_above, captions_below, key=_evidence)
    return [key.text or caption.text for key, caption in zip(keys, captions, strict=True)]


def _both_sides(gaps: list[Notes], find: Callable[[Notes, bool], Title]) -> tuple[list[Title], list[Title]]:
    """Each board's title if titles stand above, and if below. `find` reads outwards from the board."""
    header, *others = gaps
    above = [find([*reversed(header), ""], True), *(find(gap[::-1], True) for gap in others[:-1])]
    return above, [find(gap, False) for gap in others]


def _evidence(titles: list[Title]) -> int:
    return sum(1 + touches + any(map(str.isdigit, text)) for text, touches in titles if text)


def _key(outwards: Notes, _above: bool) -> Title:
    for index, note in enumerate(outwards):
        if key := _TITLE_KEY.match(note):
            return Title(key[1].strip(), all(outwards[:index]))
    return Title()


def _caption(outwards: Notes, above: bool) -> Title:
    """The title in the nearest paragraph that has more than keys and rules."""
    paragraphs = [list(group) for _, group in groupby(outwards, bool)]
    for index, paragraph in enumerate(paragraphs):
        notes = [note for note in paragraph if note and not (_OTHER_KEY.match(note) or _RULE.fullmatch(note))]
        if not notes:
            continue
        if above and 0 < index == len(paragraphs) - 1 and len(paragraph) > 1:
            break  # These notes hang from the previous board.
        first = notes[-1] if above else notes[0]
        is_prose = len(notes) > 1 and not first.startswith(";")
        title = next(filter(_NUMBERED.fullmatch, notes), "" if is_prose else first)
        return Title(title.lstrip("; "), index == 0)
    return Title()
