"""Run-length decoding, for boards and for moves: `2(3a)b` is `aaaaaab`."""

import re

from ponder.core.errors import InputError

MAX_NESTING = 32

_TOKEN = re.compile(r"([0-9]+)([^0-9]?)|([()]|[^0-9()]+)")

_Runs = list[tuple[int, "str | _Runs"]]  # each with its count


def expand(text: str, limit: int) -> str:
    """`text` written out. Nothing is built until all of it is known to be sound, and within `limit` symbols.

    An error's message is a bare cause, for the caller to place.
    """
    too_long = f"it expands to more than the limit of {limit:,} symbols"
    runs: _Runs = []
    outer: list[
        tuple[_Runs, int, int]
    ] = []  # for each open group: the runs and size before it, and its count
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
            if len(outer) == MAX_NESTING:
                raise InputError(f"groups nest deeper than the limit of {MAX_NESTING}")
            outer.append((runs, size, count))
            runs = []
        elif symbols == ")":
            if not outer:
                raise InputError("a ')' closes no group")
            group = runs
            runs, before, count = outer.pop()
            runs.append((count, group))
            size = before + count * (size - before)
        else:
            runs.append((count, symbols))
            size += count * len(symbols)
        if size > limit:
            raise InputError(too_long)
    if outer:
        raise InputError("a '(' is never closed")
    return _written_out(runs)


def _written_out(runs: _Runs) -> str:
    return "".join(count * (run if isinstance(run, str) else _written_out(run)) for count, run in runs)
