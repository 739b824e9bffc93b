"""Plays moves that arrive as lines of text."""

import re
from collections.abc import Iterable

from ponder.arena.playing import Session
from ponder.core.errors import InputError
from ponder.view.text import count, printable

LONGEST_NAME = 12  # in words


def play_lines(session: Session, lines: Iterable[str]) -> None:
    """Show the start, play until the game is over or the lines end, and show where that led."""
    _tell_news(session)
    print(printable(session.text()), flush=True)
    try:
        for number, line in enumerate(lines, 1):
            try:
                if not obey(session, line.lstrip("\N{BYTE ORDER MARK}")):
                    break
            except InputError as error:
                raise InputError(
                    f"Line {number}, after {count(len(session.moves), 'move')}: {error}"
                ) from None
    finally:
        print(f"\n{printable(session.text())}\n{session.standing()}")


def _tell_news(session: Session) -> None:
    if news := session.news():
        print(printable(news), flush=True)


def obey(session: Session, line: str) -> bool:
    """Carry out the moves and commands on a line. Returns whether play goes on."""
    words = re.findall(r"[^\s,;]+[\s,;]*", line)[::-1]  # the next word is last
    while words and not session.is_over():
        # A name may hold spaces and commas, so the longest run of words that names a move wins.
        runs = (
            "".join(words[:~length:-1]).strip(" \t\r\n,;")
            for length in range(1, min(len(words), LONGEST_NAME) + 1)
        )
        named = [(length, found) for length, run in enumerate(runs, 1) if (found := session.find(run))]
        word = words[-1].strip(" \t\r\n,;")
        del words[-(named[-1][0] if named else 1) :]
        if named:
            session.take(*named[-1][1])
            _tell_news(session)
        elif word.lower() == "quit":
            return False
        elif word.lower() == "hint":
            print(printable(session.hint()), flush=True)
        elif word.lower() in ("undo", "restart"):
            getattr(session, word.lower())()
        else:
            for move in word if re.fullmatch("[udlrUDLR]+", word) else [word]:
                if not session.is_over():
                    session.move(move)
    return not session.is_over()
