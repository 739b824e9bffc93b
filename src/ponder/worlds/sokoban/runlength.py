"""Run-length decoding, for boards and for moves: `2(3a)b` is `aaaaaab`."""

import io
import re

from ponder.core.errors import InputError

MAX_NESTING = 32

_TOKEN = re.compile(r"([0-9]+)([^0-9]?)|([()]|[^0-9()]+)")


def expand(text: str, limit: int) -> str:
    """`text` written out. Nothing is built until all of it is known to be sound, and within `limit` symbols.

    An error's message is a bare cause, for the caller to place.
    """
    _check(text, limit)
    groups = [(1, io.StringIO())]  # each open one, with its count
    for token in _TOKEN.finditer(text):
        count, symbols = int(token[1] or 1), token[2] or token[3]
        if symbols == "(":
            groups.append((count, io.StringIO()))
            continue
        if symbols == ")":
            count, group = groups.pop()
            symbols = group.getvalue()
        groups[-1][1].write(count * symbols)
    return groups[0][1].getvalue()


def _check(text: str, limit: int) -> None:
    too_long = f"it expands to more than the limit of {limit:,} symbols"
    outer: list[tuple[int, int]] = []  # for each open group: the size before it, and its count
    size, most_digits = 0, len(str(limit))
    if len(text) > limit:
        raise InputError(f"it is longer than the limit of {limit:,} symbols")
    for token in _TOKEN.finditer(text):
        digits, symbols = token[1] or "1", token[2] or token[3]
        if len(digits) > most_digits:
            raise InputError(too_long)
        count = int(digits)
        if count == 0:
            raise InputError("a repeat count is 0")
        if token[1] and symbols in (None, ")"):
            raise InputError(f"the count {count} has nothing to repeat")
        if symbols == "(":
            if len(outer) == MAX_NESTING:
                raise InputError(f"groups nest deeper than the limit of {MAX_NESTING}")
            outer.append((size, count))
        elif symbols == ")":
            if not outer:
                raise InputError("a ')' closes no group")
            before, count = outer.pop()
            size = before + count * (size - before)
        else:
            size += count * len(symbols)
        if size > limit:
            raise InputError(too_long)
    if outer:
        raise InputError("a '(' is never closed")
