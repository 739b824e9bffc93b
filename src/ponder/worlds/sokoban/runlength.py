"""Run-length decoding, for boards and for moves: `2(3a)b` is `aaaaaab`."""

import re

from ponder.core.errors import InputError

MAX_NESTING = 32

_TOKEN = re.compile(r"([0-9]+)([^0-9]?)|([()]|[^0-9()]+)")


def expand(text: str, limit: int) -> str:
    """`text` written out. More than `limit` symbols are refused before they are built.

    An error's message is a bare cause, for the caller to place.
    """
    too_long = f"it expands to more than the limit of {limit:,} symbols"
    groups: list[tuple[int, list[str]]] = [(1, [])]  # each open group's count and contents
    size = 0
    for token in _TOKEN.finditer(text):
        digits, symbols = token[1] or "1", token[2] or token[3]
        if len(digits) > len(str(limit)):
            raise InputError(too_long)
        count = int(digits)
        if count == 0:
            raise InputError("a repeat count is 0")
        if token[1] and symbols in (None, ")"):
            raise InputError(f"the count {count} has nothing to repeat")
        if symbols == "(":
            if len(groups) > MAX_NESTING:
                raise InputError(f"groups nest deeper than the limit of {MAX_NESTING}")
            groups.append((count, []))
            continue
        if symbols == ")":
            if len(groups) == 1:
                raise InputError("a ')' closes no group")
            count, parts = groups.pop()
            symbols = "".join(parts)
            size -= len(symbols)
        size += count * len(symbols)
        if size > limit:
            raise InputError(too_long)
        groups[-1][1].append(symbols * count)
    if len(groups) > 1:
        raise InputError("a '(' is never closed")
    return "".join(groups[0][1])
